"""Speed and memory, each beside a baseline that is taken in the same run.

    python -m benchmarks.speed TRANSCRIPT.jsonl [NAME...]

The transcript is a sample of a real session; `docs/explanation/measurements.md` names the one behind its figures.
Needs jq, Linux and about 3 GB of temporary space.
"""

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
from contextlib import contextmanager
from pathlib import Path

from benchmarks import corpus
from tests.support.state import DAY, MAIN, State, eventually
from watcher import invocation

JQ_TEXT = '.message.content? | if type == "array" then .[].text? // empty else . // empty end'
BARE_LOOP = "import sys, orjson\nfor name in sys.argv[1:]:\n for line in open(name, 'rb'): orjson.loads(line)"
# Counts the transcripts that a command opens, and the bytes that it reads from them.
COUNTING = """import atexit, os, sys
opened, sizes, pread = [], [], os.pread
os.pread = lambda *arguments: sizes.append(len(data := pread(*arguments))) or data
sys.addaudithook(lambda event, arguments: event == "open" and "/sessions/" in str(arguments[0]) and opened.append(1))
atexit.register(lambda: print(len(opened), sum(sizes), file=sys.stderr))
from watcher.cli import main
main()"""
REQUEST = json.dumps({"version": 1, "agentId": "main", "sessionKey": MAIN, "sessionId": "live"}).encode() + b"\n"
PEAK = "import os, sys\npid = os.spawnvp(os.P_NOWAIT, sys.argv[1], sys.argv[1:])\n_, status, use = os.wait4(pid, 0)\n"
PEAK += "print(use.ru_maxrss, file=sys.stderr)\nsys.exit(status != 0)"


def timed(command, stdin=b""):
    start = time.perf_counter()
    subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def median_of(runs, measure):
    return statistics.median(measure() for _ in range(runs))


def python_start():
    return median_of(9, lambda: timed([sys.executable, "-c", "pass"]))


def first_run(state):
    """Seconds and peak megabytes. A small parent starts it, because a child inherits its parent's peak."""
    shutil.rmtree(state.home, ignore_errors=True)
    shutil.rmtree(state.memory, ignore_errors=True)
    command = [sys.executable, "-S", "-c", PEAK, *invocation.command("run", state.path, "--all")]
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - start, int(result.stderr.split()[-1]) / 1024


def against_jq(label, state, runs):
    files = [str(path) for path in state.sessions().glob("*.jsonl*")]
    rounds = [
        (timed([sys.executable, "-c", BARE_LOOP, *files]), timed(["jq", "-r", JQ_TEXT, *files]), *first_run(state))
        for _ in range(runs)
    ]
    bare, jq, ours, peak = map(statistics.median, zip(*rounds, strict=True))
    print(f"{label}: {ours:.2f} s, {ours / jq:.2f} x jq (jq is {jq / bare:.1f} x a bare orjson loop), {peak:.0f} MB")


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


def bulk(home, sample):
    against_jq("first run, 200 MB", corpus.archives(home, sample, 200), runs=3)


def tenfold(home, sample):
    against_jq("first run, 2,000 MB", corpus.archives(home, sample, 2000), runs=1)


def one_file(home, sample):
    against_jq("first run, one 450 MB file", corpus.one_live_file(home, sample, 450)[0], runs=1)


def nothing_new(home, sample):
    state = corpus.short_episodes(home, 10_000, 1, 3000)
    print(f"first run, 10,000 short archives: {first_run(state)[0]:.1f} s")
    seconds = median_of(5, lambda: timed(invocation.command("run", state.path)))
    show(f"nothing new, 10,000 archives ({next(counted(state, 'run'))} transcripts opened)", seconds)


def one_day(home, sample):
    """Work that is linear in the number of a day's archives takes four times as long for four times as many."""
    seconds = []
    for count in (1000, 4000):
        (home / str(count)).mkdir()
        state = corpus.short_episodes(home / str(count), count, 1, 1)
        before = os.times()
        first_run(state)
        seconds.append(sum(os.times()[2:4]) - sum(before[2:4]))
    print(f"4,000 short archives of one day: {seconds[1]:.1f} s of CPU, {seconds[1] / seconds[0]:.1f} x 1,000 of them")


def added_turn(home, sample):
    state, session = corpus.one_live_file(home, sample, 100)
    first_run(state)
    size, session.at = session.path.stat().st_size, time.time() - 10
    session.say("My dog is called Biscotti.")
    _, read = counted(state, "run")
    print(f"{session.path.stat().st_size - size} bytes added to 100 MB: {read:,} bytes of it read")


def hook(home, sample):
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


def watch(home, sample, resets=1000, idle_seconds=120):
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


BENCHMARKS = {run.__name__: run for run in (bulk, tenfold, one_file, nothing_new, one_day, added_turn, hook, watch)}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not BENCHMARKS.keys() >= set(sys.argv[2:]):
        sys.exit(f"{__doc__}\nNames: {', '.join(BENCHMARKS)}")
    for name in sys.argv[2:] or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            BENCHMARKS[name](Path(folder), corpus.Sample(Path(sys.argv[1])))
        sys.stdout.flush()
