"""Tell what a user's sentence is for: asking, instructing, or setting a lasting rule."""

from processors.digest.exchange import Exchange
from processors.digest.reading import Reading, read

_TAKING_NOTE = ("noted", "got it", " mind", "remember", "good to know", "notiert", "gemerkt", "记住", "记下")
_PLEASE = ("please", "pls", "plz", "bitte")
_WH_WORDS = frozenset({"what", "which", "how", "when", "where", "why", "who"})
_AUXILIARIES = frozenset({"is", "are", "was", "do", "does", "did", "can", "should", "will"})


def is_question(sentence: Reading) -> bool:
    if "tell" in sentence.opening:
        return False
    text = sentence.text.rstrip("!.\"') ")
    if text.endswith(("?", "？", "؟", "吗", "呢")):
        return True
    if sentence.text.endswith((".", "!", "。", "！")):
        return False
    if sentence.has("particle") and not sentence.has("not") and "都" not in sentence.units:
        return True
    first, *rest = sentence.units[sentence.start : sentence.start + 4] or [""]
    follower = sentence.at(sentence.start + 1)
    if first in _WH_WORDS and "self" not in follower and not _AUXILIARIES.isdisjoint(rest[: 1 + (first != "when")]):
        return True  # "what time does it close", but not "when the light is red"
    if first in ("wann", "warum", "wieso", "wo") and "self" not in follower:
        return True
    if "question" not in sentence.opening:
        return False
    if "self" in follower:  # "can I ...", but not "what I need is ..."
        return first not in _WH_WORDS and not first.startswith("w")
    return bool(follower & {"is", "you", "grammar"})


def first_after_courtesy(sentence: Reading) -> frozenset[str]:
    """The cues of the first word after "could you please"."""
    place = sentence.start
    while sentence.at(place) & {"request", "filler"}:
        place += 1
    return sentence.at(place)


def is_reminder(sentence: Reading) -> bool:
    """A "remember that ...", as opposed to "remember when ...?" and "I remember"."""
    if not sentence.has("remember"):
        return False
    if "remember" in first_after_courtesy(sentence):
        asks = is_question(sentence) and "request" not in sentence.opening
        return not asks and "when" not in sentence.units[:3]
    if ":" in sentence.text:
        return read(sentence.text.partition(":")[0]).has("remember")
    closing = [sentence.at(place) for place in range(max(1, len(sentence.units) - 2), len(sentence.units))]
    return any("remember" in cues for cues in closing) and any(mark in sentence.text for mark in ",，-—")


def is_rule(sentence: Reading) -> bool:
    """An instruction that is meant to outlast the task at hand."""
    if sentence.has("address"):
        return _gives_name(sentence)
    if not sentence.has("henceforth", "always", "whenever", "manner"):
        return False
    if is_question(sentence) and not sentence.has("request"):
        return False
    if sentence.has("henceforth"):
        return True
    instructs = sentence.opening & {"request", "command", "forbid", "manner"}
    if "always" in sentence.opening:
        verb = "".join(sentence.units[sentence.start + 1 : sentence.start + 2])
        follower = sentence.at(sentence.start + 1)
        return bool(follower & {"command", "manner"} or not follower and not verb.endswith(("ed", "ing")))
    if sentence.has("always") and (instructs or {"must", "should", "muss", "soll", "darf"} & set(sentence.units)):
        return True
    if "whenever" in sentence.opening and sentence.has("request", "manner", "forbid"):
        return True
    pleads = sentence.units[-1] in _PLEASE and not sentence.exact and not sentence.has("command")
    return (
        sentence.has("manner") and bool(instructs or pleads or sentence.units[0] == "keep") and not sentence.has("back")
    )


def _gives_name(sentence: Reading) -> bool:
    """As in "call me Sam", but not "call me at five"."""
    place = next(place for place in range(len(sentence.units)) if "address" in sentence.at(place))
    follower = sentence.at(place + 1)
    names = not follower & {"grammar", "day", "date"} or sentence.units[place + 1] in ("as", "by")
    return names and not sentence.exact and not sentence.has("command") or sentence.has("henceforth", "always")


