"""How often the evidence for a question is in the turn that asks it, many resets later.

    python -m benchmarks.reach locomo10.json | longmemeval_s.json [--limit N]

You supply the data: LoCoMo (Maharana et al., 2024, CC BY-NC 4.0) or LongMemEval-S (Wu et al., 2025, MIT).
docs/explanation/measurements.md describes the measure.
"""

import json
import lzma
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import click

from benchmarks.survival import ADVERSARIAL, FILE, key_words, sittings_of, tokens
from tests.support.state import MAIN, State

RUN_WORDS, RUNS_QUOTED = 4, 3


class Question(NamedTuple):
    at: datetime
    text: str
    answer: str
    evidence: list[str]


class History(NamedTuple):
    sittings: list[tuple[datetime, list[tuple[str, str]]]]  # when each began, and its roles and texts
    questions: list[Question]


def of_locomo(sample: dict[str, Any]) -> History:
    """The first speaker is the user. Only questions with one turn of evidence count."""
    conversation = sample["conversation"]
    user, other, sittings = conversation["speaker_a"], conversation["speaker_b"], sittings_of(conversation)
    texts = {turn["dia_id"]: turn["text"] for sitting in sittings for turn in sitting.turns}
    pronouns = {f"{user}'s": "my", f"{other}'s": "your", user: "I", other: "you"}
    names = re.compile(rf"\b(?:{'|'.join(map(re.escape, pronouns))})\b")
    questions = [
        Question(
            sittings[-1].start + timedelta(days=1),
            names.sub(lambda name: pronouns[name[0]], qa["question"]),
            str(qa["answer"]),
            [texts[qa["evidence"][0]]],
        )
        for qa in sample["qa"]
        if qa["category"] != ADVERSARIAL and len(qa["evidence"]) == 1 and qa["evidence"][0] in texts
    ]
    roles = {user: "user", other: "assistant"}
    return History([(s.start, [(roles[t["speaker"]], t["text"]) for t in s.turns]) for s in sittings], questions)


def of_longmemeval(sample: dict[str, Any]) -> History:
    def moment(text: str) -> datetime:
        return datetime(*map(int, re.findall(r"\d+", text)))

    dated = zip(map(moment, sample["haystack_dates"]), sample["haystack_sessions"], strict=True)
    sittings = sorted((start, [(turn["role"], turn["content"]) for turn in turns]) for start, turns in dated if turns)
    evidence = [turn["content"] for turns in sample["haystack_sessions"] for turn in turns if turn.get("has_answer")]
    at = max(moment(sample["question_date"]), sittings[-1][0] + timedelta(minutes=10))
    is_answerable = evidence and not sample["question_id"].endswith("_abs")
    return History(sittings, [Question(at, sample["question"], str(sample["answer"]), evidence)] * bool(is_answerable))


def runs(text: str) -> set[tuple[str, ...]]:
    words = tokens(text)
    return {tuple(words[start : start + RUN_WORDS]) for start in range(len(words) - RUN_WORDS + 1)}


def is_reached(given: str, question: Question) -> bool:
    """Each turn of evidence must be quoted, and with the answer's words if it has them."""
    answer = key_words(question.answer)
    for turn in question.evidence:
        own = runs(turn)
        enough = max(1, min(RUNS_QUOTED, len(own)))
        quoted = " ".join(line for line in given.splitlines() if len(runs(line) & own) >= enough)
        if not quoted or answer <= key_words(turn) and not answer <= key_words(quoted):
            return False
    return True


def outcomes(history: History, config: Path | None) -> Iterator[dict[str, int]]:
    """The real commands, in this process."""
    with tempfile.TemporaryDirectory() as home:
        state = State(home)
        state.configure(config.read_text() if config else "")
        for start, turns in history.sittings:
            session = state.session(at=start.replace(tzinfo=UTC).timestamp())
            for role, text in turns:
                session.message(role, text)
            session.reset()
        state.cli("run", "--all")
        state.cli("reindex")
        handoffs: dict[datetime, str] = {}
        for question in history.questions:
            options = ("--session-key", MAIN, "--at", question.at.isoformat())
            if question.at not in handoffs:
                handoffs[question.at] = state.json("handoff", *options)["text"]
            handoff, recall = handoffs[question.at], state.json("recall", *options, "--", question.text)
            reached, by_handoff = is_reached(f"{handoff}\n{recall['text']}", question), is_reached(handoff, question)
            yield {"questions": 1, "reached": reached, "by handoff": by_handoff, "tokens": recall["tokens"]}


@click.command(help="Measure how often the handoff and recall hold the evidence for the questions in DATA.")
@click.argument("data", type=FILE)
@click.option("--limit", type=click.IntRange(1), help="Only the first histories.")
@click.option("--config", type=FILE, help="A config.toml to use.")
def main(data: Path, limit: int | None, config: Path | None) -> None:
    try:
        samples = json.loads(lzma.decompress(data.read_bytes()) if data.suffix == ".xz" else data.read_bytes())[:limit]
        histories = [(of_locomo if "qa" in sample else of_longmemeval)(sample) for sample in samples]
    except (ValueError, LookupError, TypeError, AttributeError, lzma.LZMAError) as error:
        raise click.UsageError(f"cannot read {data} ({error!r}). Pass LoCoMo's or LongMemEval's JSON file.") from error
    total: Counter[str] = Counter()
    for history in histories:
        for outcome in outcomes(history, config) if history.questions else ():
            total.update(outcome)
    if not (count := total["questions"]):
        raise click.UsageError(f"{data} holds no question to ask. Pass LoCoMo's or LongMemEval's JSON file.")
    shares = f"reached {total['reached'] / count:.1%}, by the handoff alone {total['by handoff'] / count:.1%}"
    click.echo(f"{count} questions: {shares}; recall took {total['tokens'] / count:.0f} tokens on average")


if __name__ == "__main__":
    main()
