"""Whether two labels ask for the same thing. An encoder alone cannot tell: it finds opposites alike."""

import re

from readagent.scorers import Embed

ALIKE = 0.65  # the encoder's score for the words that differ, above which they are taken for synonyms
RELATED = 0.25  # its score for the whole labels, where the markup names the same element

# Each line is one meaning. Gaining or losing one of these changes what a control does.
_DECISIVE = """delete remove erase trash bin destroy
    cancel abort discard
    reject decline deny refuse
    close dismiss hide collapse
    clear reset empty
    stop halt pause
    back previous prev
    undo revert restore
    signout logout logoff
    signup register enrol enroll join
    disable deactivate off
    less fewer decrease reduce down
    all every everything
    not no never don't without
    later skip postpone
    draft
    copy duplicate clone
    and""".splitlines()
_ORDINARY = """save update apply store keep
    submit send post
    edit change modify amend revise
    add new create insert
    view show see open display read
    next continue proceed forward
    accept approve agree allow confirm ok okay yes
    finish complete done place
    signin login logon
    search find lookup
    buy purchase order
    basket cart bag trolley
    download export
    upload import attach
    start begin run launch
    choose select pick
    reply respond answer
    book reserve
    ship dispatch
    refresh reload
    enable enabled activate active
    details information info more
    help support
    settings preferences options
    voucher coupon promo discount
    postcode zip zipcode postal
    phone telephone mobile tel
    quantity qty
    surname last family
    forename first given
    username user
    me myself
    favourite favorite star bookmark""".splitlines()
_MEANINGS = {word: line.split()[0] for line in _DECISIVE + _ORDINARY for word in line.split()}
_FILLER = frozenset("a an the this that to as of for my your it is now here please go".split())
_COMPOUND = re.compile(r"\b(sign|log|check|look|zip|post|user|e)[ -](in|on|out|off|up|code|name|mail)\b")


def meanings(label: str) -> set[str]:
    words = re.findall(r"[\w']+", _COMPOUND.sub(r"\1\2", label.casefold().replace("’", "'")))
    return {_MEANINGS.get(word, word) for word in words if word not in _FILLER}


def mean_the_same(old: str, new: str, embed: Embed | None, *, marked: bool) -> bool:
    """`marked`: the markup names one element, so the labels need only not be at odds."""
    before, after = meanings(old), meanings(new)
    lost, gained = before - after, after - before
    if at_odds(old, new):
        return False
    if before & after and not (lost and gained):  # words were only added, or only dropped
        return True
    if embed is None or not (lost and gained):
        return False
    if marked:
        return _likeness(embed, old, new) >= RELATED
    are_known = lost & _MEANINGS.keys() and gained & _MEANINGS.keys()  # and known to differ
    return not are_known and _likeness(embed, " ".join(sorted(lost)), " ".join(sorted(gained))) >= ALIKE


def at_odds(old: str, new: str) -> bool:
    """Whether they differ in a figure, in a decisive word, or as "follow" and "unfollow" do."""
    changed = meanings(old) ^ meanings(new)
    words = set(re.findall(r"\w+", f"{old} {new}".casefold()))
    negated = {prefix + word for word in words for prefix in ("un", "in", "dis", "de", "non")}
    decisive = {line.split()[0] for line in _DECISIVE}
    return any(word in decisive or word in negated or re.search(r"\d", word) for word in changed)


def _likeness(embed: Embed, one: str, other: str) -> float:
    first, second = embed([one, other])
    return float(first @ second)
