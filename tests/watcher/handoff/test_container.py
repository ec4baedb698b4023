"""A gateway in a container: it knows the state folder by another path, and has no holdover command."""

import json
import shutil
from datetime import datetime

from tests.rig.captures import CAPTURES, NEUTRAL_STATE
from tests.support.state import State


def test_paths_and_trust_marks_of_the_container_are_followed_outside_it(tmp_path, set_clock):
    state = State(tmp_path)
    shutil.copytree(CAPTURES / "openclaw-2026.7.35", state.path, dirs_exist_ok=True)
    config = json.loads((state.path / "openclaw.json").read_text())
    config["agents"]["defaults"]["workspace"] = f"{NEUTRAL_STATE}/workspace"
    (state.path / "openclaw.json").write_text(json.dumps(config))
    (marked,) = state.memory.glob("????-??-??.md")
    before = marked.read_bytes()
    set_clock(datetime.fromisoformat(f"{marked.stem}T23:00Z").timestamp())
    state.cli("run", "--all")
    assert marked.read_bytes() == before
    assert "Biscotti" in marked.with_name(f"{marked.stem}-holdover.md").read_text()
