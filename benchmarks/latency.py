"""How long a message waits for recall, and a first turn for its handoff, with three years of daily talk.

    python -m benchmarks.latency [--days 1095] [--semantic]

The talk is that of the training lives, dealt out again and again with a third of its long words changed each time.
The messages are their questions and their remarks. Each time stands beside that of starting Python in the same run.
"""

import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from itertools import chain, count, islice
from pathlib import Path

import click

from benchmarks.speed import PROJECT, compile_source, daemon, python_start, usage
from tests.support.state import DAY, MAIN, State
from watcher import invocation
from watcher.delivery import wire

LIVES = Path(__file__).parent / "lives/training"
EXCHANGES_A_DAY = 30
_LONG_WORD = re.compile(r"\b[^\W\d_]{7,}\b")


def varied(text, number):
    suffix = "".join(chr(ord("a") + int(digit)) for digit in str(number)) if number else ""
    return _LONG_WORD.sub(lambda word: word[0] + suffix * (len(word[0]) % 3 == 0), text)


def lived_in(home, exchanges, days):
    state = State(home)
    talk = ((varied(said, number), varied(reply, number)) for number in count() for said, reply in exchanges)
    for day in range(days):
        session = state.session(key=None, at=time.time() - (days - day) * DAY)
        for said, reply in islice(talk, EXCHANGES_A_DAY):
            session.say(said, reply=reply)
        session.reset()
    state.session(at=time.time()).say("Good morning.")
    return state


def request(message):
    return {"version": wire.VERSION, "op": "recall", "sessionKey": MAIN, "text": message}


def by_daemon(state, message):
    return wire.call(state.home / "daemon.sock", request(message), 60)


def by_command(state, message):
    command = invocation.command("hook", state.path)
    return json.loads(
        subprocess.run(command, input=wire.line(request(message)), capture_output=True, check=True).stdout
    )


def measure(label, route, state, messages):
    times, answered = [], 0
    for message in messages:
        start = time.perf_counter()
        answered += bool(route(state, message)["text"])
        times.append(time.perf_counter() - start)
    if not answered:
        raise click.ClickException(f"{label}: no message got any recall, so the times mean nothing")
    median, slow = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
    figures = f"median {median * 1000:.0f} ms, p95 {slow * 1000:.0f} ms, {slow / python_start():.1f} x starting Python"
    print(f"recall {label}: {figures}; {answered} of {len(times)} messages got some", flush=True)


def measure_handoff(state, exchanges):
    """Each follows a reset whose talk no pass has read yet."""
    times = []
    for n, (said, reply) in enumerate(exchanges):
        state.session(at=time.time()).say(said, reply=reply).reset()
        line = wire.line({"version": 1, "agentId": "main", "sessionKey": MAIN, "sessionId": f"next-{n}"})
        start = time.perf_counter()
        done = subprocess.run(invocation.command("hook", state.path), input=line, capture_output=True, check=True)
        times.append(time.perf_counter() - start)
        if "\n## Upcoming" not in json.loads(done.stdout)["text"]:
            raise click.ClickException("the handoff has no items, so its time means nothing")
    median = statistics.median(times)
    print(f"a first turn's handoff: median {median * 1000:.0f} ms, {median / python_start():.0f} x starting Python")


def worker_of(process):
    listed = chain.from_iterable(
        path.read_text().split() for path in Path(f"/proc/{process.pid}/task").glob("*/children")
    )
    return next(pid for pid in listed if b"delivery.worker" in Path("/proc", pid, "cmdline").read_bytes())


def measure_all(state, messages):
    measure("with no daemon", by_command, state, messages[:40])
    with daemon(state) as process:
        start = time.perf_counter()
        by_daemon(state, messages[0])
        print(f"recall that starts the worker: {(time.perf_counter() - start) * 1000:.0f} ms")
        measure("through the daemon", by_daemon, state, messages)
        (own, _), (worker, cpu) = usage(process.pid), usage(worker_of(process))
        print(f"daemon: {own:.1f} MB; worker: {worker:.0f} MB, {cpu / len(messages) * 1000:.0f} ms of CPU a message")


@click.command(help=__doc__)
@click.option("--days", default=1095)
@click.option("--semantic", is_flag=True, help="With embeddings, which needs holdover[semantic].")
def main(days, semantic):
    compile_source(PROJECT)
    lives = [json.loads(path.read_bytes()) for path in sorted(LIVES.glob("*.json"))]
    said = (one for life in lives for session in life["sessions"] for one in session["talk"])
    exchanges = [(one["user"], one["reply"]) for one in said if one.get("user") and one.get("reply")]
    generator = random.Random(1)
    messages = generator.sample([question["q"] for life in lives for question in life.get("questions", ())], 150)
    messages += [message for message, _ in generator.sample(exchanges, 150)]
    generator.shuffle(messages)
    with tempfile.TemporaryDirectory() as folder:
        state = lived_in(folder, exchanges, days)
        state.configure('[flush]\nvia = "off"\n' + "[recall]\nsemantic = true\n" * semantic)
        state.cli("run", "--all")
        if semantic:
            state.cli("reindex")
        print(f"{days:,} days of {EXCHANGES_A_DAY} exchanges", flush=True)
        measure_all(state, messages)
        measure_handoff(state, generator.sample(exchanges, 7))


if __name__ == "__main__":
    main()
