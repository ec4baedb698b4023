"""Kill or fail each command at seeded points. After the next run, nothing is lost, doubled or changed."""

import errno
import random
import re
import resource
import shutil
import signal
import subprocess
import time

import pytest

from tests.support import faults
from tests.support.crash_cases import CASES, FACTS, THEIRS, Case, populate
from tests.support.facts import code, numbered
from tests.support.state import State, noon


class Bench:
    """One prepared state folder, put back before each trial."""

    def __init__(self, folder, case):
        self.state, self.case, self.saved = State(folder / "live"), case, folder / "saved"
        self.command = [word.format(state=self.state.path) for word in case.command]
        populate(self.state)
        self.originals = self.gateway_files()
        for step in case.before:
            step(self.state) if callable(step) else self.state.cli(*step)
        shutil.copytree(self.state.path, self.saved)
        self.state.cli(*self.command)  # so that the forks find every module imported
        self.put_back()
        self.steps = faults.steps_of(self.state, self.command)

    def put_back(self):
        shutil.rmtree(self.state.path)
        shutil.copytree(self.saved, self.state.path)

    def gateway_files(self):
        paths = [*self.state.sessions().iterdir(), self.state.path / "openclaw.json"]
        return {path.name: path.read_bytes() for path in paths}

    def trial(self, step, fault):
        self.put_back()
        outcome = faults.run_with_fault(self.state, self.command, step, fault)
        self.state.cli("run", "--all")
        assert all(self.count(n) == 1 or (n in self.case.removes and not self.count(n)) for n in FACTS), step
        self.state.cli(*self.command)
        if self.case.check:
            self.case.check(self.state)
        self.check(step)
        return outcome

    def count(self, number):
        return self.state.notes().count(code(number))

    def check(self, step):
        assert [self.count(n) for n in FACTS] == [n not in self.case.removes for n in FACTS], step
        ours = rb"\s*<!-- holdover (\w+) .*?<!-- /holdover \1 -->\r\n"
        assert re.sub(ours, b"", self.state.daily(noon(3)).read_bytes(), flags=re.S) == THEIRS, step
        assert self.gateway_files() == self.originals, step
        assert [path.name for path in self.state.memory.iterdir() if path.suffix != ".md"] == [], step
        if self.case.command[0] == "forget":
            assert not any(code(n).encode() in self.state.our_bytes() for n in self.case.removes), step


def sample(bench, count, seed):
    """File steps are few and matter most, so they get half of the trials."""
    chosen, generator = [], random.Random(seed)
    for kind in ("file", "database"):
        steps = [step for step, its_kind in enumerate(bench.steps) if its_kind == kind]
        chosen += generator.sample(steps, min(len(steps), count // 2))
    return chosen


@pytest.mark.parametrize("trials", [8, pytest.param(60, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", CASES)
def test_sigkill_at_random_points(tmp_path, name, trials):
    bench = Bench(tmp_path, CASES[name])
    outcomes = [bench.trial(step, faults.kill) for step in sample(bench, trials, seed=name)]
    print(f"{name}: {outcomes.count(faults.KILLED)} kills")
    assert outcomes.count(faults.KILLED) >= len(outcomes) / 2 > 0  # a run may take fewer steps than the first


@pytest.mark.parametrize("trials", [4, pytest.param(10_000, marks=pytest.mark.soak)])
@pytest.mark.parametrize("cause", ["ENOSPC", "EROFS", "EACCES"])
@pytest.mark.parametrize("name", CASES)
def test_a_failure_at_each_step_is_reported_and_mended(tmp_path, name, cause, trials):
    bench = Bench(tmp_path, CASES[name])
    steps = [s for s in sample(bench, trials, seed=name + cause) if cause == "ENOSPC" or bench.steps[s] == "file"]
    fault = faults.fail_with(getattr(errno, cause))
    outcomes = {step: bench.trial(step, fault) for step in steps}
    # Some steps may fail harmlessly, such as making a folder that is there, and a small sample can hold only those.
    for step in sample(bench, 20, seed=name):
        if not any(outcomes.values()) and bench.steps[step] == "file":
            outcomes[step] = bench.trial(step, fault)
    print(f"{name}: {len(outcomes)} failures")
    assert {step: outcome for step, outcome in outcomes.items() if outcome not in (0, 1, 2)} == {}
    assert any(outcomes.values())


def test_no_kill_leaves_a_draft_of_a_daily_file_that_was_emptied_and_removed(tmp_path):
    bench = Bench(tmp_path, Case(("undo", "3"), removes=frozenset({6, 7, 8}), check=None))
    assert not bench.state.daily(noon(2)).exists()
    outcomes = [bench.trial(step, faults.kill) for step in range(len(bench.steps))]
    assert faults.KILLED in outcomes


def test_a_real_process_killed_at_random_times_loses_nothing(state):
    for number in range(150):
        state.session(at=noon(2) + number * 60).say(numbered(number)).reset()
    generator, kills = random.Random(7), 0
    while kills < 8:
        size = len(state.notes())
        with state.spawn("run", stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and len(state.notes()) == size:
                time.sleep(0.001)
            time.sleep(generator.uniform(0, 0.01))
            process.kill()
        if process.returncode != -signal.SIGKILL:
            break
        kills += 1
    state.cli("run")
    assert kills
    assert [state.notes().count(code(number)) for number in range(150)] == [1] * 150


def test_a_write_that_the_disk_cuts_short_leaves_no_half_block(state):
    limit, theirs = 2**20, b"x" * (2**20 - 40) + b"\n"
    state.memory.mkdir()
    state.daily().write_bytes(theirs)
    state.session().say(numbered(1)).reset()
    options = {
        "stderr": subprocess.PIPE,
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    }
    process = state.spawn("run", **options)
    assert b"no room left" in process.communicate()[1]
    assert (process.returncode, state.daily().read_bytes()) == (1, theirs)
    state.cli("run")
    assert state.notes().count(code(1)) == 1
