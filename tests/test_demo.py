import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rig.captures import CAPTURES
from tests.rig.install import RELEASES, RigError, faketime_library
from tests.rig.openclaw import faked_clock


def demo(*arguments, **env):
    command = [sys.executable, "-m", "tests.demo", *arguments]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], env=os.environ | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_complete(printed):
    notes, _, handoff = printed.partition("== The handoff")
    for fact in ("allergic to peanuts", "Dr. Okafor", "QX7-4821", "2,100 euros"):
        assert fact in notes
        assert fact in handoff
    assert "Reserve a table" in handoff  # only the compaction summary says this
    assert "Piranesi" not in printed  # said in the group


@pytest.mark.parametrize("release", RELEASES)
def test_the_demo_shows_the_notes_and_a_full_handoff(release):
    assert_complete(demo(release))


def test_the_demo_is_as_full_ten_years_on(tmp_path):
    try:
        faketime_library()
    except RigError as error:
        pytest.skip(str(error))
    (tmp_path / "clock").write_text("+10y\n")
    assert_complete(demo(**faked_clock(tmp_path / "clock")))


def test_the_demo_leaves_nothing_behind_whatever_the_environment_names(tmp_path):
    def captures():
        return {path: path.stat().st_mtime_ns for path in CAPTURES.glob("openclaw-*/**/*")}

    before = captures()
    names = ("HOME", "TMPDIR", "OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_WORKSPACE_DIR")
    assert_complete(demo(**dict.fromkeys(names, str(tmp_path))))
    assert list(tmp_path.iterdir()) == []
    assert captures() == before


def test_the_readmes_example_is_what_the_demo_prints():
    readme = Path(__file__).parents[1].joinpath("README.md").read_text("utf-8")
    example = [line for line in readme.split("```markdown\n")[1].split("```")[0].splitlines() if line]
    assert example and [line for line in demo().splitlines() if line in example][: len(example)] == example
