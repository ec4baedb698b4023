"""Transcripts to measure on: copies of a sample, made distinct, a long history, or invented talk."""

import json
import lzma
import random
import re
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

from tests.support.state import DAY, MAIN, State

_WORD = re.compile(r"\b[a-z]{7,}\b")
_TIME = re.compile(r'"timestamp": ?(?:"([^"]+Z)"|(\d{13}))')
_NOUNS = [
    "garden",
    "invoice",
    "server",
    "kitchen",
    "bicycle",
    "contract",
    "printer",
    "concert",
    "laptop",
    "balcony",
    "mortgage",
    "passport",
]
_PEOPLE = [
    "sister",
    "landlord",
    "dentist",
    "neighbour",
    "colleague",
    "plumber",
    "cousin",
    "accountant",
    "teacher",
    "manager",
]


class Sample:
    """A real transcript. Each copy has its own id, days and a third of its long words, so nothing is a repeat."""

    def __init__(self, path: Path, longest_output: int | None = None):
        self.header, *self.lines = path.read_text().splitlines(keepends=True)
        if longest_output:
            self.lines = [_with_short_output(line, longest_output) for line in self.lines]
        self.size = len("".join([self.header, *self.lines]).encode())
        self.start = datetime.fromisoformat(json.loads(self.header)["timestamp"]).timestamp()

    def copy(self, number: int, start: float) -> str:
        suffix = "".join(chr(ord("a") + int(digit)) for digit in str(number))
        shift = start - self.start

        def moved(match):
            if match[2]:
                return f'"timestamp":{int(match[2]) + int(shift * 1000)}'
            return f'"timestamp":"{iso(datetime.fromisoformat(match[1]).timestamp() + shift)}"'

        return "".join(_TIME.sub(moved, _varied(line, suffix)) for line in self.lines)


def _varied(line: str, suffix: str) -> str:
    entry = json.loads(line)
    message = entry.get("message", {})
    if message.get("role") not in ("user", "assistant") or not isinstance(message.get("content"), list):
        return line
    for block in message["content"]:
        if "text" in block:
            block["text"] = _WORD.sub(lambda word: word[0] + suffix * (len(word[0]) % 3 == 0), block["text"])
    return json.dumps(entry, separators=(",", ":"), ensure_ascii=False) + "\n"


def _with_short_output(line: str, longest: int) -> str:
    entry = json.loads(line)
    if entry.get("message", {}).get("role") != "toolResult":
        return line
    for block in entry["message"]["content"]:
        if "text" in block:
            block["text"] = block["text"][:longest]
    return json.dumps(entry, separators=(",", ":"), ensure_ascii=False) + "\n"


def iso(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def header(session_id: str, at: float) -> str:
    return json.dumps({"type": "session", "version": 3, "id": session_id, "timestamp": iso(at)}) + "\n"


def archives(home: Path, sample: Sample, megabytes: int) -> State:
    """One archive a day, ending last week."""
    state, count = State(home), round(megabytes * 1e6 / sample.size)
    for number in range(count):
        session_id, start = str(uuid.uuid4()), time.time() - (count - number + 7) * DAY
        name = f"{session_id}.jsonl.reset.{iso(start + DAY / 2).replace(':', '-')}"
        (state.sessions() / name).write_text(header(session_id, start) + sample.copy(number, start))
    state.session(at=time.time())
    return state


def one_live_file(home: Path, sample: Sample, megabytes: int):
    state, count = State(home), round(megabytes * 1e6 / sample.size)
    session = state.session(at=time.time() - (count + 2) * DAY)
    with session.path.open("a") as file:
        for number in range(count):
            file.write(sample.copy(number, session.at + (number + 1) * DAY))
    return state, session


def long_history(home: Path, data: Path) -> State:
    """Every sitting of LongMemEval's histories as one person's archives, four a day, ending last week."""
    samples = json.loads(lzma.decompress(data.read_bytes()) if data.suffix == ".xz" else data.read_bytes())
    state, sittings = State(home), [turns for sample in samples for turns in sample["haystack_sessions"] if turns]
    for number, turns in enumerate(sittings):
        session = state.session(key=None, at=time.time() - ((len(sittings) - number) / 4 + 7) * DAY)
        for turn in turns:
            session.message(turn["role"], turn["content"])
        session.reset()
    state.session(at=time.time())
    return state


def invented_fact(generator: random.Random) -> str:
    person, thing, other = generator.choice(_PEOPLE), *generator.sample(_NOUNS, 2)
    name = "".join(generator.choice("bdgklmnprstv") + generator.choice("aeiou") for _ in range(3)).title()
    forms = [
        f"My {person} {name} paid {generator.randrange(20, 9000)} euros for the {thing}.",
        f"We decided to get the {thing} from {name} before the {other}.",
        f"I prefer the {name} {thing} because it suits the {other}.",
    ]
    return generator.choice(forms)


def short_episodes(home: Path, count: int, facts_each: int, seconds_apart: float) -> State:
    state, generator = State(home), random.Random(1)
    for number in range(count):
        session = state.session(key=None, at=time.time() - (count - number) * seconds_apart - 3600)
        session.say(*(invented_fact(generator) for _ in range(facts_each))).reset()
    state.session(MAIN, at=time.time(), session_id="live")
    return state