def is_wish(sentence: Reading, exchange: Exchange) -> bool:
    """A ban or a choice of means that set off no work: "no calls after six", "use tabs, not spaces"."""
    if (
        exchange.worked
        or sentence.size < 2
        or sentence.has("back", "day")
        or "yet" in sentence.units
        or is_question(sentence)
    ):
        return False
    first, *rest = sentence.units[sentence.start :] or [""]
    if first == "no":
        return sentence.text[2:3] == " " and not sentence.has("is", "self", "broken") and _is_ban(rest)
    if first in _PLEASE and "forbid" in sentence.at(sentence.start + 1):
        return is_acknowledged(exchange)
    if "forbid" in sentence.opening:
        follower = sentence.at(sentence.start + 1)
        return first not in ("stop", "hör auf") and ("command" in follower or not first.startswith("do"))
    if first == "use":
        return 0 < len(exchange.answer) < 160 and "done" not in exchange.answer.lower()
    return "command" in sentence.opening and not {"not", "instead"}.isdisjoint(rest) and is_acknowledged(exchange)


def _is_ban(words: list[str]) -> bool:
    return words[0].endswith(("s", "ing")) or not {"before", "after", "on", "please"}.isdisjoint(words)


def is_request(sentence: Reading, exchange: Exchange) -> bool:
    """A one-off instruction."""
    if "correct" in sentence.opening and sentence.has("self") and sentence.has("date"):
        return False  # "wait, we need to stay until Friday"
    if _asks_for_a_redraft(sentence):
        return True
    tells = "self" in sentence.opening and sentence.has("prefer", "identity")
    if tells and sentence.units[-1] in _PLEASE and not exchange.worked:
        return False  # "I prefer the aisle, please"
    if "request" in sentence.opening or sentence.has("request") and not sentence.has("is"):
        return not sentence.has("decide")
    if "want" in sentence.opening:
        return not is_acknowledged(exchange) and not sentence.has("safety")
    if exchange.worked and _chains_command(sentence):
        return True
    if "forbid" in sentence.opening:
        follower = sentence.at(sentence.start + 1)
        return "command" in follower or exchange.worked or sentence.has("back")
    if "command" not in sentence.opening or sentence.has("decide"):
        return False
    if "object" in sentence.at(sentence.start + 1):
        return True
    # Many verbs are nouns too: "book club is on Thursdays", "test server 10.0.0.4".
    if sentence.has("is") or is_acknowledged(exchange):
        return False
    answer = exchange.answer.lower()
    shrugged = 0 < len(answer) < 40 and not answer.startswith(("done", sentence.units[sentence.start]))
    return exchange.worked or not (shrugged and "noun" in sentence.opening)


def _asks_for_a_redraft(sentence: Reading) -> bool:
    """As in "make it shorter", but not "make it Friday"."""
    first, how = [*sentence.units[sentence.start : sentence.start + 2], "", ""][:2]
    is_comparative = how in ("less", "more") or how.endswith("er") and not sentence.names and not sentence.has("date")
    return first == "make it" and is_comparative


def _chains_command(sentence: Reading) -> bool:
    """As in "when it is done, tidy up and add a changelog"."""
    return sentence.has("command") and any(
        unit in ("and", "then", "und", "dann") and "command" in sentence.at(n + 1) and "object" in sentence.at(n + 2)
        for n, unit in enumerate(sentence.units)
    )


def took_note(exchange: Exchange) -> bool:
    """The assistant said that it had been told something."""
    return (
        not exchange.worked
        and len(exchange.answer) < 40
        and any(word in exchange.answer.lower() for word in _TAKING_NOTE)
    )


def is_acknowledged(exchange: Exchange) -> bool:
    """The assistant only took note."""
    answer = exchange.answer.lower()
    if not 0 < len(answer) < 120 or "done" in answer:
        return False
    if exchange.worked:
        return answer.startswith(("noted", "notiert", "记住", "记下"))
    return any(word in answer for word in _TAKING_NOTE) or len(answer) < 30 and not read(answer).content
