"""The report of a run: for each step, what the agent saw, what it chose and what that cost."""

from pathlib import Path

from readagent.html_pages import write_page
from webagent.agent.trajectory import Trajectory


def write_report(trajectory: Trajectory, folder: Path) -> None:
    files = {f"screenshots/{file.name}": file for file in folder.glob("screenshots/*.jpg")}
    pictures = {
        step.number: files[step.screenshot].read_bytes()
        for step in trajectory.steps
        if step.screenshot in files
    }
    write_page(folder / "report.html", Path(__file__).with_suffix(".html"), run=trajectory, pictures=pictures)
