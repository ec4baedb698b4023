"""Speed and memory, each beside a baseline that is taken in the same run.

    python -m benchmarks.speed [--sample TRANSCRIPT.jsonl] [--talk longmemeval_s.json] [NAME...]

You supply the sample of a real coding session and the talk; the page of measurements names those behind its figures.
What needs one that is not given is left out. Needs jq, git with this project's history, pip's access to packages,
Linux and about 3 GB of temporary space.
"""

import compileall
import json
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks import corpus
from benchmarks.survival import FILE
from tests.support.state import DAY, MAIN, State, eventually
from watcher import invocation

PROJECT, RELEASE = Path(__file__).parent.parent, "2238946"
QUERIES = ("dentist", "What degree did I graduate with?", "where did we go hiking last summer")
JQ_TEXT = '.message.content? | if type == "array" then .[].text? // empty else . // empty end'
# Counts the transcripts that a command opens, and the bytes that it reads from them.
COUNTING = """import atexit, os, sys
opened, sizes, pread = [], [], os.pread
os.pread = lambda *arguments: sizes.append(len(data := pread(*arguments))) or data
sys.addaudithook(lambda event, given: event == "open" and "/main/sessions/" in str(given[0]) and opened.append(1))
atexit.register(lambda: print(len(opened), sum(sizes), file=sys.stderr))
from watcher.cli import main
main()"""
REQUEST = json.dumps({"version": 1, "agentId": "main", "sessionKey": MAIN, "sessionId": "live"}).encode() + b"\n"
PEAK = "import os, sys\npid = os.spawnvp(os.P_NOWAIT, sys.argv[1], sys.argv[1:])\n_, status, use = os.wait4(pid, 0)\n"
PEAK += "print(use.ru_maxrss, file=sys.stderr)\nsys.exit(status != 0)"


class Cost(NamedTuple):
    seconds: float
    cpu: float  # seconds, on all cores together
    peak: float  # megabytes, of the largest process


def cost_of(command, python=None):
    """A small parent starts it, because a child inherits its parent's peak. `python` has another release installed."""
    command = [python or command[0], *command[1:]]
    start, before = time.perf_counter(), os.times()
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    result = subprocess.run([sys.executable, "-S", "-c", PEAK, *command], check=True, **options)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return Cost(time.perf_counter() - start, cpu, int(result.stderr.split()[-1]) / 1024)


def release_in(home):
    """Its Python. It gets none of today's dependencies, since its stemmer would use a faster one unasked."""
    archive, python = home / "release.tar.gz", home / "release/bin/python"
    command = ["git", "archive", "--prefix", "holdover/", "--output", archive, RELEASE]
    if subprocess.run(command, cwd=PROJECT).returncode:
        raise click.ClickException(f"cannot read release {RELEASE}. Run this in a clone with its whole history.")
    venv.create(home / "release", with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", archive], check=True)
    return python


def compile_source(folder):
    """As an install does."""
    for package in ("watcher", "processors"):
        compileall.compile_dir(folder / package, quiet=1)


def timed(command, stdin=b""):
    start = time.perf_counter()
    subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def median_of(runs, measure):
    return statistics.median(measure() for _ in range(runs))


def python_start():
    return median_of(9, lambda: timed([sys.executable, "-c", "pass"]))


def first_run(state, python=None):
    shutil.rmtree(state.home, ignore_errors=True)
    shutil.rmtree(state.memory, ignore_errors=True)
    return cost_of(invocation.command("run", state.path, "--all"), python)


def against_jq(label, state, runs):
    files = [str(path) for path in state.sessions().glob("*.jsonl*")]
    rounds = [(cost_of(["jq", "-r", JQ_TEXT, *files]), first_run(state)) for _ in range(runs)]
    jq, ours = (Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True))
    print(
        f"{label}: {ours.seconds:.1f} s, {ours.seconds / jq.seconds:.2f} x jq; "
        f"{ours.cpu:.1f} s of CPU, {ours.cpu / jq.cpu:.2f} x jq; {ours.peak:.0f} MB"
    )


def counted(state, *arguments):
    command = [sys.executable, "-c", COUNTING, *arguments, "--state-dir", str(state.path)]
    return map(int, subprocess.run(command, capture_output=True, check=True).stderr.split()[-2:])


def show(label, seconds):
    print(f"{label}: {seconds * 1000:.1f} ms, {seconds / python_start():.2f} x starting Python")


@contextmanager
def daemon(state):
    with state.spawn("watch", stderr=subprocess.DEVNULL) as process:
        try:
            eventually((state.home / "daemon.sock").exists)
            time.sleep(3)
            yield process
        finally:
            process.terminate()


def ask(state):
    start = time.perf_counter()
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(state.home / "daemon.sock"))
        client.sendall(REQUEST)
        assert json.loads(client.makefile().readline())["text"]
    return time.perf_counter() - start


def reset_to_notes(state, generator):
    fact = corpus.invented_fact(generator)
    session = state.session(key=None, at=time.time() - 10).say(fact)
    start = time.perf_counter()
    session.reset()
    while fact not in state.notes():
        time.sleep(0.01)
    return time.perf_counter() - start


