"""Task files, played in the tests' browser or run through the real command."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent

from readagent import Settings
from tests.commands import run
from tests.servers import ChatServer, Site
from webagent import AsyncTab
from webagent.browser.launch import Browser
from webagent.reading.look import web_engine
from webagent.tasks.files.taskfile import TaskFile
from webagent.tasks.replay import recording
from webagent.tasks.steps.player import Player

# Notes each click as the `data-n` of what was clicked, which no snapshot shows.
WITNESS = """<script>clicks = []; addEventListener("click", (event) => {
  clicks.push(event.target.dataset.n ?? event.target.textContent);
  if (event.target.closest("a[href='#']")) event.preventDefault();
})</script>"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"), "utf-8")
    return path


def webagent_run(*arguments, env=None, **options):
    """The process, with `results` by the id of each task."""
    done = run("webagent", "run", *arguments, "--json", env=os.environ | (env or {}), **options)
    done.results = {result["id"]: result for result in map(json.loads, done.stdout.splitlines())}
    return done


def modes(run):
    """How each action and extraction of a run came about."""
    steps = run["steps"] if isinstance(run, dict) else map(vars, run.steps)
    landed = (step for step in steps if step["action"] not in ("", "expect", "done") and not step["error"])
    return [step["mode"] or "decided" for step in landed]


@dataclass
class Theatre:
    """Plays steps on a page, and keeps their recording on disk from one run to the next, as a suite does."""

    browser: Browser
    site: Site
    chat: ChatServer
    folder: Path
    steps: str = ""
    clicks: list = field(default_factory=list)  # of the last run

    @property
    def recorded(self):
        return self.folder / "task.recording.json"

    async def play(self, html, *, chat=None, frozen=False, wait=0.0, encoder="none", **variables):
        """With a list of replies as `chat`, the chat model is named."""
        steps = TaskFile.load(write(self.folder / "task.yaml", f"steps:\n{dedent(self.steps)}")).task.steps
        self.chat.script = list(chat or ())
        model = self.chat.options if chat is not None else {}
        engine = web_engine(Settings(**model, **({"encoder": encoder} if encoder else {})))
        async with self.browser.session(self.site.add("/", WITNESS + html)) as session:
            tab = AsyncTab.of(session, engine, "task", wait=wait)
            run = tab.trajectory
            player = Player(tab, recording.load(self.recorded), variables, self.site.url, frozen)
            await player.play(steps)
            self.clicks = await session.evaluate("window.clicks")
        if run.status == "done":
            recording.save(self.recorded, player.takes)
        return run
