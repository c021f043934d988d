"""Each look-up and gister, against the scripted chat server."""

import asyncio

import pytest

from readagent import Document, Page, Settings
from readagent.gisters import ExtractiveGister
from readagent.loop import LOOKUPS
from readagent.models.tokens import count_tokens
from readagent.scorers import HybridScorer
from tests.readagent.texts import FACT, QUESTION, covering, shown, story
from tests.servers import completion

TEXT = story()  # 17 pages; FACT is on page 11
ANSWER = {"answer": "Under the stair", "pages": ["11"]}


def gisting(prompt):
    return "a gist" if prompt.startswith("Shorten") else ANSWER


def test_auto_usually_costs_one_call(chat, document):
    chat.script = [ANSWER]
    answer = document(TEXT).ask(QUESTION)
    assert (answer.answer, answer.pages, answer.usage.calls) == ("Under the stair", ["11"], 1)
    assert FACT in answer.looked_up[0]
    assert shown("gist", chat.prompts[0])


@pytest.mark.parametrize("wish", [{"open": [11]}, {"search": "brass key"}])
def test_auto_lets_the_model_ask_for_more(chat, document, wish):
    chat.script = [{"answer": "", **wish}, ANSWER]
    document(TEXT, max_pages=1).ask("What of the river?")
    assert [FACT in prompt and "11" in shown("page", prompt) for prompt in chat.prompts] == [False, True]


def test_parallel_expands_pages_in_place(chat, document):
    chat.script = [{"open": ["11", "page 2", "5"]}, ANSWER]
    answer = document(TEXT, lookup="parallel", max_pages=2).ask(QUESTION)
    first, last = chat.prompts
    assert (shown("page", first), shown("page", last)) == ([], ["2", "11"])
    assert last.index("<gist 10>") < last.index("<page 11>") < last.index("<gist 12>")
    assert FACT in answer.looked_up[0]


def test_sequential_sees_what_it_has_opened(chat, document):
    chat.script = [{"open": ["3", "4"]}, {"open": ["11"]}, {"open": []}, ANSWER]
    document(TEXT, lookup="sequential").ask(QUESTION)
    assert [shown("page", prompt) for prompt in chat.prompts] == [[], ["3"], ["3", "11"], ["3", "11"]]


def test_a_model_descends_through_sections(chat, document):
    chat.default = lambda prompt: {"open": [covering(40, prompt)]} if "Do not answer" in prompt else ANSWER
    document(TEXT, lookup="parallel", budget=300).ask(QUESTION)
    assert len(chat.prompts) > 2
    assert shown("page", chat.prompts[-1]) == ["40"]


@pytest.mark.parametrize(
    ("lookup", "pages", "gists"),
    [
        ("gists", [], 17),
        ("bm25", [11], 0),
        ("neural", [11], 0),
        ("truncate", [1], 0),
        ("full", range(1, 18), 0),
    ],
)
def test_baselines(chat, document, lookup, pages, gists):
    chat.script = [ANSWER]
    encoder = Settings().encoder if lookup == "neural" else "none"
    document(TEXT, lookup=lookup, max_pages=1, encoder=encoder).ask(QUESTION)
    [prompt] = chat.prompts
    assert shown("page", prompt) == [str(page) for page in pages]
    assert len(shown("gist", prompt)) == gists
    assert ("gist" in prompt) == bool(gists)


def test_compression_is_the_share_of_words_saved(chat, document):
    chat.default = gisting
    answer = document(TEXT, gister="llm", max_pages=1).ask(QUESTION)
    kept = len(answer.looked_up[0].split()) + 16 * 2
    assert answer.compression == round(100 * (1 - kept / len(TEXT.split())), 1)


def test_gists_are_made_once_without_the_question_and_are_counted(chat, document):
    chat.default = gisting
    text = document(TEXT, gister=None)
    assert [text.ask(question).usage.calls for question in (QUESTION, "Who?")] == [18, 1]
    assert sum(QUESTION in prompt for prompt in chat.prompts) == 1
    again = document(TEXT, gister=None).ask(QUESTION).usage
    assert (again.calls, again.cached_calls) == (1, 17)
    assert document(TEXT, gister=None, model="other").ask(QUESTION).usage.calls == 18
    assert document(TEXT, gister=None, cache=False).ask(QUESTION).usage.calls == 18


