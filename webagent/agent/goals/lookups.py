"""What a model may look up in a goal besides the view. The next prompt alone carries what was found."""

from dataclasses import dataclass

from webagent.agent.goals.past import Past
from webagent.agent.goals.signatures import ADDRESS, READ, RECALL, VALUE
from webagent.browser.labelled_picture import labelled_picture
from webagent.browser.links import address_of
from webagent.browser.session import Session
from webagent.browser.values import quoted, value_of
from webagent.language.actions import Action
from webagent.page.markup import refs_in
from webagent.ranker import Ranker
from webagent.reading.fold import answer_from_all
from webagent.reading.look import Look

SHARE = 0.4  # of the budget, for the text of one prompt's look-ups


@dataclass
class Lookups:
    session: Session
    past: Past
    text: str = ""
    search: str = ""  # words to find on the next page
    picture: bytes | None = None
    quotable: str = ""  # what the page itself gave, and so may serve as evidence

    async def carry_out(self, look: Look[Ranker], action: Action) -> str:
        """Returns the step's result."""
        room = int(SHARE * look.engine.budget)
        if action.name == READ.name:
            return await answer_from_all(look, action.text)
        if action.name == ADDRESS.name:
            address = await address_of(self.session, action.ref)
            self.quotable += f"\n{address}"
            return address
        if action.name == VALUE.name:
            value = await value_of(self.session, action.ref)
            self.quotable += f"\n{value}"
            self.text = f"{action.ref} holds {quoted(value, room)}"
            return f"{len(value.splitlines())} lines"
        if action.name == RECALL.name:
            self.text = self.past.recall(action.text, room)
            return self.text.partition(":")[0]
        part = look.memory.entries.get(action.text.strip())
        refs = [action.ref] if action.ref or not part else refs_in(look.memory.pages[part.first - 1].text)
        shot = await labelled_picture(self.session, next(iter(refs), ""))
        self.picture = shot.jpeg
        return f"a picture of {shot.size[0]} by {shot.size[1]} pixels"
