"""Whether two labels ask for the same thing: the same words in the same order, but for listed synonyms.

No encoder is asked. It finds opposites alike, and "Delete folder" close to "Delete file".
"""

import re
from itertools import groupby

# Each line is one meaning, named by its first entry. Gaining or losing one of these changes what is done.
_DECISIVE = """delete, remove, erase
    trash, bin, move to trash, move to bin
    destroy, purge
    cancel, abort
    discard
    reject, decline, deny, refuse, turn down
    close, dismiss
    hide, collapse
    clear, reset, empty
    stop, halt
    back, previous, prev, go back
    undo, revert
    restore, recover
    logout, log out, log off, sign out, sign off, signout
    register, sign up, signup, create account, create an account
    disable, deactivate, turn off, switch off
    less, fewer, decrease, reduce
    all, every, everything
    not, no, never, don't, do not, without
    later, skip, postpone, not now
    draft
    permanently, forever
    and, &"""
_ACTIONS = """save, update, apply, store, save changes, apply changes, save my changes, save your changes
    submit, send, post, submit form
    edit, change, modify, amend, revise
    add, new, create, insert
    next, continue, proceed, next step
    accept, approve, agree, i agree, allow, authorise, authorize
    confirm, ok, okay, yes
    finish, complete, done
    place order, complete order, confirm order, submit order, complete purchase, confirm purchase
    login, log in, log on, sign in, signin
    search, find, look up, lookup
    buy, purchase
    pay, make payment, make a payment
    checkout, check out, proceed to checkout
    download, export
    upload, attach
    import
    start, begin, launch, get started
    run, execute
    restart, reboot
    retry, try again
    choose, select, pick
    reply, respond, answer
    book, reserve
    ship, dispatch
    refresh, reload
    enable, activate, turn on, switch on
    publish, go live
    archive, move to archive
    duplicate, clone, make a copy
    watch, follow
    redeem, use
    assign
    donate
    transfer
    merge
    share
    print
    preview"""
_THINGS = """basket, cart, bag, trolley, shopping basket, shopping cart, shopping bag
    details, information, info, more details, more information, more info, learn more, read more
    help, support, help centre, help center
    home, homepage, home page, start page
    settings, preferences, options
    contact, contact us, get in touch
    documentation, docs
    notifications, alerts
    messages
    inbox
    comments
    voucher, coupon, promo code, voucher code, coupon code, discount code
    postcode, post code, postal code, zip, zip code, zipcode
    phone, telephone, tel, phone number, telephone number
    email, e-mail, email address, e-mail address
    street, street address
    city, town
    company, organisation, organization
    quantity, qty
    name, full name
    surname, last name, family name
    forename, first name, given name
    username, user name
    password, passphrase
    active, enabled
    me, myself
    favourite, favorite
    colour, color"""


def _table(lines: str) -> dict[str, str]:
    groups = (line.strip().split(", ") for line in lines.splitlines())
    return {wording: group[0] for group in groups for wording in group}


_MEANINGS = _table(_DECISIVE) | _table(_ACTIONS) | _table(_THINGS)
_DECISIVE_MEANINGS = frozenset(_table(_DECISIVE).values())
_VERBS = _DECISIVE_MEANINGS | frozenset(_table(_ACTIONS).values())
_FILLER = frozenset("a an the this that to as it is now here please go".split())
_POSSESSIVES = ("my", "your")
_LOOKING = ("view", "show", "see", "display")
_NEGATIONS = ("un", "in", "dis", "de", "non")
_LISTED = "|".join(map(re.escape, sorted(_MEANINGS, key=len, reverse=True)))
# A listed wording, a number with its sign, a word with its sign (A+, C#), or a unit. The rest is decoration.
_WORD = re.compile(rf"\b(?:{_LISTED})\b(?![+#'])|[-−+]?\d(?:[\d.,]*\d)?|[\w']+(?:[-−+#]+(?!\w))?|[&$€£¥₹%]")
_MARKER = re.compile(r"\((?:optional|required)\)")
_COUNTER = re.compile(r"[(\[]\d+\+?[)\]]")
_BADGE = re.compile(r"^\d[\d.,]*[k+]? | \d[\d.,]*[k+]?$")


def meaning(label: str) -> list[str]:
    """What a label says, with one word for each set of synonyms and without its padding."""
    text = _MARKER.sub("", " ".join(label.casefold().replace("’", "'").split()))
    words = [_MEANINGS.get(word, word) for word in _WORD.findall(text)]
    if len(words) > 1 and len(words[-1]) == 1:  # "Plan A" is not "Plan"
        words[-1] = words[-1].upper()
    words = [word for word in words if word not in _FILLER]
    if _DECISIVE_MEANINGS.isdisjoint(words):  # "Delete my comments" is not "Delete comments"
        words = [word for word in words if word not in _POSSESSIVES]
    if words and words[0] in _LOOKING:
        words = words[1:] if len(words) > 1 and words[1] not in _VERBS else ["view", *words[1:]]
    return [word for word, run in groupby(words) for _ in ([word] if word in _VERBS else run)]


def mean_the_same(old: str, new: str, instruction: str = "") -> bool:
    """The new label may add only what the instruction says next: "Delete draft" for "Delete the draft"."""
    before, after = meaning(old), meaning(new)
    if not before or after[: len(before)] != before:
        return False
    said = meaning(instruction)
    return after == before or any(said[at : at + len(after)] == after for at in range(len(said)))


def difference(old: str, new: str, instruction: str = "") -> str:
    """Why the new label asks for something else. "" if it does not, or if its words are wholly other ones."""
    if old == new or mean_the_same(old, new, instruction):
        return ""
    before, after = meaning(old), meaning(new)
    lost = [word for word in before if word not in after]
    gained = [word for word in after if word not in before]
    if any(re.search(r"[\d$€£¥₹%]", word) for word in lost + gained):
        return "its amount or number differs"
    written = re.findall(r"\w+", f"{old} {new}".casefold())
    negated = {prefix + word for word in written for prefix in _NEGATIONS}
    changes_kind = any(word in _DECISIVE_MEANINGS or word in negated for word in lost + gained)
    are_both_known = not _MEANINGS.keys().isdisjoint(lost) and not _MEANINGS.keys().isdisjoint(gained)
    has_other_verb = lost == before[:1] and gained == after[:1] and not _VERBS.isdisjoint(lost)
    shares_words = len(lost) < len(before)
    if not (changes_kind or are_both_known or (shares_words and not has_other_verb)):
        return ""
    if lost and gained:
        return f'it says "{" ".join(gained)}" for "{" ".join(lost)}"'
    if lost or gained:
        return f'it {"adds" if gained else "drops"} "{" ".join(lost + gained)}"'
    return "its words are in another order"


def names_an_action(label: str) -> bool:
    return not _VERBS.isdisjoint(meaning(label))


def is_decisive(label: str) -> bool:
    """Whether it deletes, cancels, refuses or the like."""
    return not _DECISIVE_MEANINGS.isdisjoint(meaning(label))


def without_counter(label: str, *, navigates: bool, same_address: bool) -> str:
    """Gives "Basket" for "Basket (2)". A figure beside a verb, or with a unit, is an amount and stays."""
    rest = _COUNTER.sub("", label)
    if same_address:  # only then is "Issues 24" surely no "Invoice 24"
        rest = _BADGE.sub("", rest.strip())
    words = meaning(rest)
    is_a_place = navigates or all(word in _MEANINGS for word in words)
    return " ".join(rest.split()) if words and is_a_place and _VERBS.isdisjoint(words) else label
