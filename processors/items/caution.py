"""How likely a link must be before two items share a line, or the newer ends the older. It goes by the harm."""

from math import inf

from processors.items.bookkeeping import tells_more
from processors.items.contrasts import is_beside, may_call_off
from processors.items.errands import is_carried_out, is_only_repeated, is_plainly_open, leaves_it_open
from processors.items.health import has_dose, warns
from processors.items.revisions import POSSIBLE, SURE
from processors.items.similarity import topic
from processors.language.reading import read
from processors.turns import (
    ASIDE,
    CONFIRMED,
    DOUBTFUL,
    HEALTH,
    STANDING_KINDS,
    UNSCORED,
    Item,
)

_WORTH_JOINING = 0.35  # below it, two lines are better apart
PLAINLY_REVISES = 0.35  # below it, talk of the same thing often only adds a detail
_SURELY_REVISES = 0.8
MAY_END = 0.15  # below it, small talk about a fact, a plan or a to-do leaves it alone
_LIKELY, _CERTAIN = 0.5, 0.8
_FACTS = ("fact", "value", "decision")


def is_hearsay(new: Item, old: Item) -> bool:
    """What the assistant reports may come from a page, and must not unseat what the user said."""
    return new.kind not in (*STANDING_KINDS, "resolved") and old.kind in STANDING_KINDS and old.kind != "todo"


def may_revise(item: Item) -> bool:
    is_small_talk = item.weight <= ASIDE and 0 < item.revises < MAY_END
    return bool(item.revises) and not item.supersedes and not is_small_talk


def may_end(old: Item, new: Item) -> bool:
    is_news = MAY_END <= new.revises != UNSCORED and not is_hearsay(new, old)
    return is_news and not (old.kind == "todo" and leaves_it_open(old, new))


def least_to_join(old: Item, new: Item) -> float:
    """Less will do for news that has no line of its own, and where an old dose, rule, sum or date alone does harm."""
    if warns(old) and not has_dose(old):
        # It must not seem to be lifted, but the date of an operation may have been told with it.
        return _LIKELY if new.kind == "event" and new.revises >= _SURELY_REVISES else SURE
    is_alike = new.kind == "event" and new.due != old.due or new.kind == old.kind in ("preference", "value")
    is_enough = new.kind == "resolved" or old.weight >= HEALTH or is_alike and new.revises >= _SURELY_REVISES
    return POSSIBLE if is_enough else _WORTH_JOINING


def least_to_end(old: Item, new: Item, today: str) -> float:
    """An entry that a confirmed change or removal names has a link of 1, which is enough whatever the wording."""
    if new.revises != CONFIRMED:
        return _least_by_wording(old, new, today)
    if new.kind != "resolved" and old.due and not new.due:
        return inf  # "make it 8am" needs the day that the old one has
    if tells_more(old):
        return 1
    is_confirmed = new.kind in ("resolved", old.kind) and not is_plainly_open(old, new)
    return min(_least_by_wording(old, new, today), 1 if is_confirmed else inf)


def _least_by_wording(old: Item, new: Item, today: str) -> float:
    """How likely the link must be. "Paid for the flight" and "it's 124 guests now" leave the date standing."""
    if new.revises == UNSCORED or is_plainly_open(old, new):
        return inf
    if is_carried_out(old, new):
        return SURE
    if new.revises < PLAINLY_REVISES or new.kind in _FACTS and is_only_repeated(old, new):
        return inf
    if (
        old.kind == "event"
        and old.due[:10] > today
        and (is_beside(new, old) if new.due else not may_call_off(new, old))
    ):
        return inf
    if old.kind == "todo" and new.kind in _FACTS and leaves_it_open(old, new):
        return inf
    if old.kind == "todo":  # news of the same matter is often only a step on the way
        return _CERTAIN if new.kind in (*_FACTS, "event") else SURE
    if old.kind == "preference":
        return _least_to_lift(old, new)
    if old.kind == "event" and topic(old.text).isdisjoint(topic(new.said)):
        return _CERTAIN  # a reply may name an appointment only because it falls near another
    if old.kind in _FACTS and new.kind == "resolved" and _is_only_news_of_someone(new, old):
        return inf
    return _CERTAIN if old.kind in _FACTS and (new.kind == "resolved" or new.weight <= DOUBTFUL) else SURE


def _least_to_lift(rule: Item, new: Item) -> float:
    """A rule that is lost does more harm than one that is shown with the news."""
    if new.kind in (*_FACTS, "event") and not read(new.text).has("allows", "henceforth", "not"):
        return inf  # "I booked with Lufthansa instead" does not lift a ban on Ryanair
    return _CERTAIN if len(topic(rule.text) & topic(new.text)) < 2 else SURE


def _is_only_news_of_someone(new: Item, old: Item) -> bool:
    """ "Anna changed her hair" does not end who Anna is, but "cancelled Netflix" ends what it costs."""
    shared = topic(new.text) & topic(old.text)
    return bool(shared) and shared <= topic(" ".join(read(old.text).names)) and not read(new.text).has("settled")


def is_a_new_figure(old: Item, new: Item, odds: float) -> bool:
    is_news = new.revises >= (PLAINLY_REVISES if odds >= SURE else _SURELY_REVISES)
    return is_news and old.kind == "value" and new.kind in _FACTS and read(new.said).exact
