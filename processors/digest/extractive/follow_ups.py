"""Whether a message needs the one before it, as "he is allergic to sesame" does. It is learned from labelled talk."""

from collections.abc import Sequence
from itertools import pairwise

from processors.digest.extractive import referents
from processors.digest.extractive.exchange import Exchange, is_correction, is_question, is_request
from processors.digest.extractive.replies import question_in
from processors.items.similarity import topic
from processors.language.prose import clip
from processors.language.reading import Reading
from processors.learned import Features, band, model

_LIKELY, _LIKELY_WITH_NO_SIGN = 0.4, 0.7
_NAMES_ITS_OWN = 3  # words
_LONGEST_CHAIN = 3  # exchanges
_SUBJECT_CHARS, _SHORT_ANSWER = 90, 70


def subject(exchange: Exchange, earlier: Sequence[Exchange]) -> str:
    """The words that named what it is about. Empty if it names that itself."""
    named, *older = exchange, *reversed(earlier[-_LONGEST_CHAIN:])
    for before in older:
        if not _follows(named, before):
            break
        named = before
        if is_request(named.said):
            break
    if named is exchange:
        return ""
    words = clip(_point_of(named, exchange).text, _SUBJECT_CHARS)
    is_answered = is_question(named.said) and 0 < len(named.answer) < _SHORT_ANSWER and not named.answer.endswith("?")
    return f"{words} → {named.heard.text}" if is_answered else words


def _follows(exchange: Exchange, before: Exchange) -> bool:
    """Terse facts in a row look like follow-ups, so one with no pronoun that answers no question must be likelier."""
    if not topic(before.said.text) or is_correction(exchange.said):  # that may mean something further back
        return False
    if (named := referents.named_in(exchange.answer)) and named.isdisjoint(
        topic(f"{before.said.text} {before.answer}")
    ):
        return False
    is_idle = is_question(before.said) and not (before.said.has("self") or before.tools)
    if is_idle and not question_in(before.answer) and not _takes_up(exchange, before):
        return False
    pointer = _first_pointer(exchange.said)
    has_sign = (
        pointer is not None and _words_ahead(exchange.said, pointer) < _NAMES_ITS_OWN or question_in(before.answer)
    )
    if not has_sign and len(topic(exchange.said.text)) >= _NAMES_ITS_OWN:
        return False
    return model("follow-ups").odds(features(exchange, before))["yes"] > (_LIKELY if has_sign else _LIKELY_WITH_NO_SIGN)


def _first_pointer(said: Reading) -> int | None:
    return next((place for place in range(min(len(said.units), 20)) if "back" in said.at(place)), None)


def _words_ahead(said: Reading, pointer: int) -> int:
    return len(topic(" ".join(said.units[:pointer])))


def _takes_up(exchange: Exchange, before: Exchange) -> bool:
    """Whether its reply names something that only the exchange before had named."""
    offered = "" if before.answer == exchange.answer or before.heard.has("noted") else before.answer[-240:]
    return bool(topic(exchange.heard.text) & topic(f"{before.said.text} {offered}") - topic(exchange.said.text))


def _point_of(named: Exchange, follow_up: Exchange) -> Reading:
    """The first sentence that the follow-up takes up, or else that names anything. More would go out of date."""
    later = topic(f"{follow_up.said.text} {follow_up.heard.text}")
    return max(named.sentences, key=lambda each: (len(topic(each.text)) > 1, bool(topic(each.text) & later)))


def features(exchange: Exchange, before: Exchange) -> Features:
    said, last = exchange.said, before.said
    own, theirs, replied = topic(said.text), topic(last.text), topic(before.answer[-240:])
    pointer = _first_pointer(said)
    form = band("words", len(own), 1, 2, 3, 4, 6, 9, 14) + band("names", len(said.names), 1, 2)
    form += [f"opens {cue}" for cue in said.opening] + ["exact"] * said.exact
    if pointer is not None:
        ahead = _words_ahead(said, pointer)
        form += ["points", *band("words ahead", ahead, 1, 2, 3, 5), f"{said.units[pointer]} after {min(ahead, 2)}"]
    flags = {
        "was asked": bool(question_in(before.answer)),
        "after a question": is_question(last),
        "after a request": is_request(last),
        "after own matters": last.has("self"),
        "after a name": bool(last.names),
        "after a figure": last.exact,
        "after work": bool(before.tools),
        "after a note": before.heard.has("noted"),
        "repeats": bool(own & theirs),
        "echoes": bool(own & replied - theirs),
        "takes up": _takes_up(exchange, before),
    }
    setting = [name for name, holds in flags.items() if holds]
    named = [*form, *setting, *(f"has {cue}" for cue in said.cues), *band("before", len(theirs), 1, 2, 4, 8)]
    named += [f"{each} and points" for each in setting if pointer is not None]
    units = ["0" if unit[0].isdigit() else unit for unit in said.units[:14]]
    words = {f"'{unit}" for unit in units}.union(f"'{one} {two}" for one, two in pairwise(["^", *units]))
    earlier = {f"before '{unit}" for unit in last.units[:14]}
    return [(1, named), (3 / (len(words) or 1) ** 0.5, words), (1.5 / (len(earlier) or 1) ** 0.5, earlier)]
