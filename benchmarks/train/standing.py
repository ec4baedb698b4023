"""Examples of how work stands."""

from itertools import pairwise

from benchmarks.train.fitting import Example
from benchmarks.train.talk import LIVES, labels_of, paragraphs_of, sessions_of
from processors.digest.extractive import standing
from processors.digest.extractive.exchange import exchanges
from processors.turns import Turn

WORK = LIVES.with_name("work")


def standing_examples(lives):
    for writer, lines in paragraphs_of(*WORK.glob("*.txt")):
        for label, tools, message, reply in lines:
            names = [name for name in tools.split() if name != "-"]
            calls = [Turn(name, "tool", 1, "", tool=name.rstrip("!"), failed="!" in name) for name in names]
            [exchange] = exchanges([Turn("u", "user", 0, message), *calls, Turn("a", "assistant", 2, reply)])
            yield Example(writer, standing.features(exchange), label)
    for name, life in lives.items():
        labels = labels_of(life)
        for before, exchange in (pair for turns in sessions_of(life) for pair in pairwise([None, *exchanges(turns)])):
            kind = labels[exchange.message.id.partition(":")[0]]["kind"]
            if (exchange.tools or before and before.tools) and (label := _presumed(exchange, kind)):
                yield Example(name, standing.features(exchange), label)


def _presumed(exchange, kind):
    """The lives do not say how their work ended, but they have the longer replies, and news that sets off a tool."""
    if kind in ("fact", "health", "rule", "todo", "event") or kind == "passing" and not exchange.tools:
        return standing.TOLD
    is_smooth = exchange.tools and not any(turn.failed for turn in exchange.replies)
    return standing.DONE if kind in ("work", "made") and is_smooth and not exchange.answer.endswith("?") else ""
