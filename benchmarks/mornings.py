"""What the agent is given each morning, over weeks of one person's talk.

    python -m benchmarks.mornings benchmarks/lives/held-out/*.json [--config config.toml] [--show]

docs/explanation/measurements.md describes the measures. benchmarks/lives/ shows the format: the questions and what is
outdated are regular expressions, and an exchange that is not worth knowing in two days is marked as passing.
"""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import click

from benchmarks.survival import FILE
from tests.support.state import MAIN, State

Record = dict[str, Any]
SHARES = {
    "questions": ("answered", "by handoff", "misled"),
    "lines": ("junk", "outdated"),
    "notes": ("junk notes",),
    "remarks": ("silent",),
}
REMARKS_ASKED = 2  # on each morning
SECONDS_APART = 200
LEAST_TRIPLES, REPEATED = 5, 0.8
DATE_SAID = re.compile(r"(?m)^- \w{3} \d+ \w{3}[^:—]{0,25}(?::\d\d[^:—]{0,25})?: ")


def store(state: State, sitting: Record, zone: ZoneInfo) -> None:
    start = datetime.fromisoformat(sitting["start"]).replace(tzinfo=zone)
    session = state.session(at=start.timestamp())
    for exchange in sitting["talk"]:
        session.at += SECONDS_APART
        session.message("user", exchange["user"])
        for name, arguments, output, failed in exchange.get("tools", ()):
            call = {"type": "toolCall", "id": f"call-{session.leaf}", "name": name, "arguments": arguments}
            session.entry("message", message={"role": "assistant", "content": [call], "stopReason": "toolUse"})
            session.message("toolResult", output, toolCallId=call["id"], toolName=name, isError=failed)
        session.message("assistant", exchange["reply"], stopReason="stop")
    if sitting["end"] == "daily":
        session.at = (start.replace(hour=7, minute=0) + timedelta(days=1)).timestamp()
    session.reset()


def matches(pattern: str | None, text: str) -> bool:
    return bool(pattern and re.search(pattern, text, re.IGNORECASE))


def bullets(text: str) -> list[str]:
    return [line for line in DATE_SAID.sub("- ", text).splitlines() if line.lstrip().startswith("- ")]


@cache
def triples(text: str) -> set[tuple[str, ...]]:
    letters = re.findall(r"\w", text.lower())
    return set(zip(letters, letters[1:], letters[2:], strict=False))


def is_junk(line: str, remarks: list[str]) -> bool:
    """Whether the shorter of the line and some passing remark is nearly all in the other."""
    pairs = (sorted((triples(line), triples(remark)), key=len) for remark in remarks)
    return any(len(short) >= LEAST_TRIPLES and len(short & long) >= REPEATED * len(short) for short, long in pairs)


def remarks_in(sittings: list[Record]) -> list[str]:
    return [exchange["user"] for sitting in sittings for exchange in sitting["talk"] if exchange.get("passing")]


def of_morning(state: State, life: Record, day: str, show: bool) -> Iterator[dict[str, int]]:
    options = ("--session-key", MAIN, "--at", f"{day}T07:30")
    handoff = state.json("handoff", *options)["text"]
    if show:
        click.echo(f"{handoff}\n")
    remarks = remarks_in([sitting for sitting in life["sessions"] if sitting["start"] < day])
    changes = [change for change in life["outdated"] if change["from"] <= day]
    for line in bullets(handoff.partition("\n## Last Messages")[0]):
        is_outdated = any(matches(change["old"], line) and not matches(change["new"], line) for change in changes)
        yield {"lines": 1, "junk": is_junk(line, remarks), "outdated": is_outdated}
    known = "\n".join(bullets(handoff))
    for question in (question for question in life["questions"] if question["morning"] == day):
        given = known + "\n" + DATE_SAID.sub("- ", state.json("recall", *options, "--", question["q"])["text"])
        answered, by_handoff = (all(matches(need, text) for need in question["need"]) for text in (given, known))
        misled = not answered and any(matches(stale, given) for stale in question.get("stale", ()))
        yield {"questions": 1, "answered": answered, "by handoff": by_handoff, "misled": misled}
    for remark in remarks_in([s for s in life["sessions"] if s["start"].startswith(day)])[:REMARKS_ASKED]:
        yield {"remarks": 1, "silent": not state.json("recall", *options, "--", remark)["text"]}


def live_through(life: Record, config: Path | None, show: bool) -> Counter[str]:
    total: Counter[str] = Counter()
    first, last = (date.fromisoformat(life["sessions"][end]["start"][:10]) for end in (0, -1))
    last = max(last + timedelta(days=1), *(date.fromisoformat(question["morning"]) for question in life["questions"]))
    with tempfile.TemporaryDirectory() as home:
        state = State(home)
        state.configure_gateway(life["zone"])
        state.configure(config.read_text() if config else "")
        for day in (first + timedelta(days=n) for n in range((last - first).days)):
            for sitting in (sitting for sitting in life["sessions"] if sitting["start"].startswith(str(day))):
                store(state, sitting, ZoneInfo(life["zone"]))
            state.cli("run", "--all")
            state.cli("reindex")
            for outcome in of_morning(state, life, str(day + timedelta(days=1)), show):
                total.update(outcome)
        for line in bullets(state.notes()):
            total.update({"notes": 1, "junk notes": is_junk(line, remarks_in(life["sessions"]))})
    return total


@click.command(help="Replay each life, and score the handoff and recall of every morning.")
@click.argument("lives", type=FILE, nargs=-1, required=True)
@click.option("--config", type=FILE, help="A config.toml to use.")
@click.option("--show", is_flag=True, help="Print every handoff too.")
def main(lives: list[Path], config: Path | None, show: bool) -> None:
    for path in lives:
        total = live_through(json.loads(path.read_bytes()), config, show)
        shares = (f"{part} {total[part] / max(total[whole], 1):.1%}" for whole in SHARES for part in SHARES[whole])
        click.echo(f"{path.stem}, {total['questions']} questions: {', '.join(shares)}")


if __name__ == "__main__":
    main()
