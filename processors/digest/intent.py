"""Tell what a user's sentence is for: asking, instructing, or setting a lasting rule."""

from processors.digest.exchange import Exchange
from processors.digest.reading import Reading, read

_TAKING_NOTE = ("noted", "got it", " mind", "remember", "good to know", "notiert", "gemerkt", "记住", "记下")


def is_question(sentence: Reading) -> bool:
    text = sentence.text.rstrip("!.\"') ")
    if text.endswith(("?", "？", "؟", "吗", "呢")):
        return True
    if sentence.text.endswith((".", "!", "。", "！")):
        return False
    if "question" not in sentence.opening:
        return False
    follower = sentence.at(sentence.start + 1)
    if "self" in follower:  # "can I ...", but not "what I need is ..."
        return not sentence.units[sentence.start].startswith("w")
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
    return sentence.has("manner") and bool(instructs or sentence.units[:1] == ["keep"]) and not sentence.has("back")


def is_request(sentence: Reading, exchange: Exchange) -> bool:
    """A one-off instruction."""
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


def _chains_command(sentence: Reading) -> bool:
    """As in "when it is done, tidy up and add a changelog"."""
    return sentence.has("command") and any(
        unit in ("and", "then", "und", "dann") and "command" in sentence.at(n + 1) and "object" in sentence.at(n + 2)
        for n, unit in enumerate(sentence.units)
    )


def is_acknowledged(exchange: Exchange) -> bool:
    """The assistant only took note."""
    answer = exchange.answer.lower()
    if not 0 < len(answer) < 120 or "done" in answer:
        return False
    if exchange.worked:
        return answer.startswith(("noted", "notiert", "记住", "记下"))
    return any(word in answer for word in _TAKING_NOTE) or len(answer) < 30 and not read(answer).content
