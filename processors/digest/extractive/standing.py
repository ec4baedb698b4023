"""How work stands after an exchange, as learned from labelled ones."""

import re

from processors.digest.extractive.exchange import Exchange
from processors.digest.extractive.scorer import of_words
from processors.language.reading import read
from processors.language.sentences import sentences
from processors.learned import Features, band, model

DONE, FAILED, WAITS, DROPPED, TOLD = "done", "failed", "waits", "dropped", "told"  # the last is no work
ONLY_LOOKS = re.compile("read|search|fetch")  # in the name of a tool
_QUOTED = re.compile(r'"[^"\n]{12,}"|[“„«][^“”„«»\n]{6,}[”“»]|\n> [^\n]*|```.*?```', re.DOTALL)
_GAVE_UP = re.compile(
    r"(?i)\bI (?:still )?(?:couldn['’]t|could not|was unable|wasn['’]t able)|ist (?:\w+ )?fehlgeschlagen|\bno pude"
    r"|n['’]ai pas pu|无法|没有权限|未能"
)
_ENDS = 400  # characters; a long report says how it went at its start or its end


def odds(exchange: Exchange) -> dict[str, float]:
    """A plain word of failure overrules the scorer, and so does a failed last call unless all plainly went well."""
    found, own = model("standing").odds(features(exchange)), _own_words(exchange)
    ends_badly = next((turn.failed for turn in reversed(exchange.replies) if turn.role == "tool"), False)
    opening = "".join(sentences(own[:_ENDS])[:1])
    has_failed = exchange.tools and _GAVE_UP.search(opening) or ends_badly and (found[DONE] < 0.9 or "fail" in opening)
    return dict.fromkeys(found, 0.0) | {FAILED: 1.0} if has_failed else found


def may_have_stalled(exchange: Exchange) -> bool:
    """A quick look, which spares most of a long session the scorer."""
    if not exchange.tools:
        return len(exchange.answer) < _ENDS
    last_calls = [turn for turn in exchange.replies[-4:] if turn.role == "tool"][-1:]
    sounds_so = "fail" in exchange.heard.text or bool(_GAVE_UP.search(exchange.heard.text))
    return any(call.failed for call in last_calls) or len(exchange.answer) < _ENDS // 2 or sounds_so


def _own_words(exchange: Exchange) -> str:
    """A draft may well say "we could not"."""
    return _QUOTED.sub(" ", exchange.answer).strip() or "-"


def features(exchange: Exchange) -> Features:
    calls = [turn for turn in exchange.replies if turn.role == "tool"]
    own = _own_words(exchange)
    first, last = sentences(own[:_ENDS])[:1], sentences(own[-_ENDS:])[-1:]
    flags = {
        "a call failed": any(call.failed for call in calls),
        "the last call failed": any(call.failed for call in calls[-1:]),
        "only looked": bool(calls) and all(ONLY_LOOKS.search(call.tool.lower()) for call in calls),
        "looked outside": exchange.looked_outside,
        "quotes": own != exchange.answer.strip(),
    }
    named = [name for name, holds in flags.items() if holds] + band("tools", len(calls), 1, 2, 3)
    named += [*{f"tool {call.tool.lower()}" for call in calls}, *band("answer", len(own), 25, 50, 100, 200)]
    readings = {"heard": own[:_ENDS], "first": "".join(first), "last": "".join(last)}
    heard = (each for side, text in readings.items() for each in of_words(side, read(text), 60))
    return [(1, named), *of_words("said", exchange.said, 40), *heard]
