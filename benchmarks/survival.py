"""How many stated facts survive into the daily notes, and how large the notes are.

    python benchmarks/survival.py locomo10.json [--config config.toml]

The data is LoCoMo (Maharana et al., "Evaluating Very Long-Term Conversational Memory of LLM Agents", 2024;
github.com/snap-research/locomo, CC BY-NC 4.0), which you supply.
docs/explanation/measurements.md describes the measure.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import click

ADVERSARIAL = 5  # LoCoMo's category for questions that the talk does not answer
READABLE = 0.75  # the share of a line's word pairs that must really have been said
IGNORED = re.compile(r"a|an|the|of|to|in|on|at|and|or|for|with|by|from|her|his|their|my|is|was|are|it|its|that")


class Sitting(NamedTuple):
    start: datetime
    turns: list[dict[str, str]]


class Tally(NamedTuple):
    facts: int
    survived: int
    said: int  # characters
    noted: int


def tokens(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def key_words(text: str) -> set[str]:
    return {token.removesuffix("s") for token in tokens(text) if not IGNORED.fullmatch(token)}


def sittings_of(conversation: dict[str, Any]) -> list[Sitting]:
    return [
        Sitting(datetime.strptime(conversation[f"{name}_date_time"], "%I:%M %p on %d %B, %Y"), turns)
        for name, turns in conversation.items()
        if re.fullmatch(r"session_\d+", name)
    ]


def facts_of(user: str, sittings: list[Sitting], questions: list[dict[str, Any]]) -> Iterator[tuple[str, set[str]]]:
    """The day and the answer's words, for each question that one turn by the user answers word for word."""
    spoken = {
        turn["dia_id"]: (f"{sitting.start:%Y-%m-%d}", key_words(turn["text"]))
        for sitting in sittings
        for turn in sitting.turns
        if turn["speaker"] == user
    }
    for question in questions:
        evidence = question["evidence"]
        if question["category"] != ADVERSARIAL and len(evidence) == 1 and evidence[0] in spoken:
            day, words = spoken[evidence[0]]
            if (answer := key_words(str(question["answer"]))) and answer <= words:
                yield day, answer


def write_archive(folder: Path, user: str, sitting: Sitting) -> str:
    session = str(uuid.uuid4())
    entries: list[dict[str, Any]] = [
        {"type": "session", "version": 3, "id": session, "timestamp": f"{sitting.start.isoformat()}.000Z"}
    ]
    for number, turn in enumerate(sitting.turns):
        role = "user" if turn["speaker"] == user else "assistant"
        entries.append(
            {
                "type": "message",
                "id": f"{number:08x}",
                "parentId": f"{number - 1:08x}" if number else None,
                "timestamp": f"{(sitting.start + timedelta(seconds=number)).isoformat()}.000Z",
                "message": {"role": role, "content": [{"type": "text", "text": turn["text"]}]},
            }
        )
    name = f"{session}.jsonl.reset.{sitting.start + timedelta(hours=1):%Y-%m-%dT%H-%M-%S}.000Z"
    (folder / name).write_text("".join(f"{json.dumps(entry)}\n" for entry in entries))
    return session


def write_state(state: Path, user: str, sittings: list[Sitting], config: Path | None) -> None:
    """An OpenClaw state folder with one conversation, reset after each sitting."""
    sessions = state / "agents/main/sessions"
    for folder in (sessions, state / "workspace"):
        folder.mkdir(parents=True)
    defaults = {"userTimezone": "UTC", "workspace": str(state / "workspace")}
    (state / "openclaw.json").write_text(json.dumps({"agents": {"defaults": defaults}}))
    family = [*(write_archive(sessions, user, sitting) for sitting in sittings), str(uuid.uuid4())]
    entry = {"sessionId": family[-1], "chatType": "direct", "usageFamilySessionIds": family, "updatedAt": 1}
    (sessions / "sessions.json").write_text(json.dumps({"agent:main:main": entry}))
    if config:
        (state / "holdover").mkdir(mode=0o700)
        shutil.copyfile(config, state / "holdover/config.toml")


def noted_lines(command: str, user: str, sittings: list[Sitting], config: Path | None) -> list[tuple[str, str]]:
    """Run the real command, and return each day's lines without headings and comments."""
    with tempfile.TemporaryDirectory() as scratch:
        state = Path(scratch, ".openclaw")
        write_state(state, user, sittings, config)
        run = subprocess.run([command, "run", "--all", "--state-dir", state], capture_output=True, text=True)
        if run.returncode:
            raise click.ClickException(f"{command} exited with {run.returncode}:\n{run.stderr or run.stdout}")
        return [
            (path.name[:10], line)
            for path in (state / "workspace/memory").glob("*.md")
            for line in path.read_text(encoding="utf-8").splitlines()
            if line and not line.startswith(("#", "<!--"))
        ]


def tally(sittings: list[Sitting], facts: list[tuple[str, set[str]]], lines: list[tuple[str, str]]) -> Tally:
    texts = [turn["text"] for sitting in sittings for turn in sitting.turns]
    said = {pair for text in texts for pair in pairwise(tokens(text))}
    readable: dict[str, list[set[str]]] = {}
    for day, line in lines:
        pairs = set(pairwise(tokens(line)))
        if len(pairs & said) >= READABLE * len(pairs):
            readable.setdefault(day, []).append(key_words(line))
    survived = sum(any(answer <= line for line in readable.get(day, ())) for day, answer in facts)
    return Tally(len(facts), survived, sum(map(len, texts)), sum(len(line) + 1 for _, line in lines))


def load(data: Path) -> list[tuple[str, list[Sitting], list[tuple[str, set[str]]]]]:
    """Each conversation twice, with either speaker as the user."""
    cases = []
    try:
        for sample in json.loads(data.read_bytes()):
            conversation = sample["conversation"]
            sittings = sittings_of(conversation)
            for user in (conversation["speaker_a"], conversation["speaker_b"]):
                cases.append((user, sittings, list(facts_of(user, sittings, sample["qa"]))))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise click.UsageError(f"{data} is not in LoCoMo's format ({error!r}). Pass its locomo10.json.") from error
    if not any(facts for _, _, facts in cases):
        raise click.UsageError(f"{data} holds no fact to look for. Pass LoCoMo's locomo10.json.")
    return cases


FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(help="Measure how many of the facts in LoCoMo's DATA file survive into holdover's daily notes.")
@click.argument("data", type=FILE)
@click.option("--config", type=FILE, help="A holdover config.toml to run with, such as one that names a model.")
@click.option("--command", default="holdover", help="The holdover command to measure.")
def main(data: Path, config: Path | None, command: str) -> None:
    found = shutil.which(command, path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))
    if not found:
        raise click.UsageError(f"cannot find {command}. Install holdover, or give its path with --command.")
    tallies = [tally(talk, facts, noted_lines(found, user, talk, config)) for user, talk, facts in load(data)]
    total = Tally(*map(sum, zip(*tallies, strict=True)))
    click.echo(
        f"{total.survived} of {total.facts} facts survive ({total.survived / total.facts:.1%}) "
        f"at {total.noted / total.said:.1%} of the size"
    )


if __name__ == "__main__":
    main()
