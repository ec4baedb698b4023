import json
import shlex

import pytest
import yaml

from tests.watcher.gateways.hermes.homes import HermesHome
from watcher import invocation
from watcher.gateways import open_gateway

THEIRS = {"command": "their-hook"}
CONFIGS = {
    "no hooks": b"# mine\nmodel: x   # spaced\n\n# the end\n",
    "no last newline": b"model: x",
    "empty": b"",
    "comments only": b"# nothing yet\n",
    "bom and crlf": b"\xef\xbb\xbfmodel: caf\xc3\xa9\r\nhooks:\r\n  on_session_end: []\r\n",
    "document marks": b"---\nmodel: x\n...\n",
    "flow root": b"{model: x}\n",
    "empty hooks": b"hooks: {}  # none\nmodel: x\n",
    "null hooks": b"hooks:  # none\nmodel: x\n",
    "tilde": b"hooks:\n  pre_llm_call: ~\n",
    "empty list": b"hooks:\n    pre_llm_call: []\n",
    "block list": b"hooks:\n  pre_llm_call:\n    # theirs\n    - command: their-hook\nmodel: x\n",
    "unindented list": b"hooks:\n  pre_llm_call:\n  -\n    command: their-hook\n",
    "flow list": b"hooks: {pre_llm_call: [{command: their-hook}]}\n",
    "block scalar last": b"prompt: |\n  hooks:\n  - one\n",
}


@pytest.fixture
def hermes(tmp_path):
    return HermesHome(tmp_path / "Zoë's home: #1")


def install(hermes, code=0):
    return hermes.cli("install", "--yes", "--no-service", code=code)


def entries(hermes):
    return (yaml.safe_load(hermes.config.read_bytes())["hooks"] or {}).get("pre_llm_call") or []


def approvals(hermes):
    return json.loads((hermes.path / "shell-hooks-allowlist.json").read_text())["approvals"]


@pytest.mark.parametrize("name", CONFIGS)
def test_install_adds_one_approved_entry_and_uninstall_gives_the_bytes_back(hermes, name):
    hermes.config.write_bytes(CONFIGS[name])
    install(hermes)
    installed = hermes.config.read_bytes()
    ours, *others = entries(hermes)
    assert shlex.split(ours["command"]) == invocation.command("hook", hermes.path)
    assert others == [THEIRS] * (b"their-hook" in CONFIGS[name])
    assert approvals(hermes) == [{"event": "pre_llm_call", "command": ours["command"]}]
    assert open_gateway(hermes.path).hook.state() == (True, [])
    remaining = iter(installed)
    assert all(byte in remaining for byte in CONFIGS[name].replace(b"~", b""))
    assert "installed already" in install(hermes).stdout
    assert hermes.config.read_bytes() == installed
    hermes.cli("uninstall")
    assert hermes.config.read_bytes() == CONFIGS[name]
    assert not open_gateway(hermes.path).hook.state().installed
    assert not (hermes.path / "shell-hooks-allowlist.json").exists()


@pytest.mark.parametrize("flow", [False, True])
@pytest.mark.parametrize("name", ["no hooks", "block list"])
def test_uninstall_finds_the_entry_after_hermes_has_rewritten_the_file(hermes, name, flow):
    hermes.config.write_bytes(CONFIGS[name])
    install(hermes)
    rewritten = yaml.safe_dump(yaml.safe_load(hermes.config.read_bytes()), default_flow_style=flow, width=40)
    hermes.config.write_text(rewritten + "# added since\n")
    hermes.cli("uninstall")
    assert entries(hermes) == [THEIRS] * (name == "block list")
    assert hermes.config.read_text().endswith("# added since\n")


def test_other_approvals_the_mode_and_a_symlink_are_kept(hermes, tmp_path):
    allowlist = json.dumps({"approvals": [{"command": "their-hook", "event": "pre_llm_call"}]}, indent=2)
    (hermes.path / "shell-hooks-allowlist.json").write_text(allowlist)
    real = hermes.config.rename(tmp_path / "dotfiles.yaml")
    real.chmod(0o640)
    hermes.config.symlink_to(real)
    install(hermes)
    assert len(approvals(hermes)) == 2
    assert (hermes.config.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    hermes.cli("uninstall")
    assert (hermes.path / "shell-hooks-allowlist.json").read_text() == allowlist


def test_a_missing_config_is_created_and_removed_again(hermes):
    hermes.config.unlink()
    install(hermes)
    assert len(entries(hermes)) == 1
    hermes.cli("uninstall")
    assert not hermes.config.exists()


@pytest.mark.parametrize(
    "config", [b"shared: &s {}\nhooks: *s\n", b"hooks: [one]\n", b"hooks: {pre_llm_call: their-hook}\n"]
)
def test_a_config_that_cannot_be_edited_safely_is_left_alone(hermes, config):
    hermes.config.write_bytes(config)
    assert "yourself" in install(hermes, code=1).stderr
    assert hermes.config.read_bytes() == config


def test_a_damaged_allowlist_stops_the_install_before_any_change(hermes):
    (hermes.path / "shell-hooks-allowlist.json").write_text("[1,")
    before = hermes.config.read_bytes()
    assert "shell-hooks-allowlist.json" in install(hermes, code=2).stderr
    assert hermes.config.read_bytes() == before


def test_a_moved_home_and_a_lost_approval_are_reported_and_install_mends_them(hermes):
    install(hermes)
    hermes.path = hermes.path.rename(hermes.path.with_name("moved"))
    hermes.config = hermes.path / "config.yaml"
    (hermes.path / "shell-hooks-allowlist.json").unlink()
    moved, unapproved = (problem for problem, _ in open_gateway(hermes.path).hook.state().problems)
    assert "another home" in moved
    assert "not approved" in unapproved
    install(hermes)
    assert len(entries(hermes)) == 1
    assert open_gateway(hermes.path).hook.state() == (True, [])


def test_a_purge_keeps_the_notes(hermes):
    hermes.session().say("My dog is called Biscotti.")
    hermes.cli("run")
    hermes.cli("uninstall", "--purge", "--yes")
    assert "Biscotti" in hermes.notes()
    assert not (hermes.home / "ledger.sqlite").exists()
