"""An action of your own. With a chat model in the settings, a goal may choose it too."""

from pathlib import Path

import webagent


def save_picture(element, name: str) -> str:
    """Save a picture of one control."""
    path = Path("runs", Path(name).with_suffix(".png").name)  # a model's words never choose the folder
    element.screenshot(path=path)
    return f"saved {path}"


with webagent.browse("tasks/site/login.html", actions=[save_picture]) as tab:
    step = tab.act("save_picture", tab.look().refs[0], "first-control")
    print(step.result)