def usage(pid):
    """Resident megabytes, and CPU seconds with those of its finished children."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20, sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def history(home, talk):
    state, figures = corpus.long_history(home, talk), []
    for python in (release_in(home), None):
        cpu = first_run(state, python).cpu + cost_of(invocation.command("reindex", state.path), python).cpu
        size = sum(path.stat().st_size for path in state.home.rglob("*")) / 1e6
        searches = [cost_of(invocation.command("search", state.path, query), python).cpu for query in QUERIES * 3]
        figures.append((cpu, size, statistics.median(searches)))
    (old_cpu, old_size, old_search), (cpu, size, search) = figures
    print(f"run --all and reindex over the talk: {cpu:.1f} s of CPU, {cpu / old_cpu:.2f} x release {RELEASE}")
    print(f"our folder there: {size:.0f} MB, {size / old_size:.2f} x release {RELEASE}")
    print(f"a search there: {search:.2f} s of CPU, {search / old_search:.2f} x release {RELEASE}")


def unspaced(home):
    """Random characters repeat few pairs, which is the worst case. The search has to build its index first."""
    generator, characters = random.Random(3), [chr(0x4E00 + number) for number in range(5000)]
    for count in (1, 2000):
        state = State(home / str(count))
        session = state.session(at=time.time() - 30 * DAY)
        for _ in range(count):
            session.message("user", "".join(generator.choices(characters, k=2_000_000 // count)))
        session.reset()
        peak = cost_of(invocation.command("search", state.path, characters[0])).peak
        print(f"a search over two million Chinese characters, {2_000_000 // count:,} to a message: {peak:.0f} MB")


def bulk(home, sample):
    against_jq("first run, 200 MB", corpus.archives(home, corpus.Sample(sample), 200), runs=3)


def more_talk(home, sample):
    state = corpus.archives(home, corpus.Sample(sample, longest_output=1000), 200)
    against_jq("first run, 200 MB with the tools' output cut short", state, runs=3)


def tenfold(home, sample):
    against_jq("first run, 2,000 MB", corpus.archives(home, corpus.Sample(sample), 2000), runs=1)


def one_file(home, sample):
    against_jq("first run, one 450 MB file", corpus.one_live_file(home, corpus.Sample(sample), 450)[0], runs=1)


def tiny_archives(home):
    state = corpus.short_episodes(home, 10_000, 1, 3000)
    old, ours = first_run(state, release_in(home)), first_run(state)
    print(
        f"first run, 10,000 short archives: {ours.seconds:.1f} s, {ours.seconds / old.seconds:.2f} x release "
        f"{RELEASE}; {ours.cpu:.1f} s of CPU, {ours.cpu / old.cpu:.2f} x"
    )
    seconds = median_of(5, lambda: timed(invocation.command("run", state.path)))
    show(f"nothing new, 10,000 archives ({next(counted(state, 'run'))} transcripts opened)", seconds)


def one_day(home):
    """Work that is linear in the number of a day's archives takes four times as long for four times as many."""
    few, many = (first_run(corpus.short_episodes(home / str(count), count, 1, 1)).cpu for count in (2500, 10_000))
    print(f"10,000 short archives of one day: {many:.1f} s of CPU, {many / few:.1f} x 2,500 of them")


def added_turn(home, sample):
    state, session = corpus.one_live_file(home, corpus.Sample(sample), 100)
    first_run(state)
    size, session.at = session.path.stat().st_size, time.time() - 10
    session.say("My dog is called Biscotti.")
    _, read = counted(state, "run")
    print(f"{session.path.stat().st_size - size} bytes added to 100 MB: {read:,} bytes of it read")


def hook(home):
    state = corpus.short_episodes(home, 365, 30, DAY)
    first_run(state)
    command = invocation.command("hook", state.path)

    def thawed():
        shutil.rmtree(state.home / "handoffs")
        return timed(command, REQUEST)

    show("hook building on the spot, 365 episodes of 30 facts", median_of(9, thawed))
    show("hook with no daemon, frozen", median_of(9, lambda: timed(command, REQUEST)))
    show("--help", median_of(9, lambda: timed([sys.executable, "-m", "watcher", "--help"])))
    with daemon(state):
        show("hook through the socket, frozen, p99", statistics.quantiles([ask(state) for _ in range(1000)], n=100)[-1])


def watch(home, resets=1000, idle_seconds=120):
    state, generator = State(home), random.Random(2)
    state.session(at=time.time())
    with daemon(state) as process:
        show("reset to notes on disk", median_of(15, lambda: reset_to_notes(state, generator)))
        time.sleep(2)
        before, cpu = usage(process.pid)
        time.sleep(idle_seconds)
        print(f"idle daemon: {before:.1f} MB, {(usage(process.pid)[1] - cpu) / idle_seconds:.3%} of a core")
        for _ in range(resets):
            reset_to_notes(state, generator)
        print(f"daemon after {resets:,} resets: {usage(process.pid)[0]:.1f} MB")


BY_INPUT = {
    "talk": (history,),
    "sample": (bulk, more_talk, tenfold, one_file, added_turn),
    None: (tiny_archives, one_day, unspaced, hook, watch),
}
BENCHMARKS = {run.__name__: (run, needs) for needs, runs in BY_INPUT.items() for run in runs}


@click.command(help="Measure speed and memory, each beside a baseline. With no name, all that the given files allow.")
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--sample", type=FILE, help="The transcript of a real coding session.")
@click.option("--talk", type=FILE, help="LongMemEval's JSON file, or a part of it.")
def main(names, **given):
    compile_source(PROJECT)
    for name in names or BENCHMARKS:
        run, needs = BENCHMARKS[name]
        if needs and not given[needs]:
            if names:
                raise click.UsageError(f"{name} needs --{needs}.")
            print(f"{name}: left out, since it needs --{needs}")
            continue
        with tempfile.TemporaryDirectory() as folder:
            run(Path(folder), *([given[needs]] if needs else []))
        sys.stdout.flush()


if __name__ == "__main__":
    main()
