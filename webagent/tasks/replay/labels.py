"""Whether a changed label asks for what the old one did. Code checks its words, and the judge its meaning."""

import re

from webagent.targets.data import plain, same
from webagent.targets.effects import backs_out, is_grave
from webagent.targets.elements import Element
from webagent.targets.names import without_count

# A number with its sign, a word with its sign (A+, C#), or a unit. The rest is decoration.
_WORD = re.compile(r"-?\d(?:[\d.,]*\d)?|[\w']+(?:[-+#]+(?!\w))?|[&$€£¥₹%]")
_PADDING = re.compile(r"\((?:optional|required)\)|\b(?:an? (?=\w)|(?:the|this|now|please)\b)")
_NEGATIONS = ("un", "in", "dis", "de", "non")
_BRACKETED_COUNT = re.compile(r"[(\[]\d+\+?[)\]]")
# Markup cannot tell a deed from a place, or the count of "Basket (2)" from the amount of "Pledge (2)".
_COMMITS = re.compile(
    r"\b(?:approve|accept|reject|confirm|submit|publish|archive|restore|donate|pledge)\b", re.I
)
_HOLDS_THINGS = re.compile(r"(?:\w+ )?(?:basket|cart|bag)|inbox|notifications|alerts|messages|comments", re.I)


def words_of(label: str) -> list[str]:
    return _WORD.findall(_PADDING.sub("", plain(label)).replace("e-mail", "email"))


def does_the_same(old: str, new: str, instruction: str = "") -> bool:
    """The new label may add only what the instruction says next: "Delete draft" for "Delete the draft"."""
    if _says_the_same(old, new, instruction):
        return True
    may_say_more = len(words_of(new)) > len(words_of(old))  # as "Voucher code" does for "Postcode"
    return not may_say_more and not misfit(old, new) and _judged_alike(old, new)


def difference(old: str, new: str, instruction: str = "") -> str:
    """Why the new label asks for something else. "" if it does not, or if nothing shows that it does."""
    if does_the_same(old, new, instruction):
        return ""
    # Wholly new words are for a chat model to judge, unless much is at stake.
    needs_proof = is_a_deed(new) or not set(words_of(old)).isdisjoint(words_of(new))
    is_doubted = needs_proof and _odds_alike(old, new) <= 0
    return misfit(old, new) or (f'it says "{new}" for "{old}"' if is_doubted else "")


def _says_the_same(old: str, new: str, instruction: str) -> bool:
    before, after, said = words_of(old), words_of(new), words_of(instruction)
    if not before or after[: len(before)] != before:
        return old == new
    return after == before or any(said[at : at + len(after)] == after for at in range(len(said)))


def misfit(old: str, new: str) -> str:
    """What no model can overrule."""
    before, after = words_of(old), words_of(new)
    if before == after:
        return ""
    lost = [word for word in before if word not in after]
    gained = [word for word in after if word not in before]
    if any(re.search(r"[\d$€£¥₹%]", word) for word in lost + gained):
        return "its amount or number differs"
    if {prefix + word for word in lost + gained for prefix in _NEGATIONS} & {*lost, *gained}:
        return "it says the opposite"
    if not (before and after):  # one of them is a picture
        return ""
    if not (lost or gained):
        return "its words are in another order"
    if not (lost and gained):
        return f'it {"adds" if gained else "drops"} "{" ".join(lost + gained)}"'
    is_another_letter = any(len(word.rstrip("+-#")) == 1 for word in lost + gained)  # plan A, plan A+
    is_a_plural = any(f"{word}s" in lost + gained for word in lost + gained)
    has_other_object = is_grave(old) and len(before) > 1 and before[1:] != after[1:]
    if is_another_letter or is_a_plural or has_other_object:
        return f'it says "{" ".join(gained)}" for "{" ".join(lost)}"'
    is_longer_deed = is_a_deed(old) and len(after) > len(before)  # as "Remove account" for "Delete"
    if is_longer_deed and _judged_alike(old, " ".join(after[: len(before)])):
        return f'it adds "{" ".join(after[len(before) :])}"'
    return ""


def _judged_alike(old: str, new: str) -> bool:
    from webagent.instructions.judge import model  # a replay that heals nothing loads no model

    return bool(words_of(old) and words_of(new)) and model.does_the_same(old, new)


def _odds_alike(old: str, new: str) -> float:
    from webagent.instructions.judge import inputs, model

    return model.judge(inputs.pair_of_texts("same", old, new)).odds["same"]


def is_a_deed(label: str) -> bool:
    """Whether using it may commit to something, so that care is due."""
    return is_grave(label) or backs_out(label) or bool(_COMMITS.search(label))


def is_recounted(old: str, now: Element, *, same_address: bool) -> bool:
    """As "Basket (2)" becomes "Basket (3)". A figure beside a deed, or with a unit, is an amount."""
    name = without_count(now.name)
    if not same(name, without_count(old)) or is_a_deed(name):
        return False
    # Only at the same address is "Issues 24" surely no "Invoice 24".
    is_a_count = same_address or not re.search(r"\d", _BRACKETED_COUNT.sub("", old + now.name))
    return is_a_count and (now.role in ("link", "tab") or bool(_HOLDS_THINGS.fullmatch(name)))
