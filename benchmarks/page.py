"""The page of `holdover view`, over a training life: how quick it is with years of talk, and its picture.

    python -m benchmarks.page speed
    python -m benchmarks.page pictures FOLDER

Both need Chromium and the `browser-tests` extra.
"""

import json
import resource
import statistics
import subprocess
import tempfile
from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

import click

from tests.support.browser import DESKTOP, PHONE, chromium
from tests.support.recalling import recalled
from tests.support.state import DAY, State
from watcher import clock

LIVES = Path(__file__).parent / "lives/training"
YEARS, LIVES_AT_ONCE = 3, 3
# From a key's press to the end of the layout that it causes.
FILTER = """(text) => {
    const filter = document.getElementById("filter"), start = performance.now();
    filter.value = text;
    filter.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    return performance.now() - start;
}"""


def write_life(state, life, shift=timedelta()):
    """Returns when it ends."""
    for sitting in life["sessions"]:
        start = datetime.fromisoformat(sitting["start"]).replace(tzinfo=ZoneInfo(life["zone"])) + shift
        session = state.session(at=start.timestamp())
        for exchange in sitting["talk"]:
            session.at += 60
            session.say(exchange["user"], reply=exchange["reply"])
        session.reset()
    return session.at


def write_years(state, days):
    lives = [json.loads(path.read_text()) for path in sorted(LIVES.glob("*.json"))]
    for number in range(days // 25 * LIVES_AT_ONCE):
        life = lives[number % len(lives)]
        start = datetime.now() - timedelta(days=26 + number // LIVES_AT_ONCE * 25)
        write_life(state, life, timedelta(days=(start - datetime.fromisoformat(life["sessions"][0]["start"])).days))


def cpu_seconds(state, *arguments):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    assert state.spawn(*arguments, stdout=subprocess.DEVNULL).wait() == 0
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


@click.group()
def main():
    pass


@main.command()
def speed():
    for days in (25, YEARS * 365):
        with tempfile.TemporaryDirectory() as folder, chromium() as browser:
            state = State(folder)
            write_years(state, days)
            state.cli("run", "--all")
            viewing, listing = cpu_seconds(state, "view"), cpu_seconds(state, "memory", "--all")
            page, path = browser.new_page(**PHONE), state.home / "memory.html"
            page.goto(path.as_uri())
            load = page.evaluate("performance.getEntriesByType('navigation')[0].loadEventEnd")
            first, *later = (page.evaluate(FILTER, text) for text in ("e", "th", "the", "flight", "a", "20", ""))
            click.echo(
                f"{days} days, {page.locator('.items li').count():,} items, {path.stat().st_size / 1e6:.1f} MB: "
                f"view takes {viewing:.1f} s of CPU, {viewing / listing:.2f} times `memory --all`; it opens in "
                f"{load:.0f} ms, and filters in {first:.0f} ms at first, then {statistics.median(later):.0f} ms"
            )


@main.command()
@click.argument("output", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--life", "name", default="nurse")
def pictures(output, name):
    life = json.loads((LIVES / f"{name}.json").read_text())
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        state = State(folder)
        state.configure_gateway(zone=life["zone"])
        now = write_life(state, life) + DAY * 0.7
        with patch.object(clock, "now", lambda: int(now * 1000)):
            state.cli("run", "--all")
            session = state.session(at=now)
            for question in life["questions"][-4:]:
                now = session.at = session.at + 120
                recalled(state, session, question["q"])
                session.say(question["q"], reply="")
            address = Path(state.json("view")["file"]).as_uri()
        for picture, device in {"desktop": DESKTOP, "phone": PHONE}.items():
            for scheme in ("light", "dark"):
                page = browser.new_page(**device, color_scheme=scheme, device_scale_factor=1.5)
                page.goto(address)
                page.screenshot(path=output / f"{picture}-{scheme}.png")
                page.screenshot(path=output / f"{picture}-{scheme}-whole.png", full_page=True)


if __name__ == "__main__":
    main()
