"""An agent of your own on the budgeted view. `choose` stands where you would ask a model."""

import re

import webagent


def choose(view_text: str, product: str) -> str | None:
    found = re.search(rf"{re.escape(product)}.*?\[(e\d+) button: Add to basket", view_text, re.DOTALL)
    return found[1] if found else None


product = "Copper teapot 1.2 L"
with webagent.browse("tasks/site/index.html", webagent.Settings(budget=600)) as tab:
    view = tab.look()
    print(f"{view.tokens} of {view.full_tokens} tokens")
    ref = choose(view.text, product) or choose(view.search(product).text, product)
    tab.act("click", ref)
    tab.expect(text=f"Added {product}")
