"""How work stands after an exchange, as learned from labelled ones."""

import re
from collections.abc import Sequence

from processors.digest.extractive.exchange import Exchange
from processors.digest.extractive.scorer import of_words
from processors.language.reading import read
from processors.language.sentences import sentences
from processors.learned import Features, band, model
from processors.turns import Turn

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
    own, opening = _report(exchange)
    found, ends_badly = model("standing").odds(_features(exchange, own, opening)), _last_call_failed(exchange.replies)
    has_failed = exchange.tools and _GAVE_UP.search(opening) or ends_badly and (found[DONE] < 0.9 or "fail" in opening)
    return dict.fromkeys(found, 0.0) | {FAILED: 1.0} if has_failed else found


def may_have_stalled(exchange: Exchange) -> bool:
    """A quick look, which spares most of a long session the scorer."""
    if not exchange.tools:
        return len(exchange.answer) < _ENDS
    sounds_so = "fail" in exchange.heard.text or bool(_GAVE_UP.search(exchange.heard.text))
    return _last_call_failed(exchange.replies[-4:]) or len(exchange.answer) < _ENDS // 2 or sounds_so


def features(exchange: Exchange) -> Features:
    return _features(exchange, *_report(exchange))


def _last_call_failed(replies: Sequence[Turn]) -> bool:
    return next((turn.failed for turn in reversed(replies) if turn.role == "tool"), False)


def _report(exchange: Exchange) -> tuple[str, str]:
    """The reply's own words, and their first sentence. A draft that it quotes may well say "we could not"."""
    own = _QUOTED.sub(" ", exchange.answer).strip() or "-"
    return own, "".join(sentences(own[:_ENDS])[:1])


def _features(exchange: Exchange, own: str, opening: str) -> Features:
    calls = [turn for turn in exchange.replies if turn.role == "tool"]
    flags = {
        "a call failed": any(call.failed for call in calls),
        "the last call failed": _last_call_failed(calls),
        "only looked": bool(calls) and all(ONLY_LOOKS.search(call.tool.lower()) for call in calls),
        "looked outside": exchange.looked_outside,
        "quotes": own != exchange.answer.strip(),
    }
    named = [name for name, holds in flags.items() if holds] + band("tools", len(calls), 1, 2, 3)
    named += [*{f"tool {call.tool.lower()}" for call in calls}, *band("answer", len(own), 25, 50, 100, 200)]
    readings = {"heard": own[:_ENDS], "first": opening, "last": "".join(sentences(own[-_ENDS:])[-1:])}
    heard = (each for side, text in readings.items() for each in of_words(side, read(text), 60))
    return [(1, named), *of_words("said", exchange.said, 40), *heard]
