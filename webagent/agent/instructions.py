"""The loop of one instruction, read by the chat model if there is one, and else by the local reader."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import urljoin

from webagent.agent.agent import Agent
from webagent.agent.goals import GIVE_UP
from webagent.agent.looking import decide
from webagent.agent.suggestions import option_left_unpicked
from webagent.agent.trajectory import Step
from webagent.browser.actions.scrolling import AT_END
from webagent.browser.snapshot.selectors import mark_selected
from webagent.errors import Mismatch, Stopped
from webagent.language.instruction import MAX_WORDS, first_clause, readings
from webagent.language.words import Word, Words, split_words, wording_of
from webagent.page.layout import lay_out
from webagent.page.structure import Structure
from webagent.page.tree import PICKED, Node
from webagent.ranker import LocalReader
from webagent.ranker.matching.matcher import Matcher
from webagent.ranker.matching.moves import ANYTHING
from webagent.ranker.matching.suggestions import offers
from webagent.ranker.matching.surroundings import TITLE, Surroundings
from webagent.reading.brief import Brief, Decision
from webagent.targets.actions import Action, Signature
from webagent.targets.data import fill

TRIES = 3  # the page may be drawn anew between the look and the action
MAX_EXTENSIONS = 2  # of a step's wait, while new controls keep coming
MAX_OPENED = 4  # menus and sections, on the way to one target
MAX_SCROLLS = 40  # of a list that has more, in search of one target

_ON_A_ROW = ("aim", "click", "open", "choose", "check")  # intents
_POINT = Signature("hover", "point at the one element that is described", ref="required")


@dataclass
class _Progress:
    """What has been tried for the clause in hand."""

    deadline: float
    failures: list[str] = field(default_factory=list)
    opened: list[Action] = field(default_factory=list)
    has_pointed: bool = False
    extensions: int = 0
    scrolls: int = 0
    scrolled_out: set[str] = field(default_factory=set)  # refs; "" is the page


async def run_instruction(agent: Agent, wording: str, variables: Mapping[str, str], wait: float) -> Step:
    """Carry out each clause in turn. Returns the last step."""
    redact = agent.session.secrets.redact
    task = fill(wording, variables)
    words = split_words(redact(wording), lambda word: redact(fill(word, variables)))
    while True:
        step, words = await _run_clause(agent, task, words, wait)
        if not words:
            return step
        task = wording_of(words)


async def _run_clause(agent: Agent, task: str, words: Words, wait: float) -> tuple[Step, Words]:
    """The step that did the first clause, and the words that are left. Nothing that landed is repeated."""
    progress = _Progress(time.monotonic() + wait)
    while True:
        async with agent.step(task) as step:
            tree, bound = await _snapshot_for(agent, words)
            decision = await _decide(agent, step, tree, bound, progress.failures)
            is_absent = not decision.sure and decision.is_absent
            if is_absent and not progress.has_pointed and (pointing := _point_at_row(tree, words)):
                decision, progress.has_pointed = pointing, True
                step.reason = decision.reason
            elif is_absent and (scroll := _next_scroll(tree, progress)):
                decision = Decision(scroll, rest=words, is_on_the_way=True)
                step.reason = "looking further down the list"
            elif decision.sure and (picking := _pick_suggestion(agent, step, tree, decision)):
                decision = Decision(picking, rest=words, is_on_the_way=True)
                step.reason = "what was typed counts only once its option is picked"
            elif decision.is_on_the_way and decision.action:
                if decision.action not in progress.opened and len(progress.opened) < MAX_OPENED:
                    progress.opened.append(decision.action)
                else:
                    decision = Decision(None, f"{decision.reason}, but it does not open", sure=False)
            has_landed = await _carry_out(agent, step, tree, decision, wait)
        if step.action == GIVE_UP.name:
            raise Stopped(f"the agent gave up: {step.text or step.reason}")
        if not decision.sure:
            if not await _page_changes(agent, tree, progress.deadline) and not await _is_overtaken(
                agent, tree, progress, wait
            ):
                raise await _unsure(agent, decision.reason)
        elif step.error:
            progress.failures.append(str(step))
            if has_landed or len(progress.failures) == TRIES:  # another try might submit a form twice
                raise Stopped(str(step))
        elif decision.is_on_the_way:
            words, progress.deadline = decision.rest, time.monotonic() + wait
            if step.action == "scroll" and step.result == AT_END:
                progress.scrolled_out.add(step.ref)
        else:
            return step, decision.rest


async def _snapshot_for(agent: Agent, words: Words) -> tuple[Node, Words]:
    """The page, and the words with each selector and each "it" tied to its element."""
    marks = {
        word.text: await mark_selected(agent.session, word.text)
        for word in words
        if word.source == "selector"
    }
    tree = await agent.snapshot()
    last_ref = next(
        (step.ref for step in reversed(agent.trajectory.steps) if step.action not in ("", "expect")), ""
    )

    def node_of(word: Word) -> Node | None:
        if word.source == "selector":
            return next((node for node in tree.walk() if node.attrs.get(PICKED) == marks[word.text]), None)
        return tree.with_ref(last_ref) if word.key == "it" else None

    return tree, tuple(word._replace(node=node_of(word)) for word in words)


async def _decide(agent: Agent, step: Step, tree: Node, words: Words, failures: list[str]) -> Decision:
    verbs = {**agent.offered_verbs, GIVE_UP.name: GIVE_UP}
    brief = Brief(step.task, failures, (), await agent.session.facts(), verbs, single=True, words=words)
    title = next((fact for fact in brief.facts if fact.startswith("Title: ")), "")
    tree.attrs = {**tree.attrs, TITLE: title.removeprefix("Title: ")}
    if not agent.engine.chat:
        return await agent.decide(step, await agent.look(brief, tree))
    if any(word.source == "selector" for word in words):
        return LocalReader((await agent.look(brief, tree)).scorer, brief).decide()
    # A model answers with one action, so it is given one clause.
    split = first_clause(words, tree.text())
    if split.rest:
        brief = replace(brief, task=wording_of(split.clause))
    decision = await agent.decide(step, await agent.look(brief, tree))
    action = decision.action
    if action and action.name == "type" and any(reading.enter for reading in readings(split.clause)):
        action = replace(action, enter=True)
    return replace(decision, action=action, rest=split.rest)


async def _carry_out(agent: Agent, step: Step, tree: Node, decision: Decision, wait: float) -> bool:
    """Whether it may have had an effect."""
    action = decision.action
    if action is None or not decision.sure:
        step.error = decision.reason if decision.sure else None
        await agent.photograph(step)
        return False
    if action.name == GIVE_UP.name:
        await agent.announce(step, tree, action)
        return False
    if decision.text_target:
        action = replace(action, ref=await agent.session.snapshots.ref_for(*decision.text_target))
    if action.name == "goto" and action.text.startswith("/"):
        action = replace(action, text=urljoin(agent.session.page.url, action.text))
    return await agent.act(step, tree, replace(action, wait=wait))


def _point_at_row(tree: Node, words: Words) -> Decision | None:
    """Many rows draw their links and buttons only while the mouse is over them."""
    clause = first_clause(words, "").clause
    if len(clause) > MAX_WORDS or readings(clause)[0].intent not in _ON_A_ROW:
        return None
    page = Structure(tree)
    mention = Surroundings(page).row_named_in(clause)
    if mention is None:
        return None
    node, reason = mention.node, "its row may show more under the mouse"
    text_target = None if node.ref else (node, "" if mention.is_its_name else page.pieces[mention.piece].text)
    return Decision(
        Action("hover", node.ref), reason, rest=words, is_on_the_way=True, text_target=text_target
    )


def _pick_suggestion(agent: Agent, step: Step, tree: Node, decision: Decision) -> Action | None:
    acted = (
        one
        for one in reversed(agent.trajectory.steps)
        if one is not step and one.action not in ("", "expect")
    )
    last = next(acted, None)
    option = option_left_unpicked(tree, last, decision.action) if last and decision.action else None
    return Action("click", option.ref, last.text) if last and option else None


def _next_scroll(tree: Node, progress: _Progress) -> Action | None:
    """A scroll of a list that has more than it shows, unless all have been gone through."""
    modal = Structure(tree).modal
    refs = (node.ref for node in (modal or tree).walk() if ":more" in node.attrs)
    ref = next((ref for ref in refs if ref not in progress.scrolled_out), None)
    if ref is None or progress.scrolls == MAX_SCROLLS:
        return None
    progress.scrolls += 1
    return Action("scroll", ref, "down")


async def find_control(agent: Agent, description: str, wait: float) -> str:
    """The ref of the one thing that `description` names. A chat model is asked if the rules find none."""
    description = agent.session.secrets.redact(description)
    deadline = time.monotonic() + wait
    while True:
        tree, words = await _snapshot_for(agent, split_words(description))
        matcher = Matcher(lay_out(tree))
        found = matcher.find(words, ANYTHING)
        candidates = found.candidates if found else []
        if len(candidates) == 1:
            one = candidates[0]
            return one.node.ref if one.control else await agent.session.snapshots.ref_for(one.node, one.text)
        if agent.engine.chat and (ref := await _pointed_at(agent, tree, description)):
            return ref
        if agent.engine.chat or not await _page_changes(agent, tree, deadline):
            listed = offers(matcher, candidates[:3], Action("find"))
            raise await _unsure(agent, f'{len(candidates) or "no"} controls fit "{description}"{listed}')


async def _pointed_at(agent: Agent, tree: Node, description: str) -> str:
    verbs = {verb.name: verb for verb in (_POINT, GIVE_UP)}
    look = await agent.look(Brief(f"Hover over {description}", verbs=verbs, single=True), tree)
    action = (await decide(look)).response.action
    return action.ref if action else ""


async def _page_changes(agent: Agent, tree: Node, deadline: float) -> bool:
    before = _state_of(tree)

    def changed(page: Structure) -> None:
        if _state_of(page.root) == before:
            raise Mismatch

    if time.monotonic() >= deadline:
        return False
    try:
        await agent.until(changed, deadline - time.monotonic())
    except Mismatch:
        return False
    return True


async def _is_overtaken(agent: Agent, tree: Node, progress: _Progress, wait: float) -> bool:
    """Whether the time ran out on an app that was still drawing itself. It then gets its wait again."""
    if not wait or progress.extensions == MAX_EXTENSIONS:
        return False
    seen = {node.ref for node in tree.walk()}
    if all(node.ref in seen for node in (await agent.snapshot()).walk()):
        return False
    progress.extensions += 1
    progress.deadline = time.monotonic() + wait
    return True


def _state_of(tree: Node) -> object:
    """What may turn an instruction that fits nothing into one that does."""
    facts = ("disabled", "aria-disabled", ":focus", ":modal")
    return tree.text(), [(node.ref, *map(node.attrs.get, facts)) for node in tree.walk() if node.ref]


async def _unsure(agent: Agent, reason: str) -> Stopped:
    problem = await agent.session.http_error()
    return Stopped(f"{reason} ({problem})" if problem else reason, "unsure")