async def test_questions_asked_at_once_share_one_memory(chat, document):
    chat.default = lambda prompt: "1" if "<break" in prompt else gisting(prompt)
    text = document(story(30, at=3), preset="paper", gister=None, lookup="gists", cache=False)
    await asyncio.gather(text.ask_async("Who?"), text.ask_async("Why?"))
    assert len(chat.prompts) == len(set(chat.prompts))


def test_a_text_that_fits_is_not_gisted(chat, document):
    chat.script = [ANSWER]
    assert document(story(30, at=3), gister="llm").ask(QUESTION).usage.calls == 1


@pytest.mark.parametrize("lookup", ["auto", "parallel", "sequential", "gists"])
@pytest.mark.parametrize(
    "reply", ["", "{}", "<page 1> " * 300, '{"open": ["999"], "answer": ""}'], ids=range(4)
)
def test_nonsense_never_stops_a_reading(chat, document, lookup, reply):
    chat.default = reply
    answer = document(story(8, at=3), lookup=lookup, preset="paper", gister="llm", budget=400).ask(QUESTION)
    assert answer.answer == (reply.strip() if reply.startswith("<") else "")
    contexts = [prompt.partition("<pages>\n")[2].partition("\n</pages>")[0] for prompt in chat.prompts]
    assert 0 < max(map(count_tokens, contexts)) <= 400


def test_an_answer_cut_at_the_cap_is_kept(chat, document):
    chat.default = completion('{"answer": "Under the third st', finish_reason="length")
    assert document(FACT).ask(QUESTION).answer == "Under the third st […cut off]"


@pytest.mark.parametrize("said", [2, "2", "Option 2: stair", "the STAIR"])
def test_an_option_is_named_by_number_or_text(chat, document, said):
    chat.script = [{"answer": said}]
    assert document(FACT).ask(QUESTION, ["The roof", "The stair"]).answer == "The stair"


@pytest.mark.parametrize("lookup", [name for name, lookup in LOOKUPS.items() if not lookup.needs_chat])
def test_the_local_reader_gives_the_passage(lookup):
    answer = Document(story(60, at=20), Settings(lookup=lookup)).ask(QUESTION)
    assert FACT in answer.answer
    assert count_tokens(answer.answer) <= 150
    assert (answer.pages, answer.usage.calls) == (["2"], 0)


def test_the_local_reader_matches_by_meaning_and_picks_options():
    text = Document(story(60, at=20))
    assert FACT in text.ask("Who concealed something for opening locks beneath a step?").answer
    assert text.ask(QUESTION, ["In a boat", "Under a stair", "On the roof"]).answer == "Under a stair"


@pytest.mark.parametrize("at", [0, 11, 12, 59, 60, 119])
def test_a_lone_match_outranks_its_neighbours(at):
    parts = story(120, at).split("\n\n")
    pages = [Page("\n\n".join(parts[start : start + 12])) for start in range(0, 120, 12)]
    scores = HybridScorer(None).score(QUESTION, pages)
    best, second = sorted(range(10), key=lambda index: -scores[index])[:2]
    assert (best, abs(second - best)) == (at // 12, 1)


async def test_extractive_gists_keep_what_sets_a_page_apart():
    pages = [Page(part) for part in story(40, at=3).split("\n\n")]
    assert FACT in (await ExtractiveGister().gist(pages, 30))[3]
    sections = [Page("", parts=tuple(pages[start : start + 2])) for start in range(0, 40, 2)]
    assert "lighthouse" in (await ExtractiveGister().gist(sections, 15))[1]


async def test_the_blocking_api_works_inside_a_running_loop(chat, document):
    chat.default = ANSWER
    text = document(TEXT)
    assert text.ask(QUESTION).usage.calls == 1
    assert len(text.gists()) == 17
