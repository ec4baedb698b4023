"""Read the labelled talk."""

import json
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from processors.digest.extractive.exchange import exchanges
from processors.turns import Turn

LIVES = Path(__file__).parent.with_name("lives") / "training"
SINGLES = LIVES.with_name("exchanges")  # they are trained on, and never scored


def read_lives(folder):
    return {path.stem: json.loads(path.read_text("utf-8")) for path in sorted(folder.glob("*.json"))}


def sessions_of(life):
    """Each session's turns. A turn's id starts with its exchange's place in the life."""
    zone, place = ZoneInfo(life["zone"]), 0
    for session in life["sessions"]:
        at, turns = int(datetime.fromisoformat(session["start"]).replace(tzinfo=zone).timestamp() * 1000), []
        for exchange in session["talk"]:
            at, place = at + 240_000, place + 1
            turns.append(Turn(f"{place}:u", "user", at, exchange["user"].removeprefix("[Audio]\nTranscript:\n")))
            for n, (tool, arguments, _, failed) in enumerate(exchange.get("tools", [])):
                path = arguments.get("path", "")
                turns.append(Turn(f"{place}:{n}", "tool", at + 1 + n, "", tool=tool, path=path, failed=failed))
            turns.append(Turn(f"{place}:a", "assistant", at + 10_000, exchange["reply"]))
        yield turns


def labels_of(life):
    return {str(n): label for n, label in enumerate((e for s in life["sessions"] for e in s["talk"]), 1)}


def paragraphs_of(*paths):
    """By name, each writer's lines as fields."""
    for path in sorted(paths):
        for writer, paragraph in enumerate(path.read_text("utf-8").split("\n\n")[1:]):
            yield f"{path.stem} {writer}", [line.split(" | ") for line in paragraph.splitlines()]


def exchanges_of(said):
    return exchanges([Turn(str(n), ("user", "assistant")[n % 2], n, text) for n, text in enumerate(said)])
