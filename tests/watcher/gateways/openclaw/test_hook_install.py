import json
import shutil
import subprocess
import sys

import pyjson5
import pytest

from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.openclaw.hook import OpenClawHook, installer

COMMAND = [sys.executable, "-m", "watcher", "hook"]
ON, OFF = {"enabled": True}, {"enabled": False}
OLD = "meta: {lastTouchedVersion: '2026.3.13'}"
COMMENTED = """// My gateway
{
  gateway: { port: 18789, }, /* café */
  hooks: {
    // keep this one
    internal: { entries: { 'session-memory': { enabled: true } } },
  },
}
"""


@pytest.fixture
def hook(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    (tmp_path / "state").mkdir()
    return OpenClawHook(tmp_path / "state", tmp_path / "state/openclaw.json")


def installed(hook, config):
    hook.config_path.write_text(config)
    return "\n".join(hook.install(COMMAND))


def internal(hook):
    return pyjson5.decode(hook.config_path.read_text())["hooks"]["internal"]


def problems(hook):
    return "\n".join(problem for problem, _ in hook.state().problems)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_install_keeps_comments_and_other_hooks(hook):
    assert not hook.state().installed
    installed(hook, COMMENTED)
    assert internal(hook) == {"entries": {"holdover": ON, "session-memory": ON}}
    assert hook.config_path.read_text().replace(' "holdover": {"enabled": true},', "") == COMMENTED
    assert hook.state() == (True, [])


@pytest.mark.parametrize(
    "original",
    [
        COMMENTED.encode(),
        COMMENTED.replace("\n", "\r\n").encode("utf-8-sig"),
        COMMENTED.encode("latin-1"),
        b"{}",
        b'{\n    "limit": NaN\n}',
        b"{hooks: {internal: {entries: {}}}}",
        b"{hooks: {internal: {entries: {holdover: {enabled: false /* for now */}}}}}",
        b"{hooks: {internal: {entries: {holdover: {enabled: true}}}}}",
        f"{{\n  {OLD}\n}}".encode(),
        f"{{{OLD}, hooks: {{internal: {{entries: {{'boot-md': {{enabled: true}}}}}}}}}}".encode(),
    ],
)
def test_uninstall_gives_back_the_same_bytes_even_after_two_installs(hook, original):
    hook.config_path.write_bytes(original)
    hook.install(COMMAND)
    assert hook.state() == (True, [])
    assert hook.install(COMMAND)[0] == "The hook is installed already."
    hook.uninstall()
    assert hook.config_path.read_bytes() == original
    assert not (hook.state_dir / "hooks").exists()
    assert not hook.state().installed


def test_uninstall_keeps_what_others_wrote_since(hook):
    installed(hook, COMMENTED)
    rewritten = pyjson5.decode(hook.config_path.read_text()) | {"meta": {"lastTouchedVersion": "2026.9.6"}}
    hook.config_path.write_text(json.dumps(rewritten, indent=2, sort_keys=True))
    hook.uninstall()
    del rewritten["hooks"]["internal"]["entries"]["holdover"]
    assert hook.config_path.read_text() == json.dumps(rewritten, indent=2, sort_keys=True)


def test_a_linked_config_keeps_its_link_and_mode_and_is_backed_up(hook, tmp_path):
    real = tmp_path / "dotfile.json5"
    real.write_text(COMMENTED)
    real.chmod(0o640)
    hook.config_path.symlink_to(real)
    hook.install(COMMAND)
    assert hook.config_path.is_symlink()
    assert "holdover" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640
    (backup,) = (hook.state_dir / "holdover/config-backups").iterdir()
    assert (backup.read_text(), backup.stat().st_mode & 0o777) == (COMMENTED, 0o600)


def test_a_missing_config_is_created_and_removed_again(hook):
    hook.install(COMMAND)
    assert internal(hook) == {"entries": {"holdover": ON}}
    hook.uninstall()
    assert not hook.config_path.exists()


def test_an_included_section_is_edited_in_its_own_file(hook):
    root, section = "{hooks: {$include: './hooks.json5'}}", "{internal: {entries: {mine: {}}}} // mine"
    included = hook.state_dir / "hooks.json5"
    included.write_text(section)
    installed(hook, root)
    assert hook.config_path.read_text() == root
    assert pyjson5.decode(included.read_text())["internal"]["entries"] == {"holdover": ON, "mine": {}}
    assert hook.state() == (True, [])
    hook.uninstall()
    assert included.read_text() == section


def test_merged_includes_are_overridden_beside_them(hook):
    (hook.state_dir / "a.json5").write_text("{hooks: {internal: {entries: {holdover: {enabled: false}}}}}")
    installed(hook, "{$include: ['./a.json5']}")
    assert internal(hook) == {"entries": {"holdover": ON}}
    assert hook.state() == (True, [])


def test_a_config_that_loads_every_hook_is_not_narrowed_to_ours(hook):
    config = "{hooks: {internal: {enabled: true}}}"
    assert "Restart" in installed(hook, config)
    assert hook.config_path.read_text() == config
    assert hook.state() == (True, [])
    edit(hook.config_path, "true", "true, entries: {mine: {}}")
    assert "not enabled" in problems(hook)


def test_uninstall_does_not_start_every_hook_by_removing_the_last_entry(hook):
    installed(hook, "{hooks: {internal: {}}}")
    edit(hook.config_path, "internal: {", "internal: {enabled: true,")
    hook.uninstall()
    assert internal(hook) == {"enabled": True, "entries": {"holdover": OFF}}


def test_an_old_release_gets_the_switch_with_every_dormant_hook_turned_off(hook):
    files = {
        "hooks/folder/HOOK.md": "---\nname: 'named'\n---\n",
        "workspace/hooks/unnamed/HOOK.md": "Notes\n---\nname: not front matter",
        "hooks/pack/package.json": '{"openclaw": {"hooks": ["./src/packed"]}}',
        "hooks/pack/src/packed/HOOK.md": "",
    }
    for name, text in files.items():
        (hook.state_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (hook.state_dir / name).write_text(text)
    installed(hook, f"{{{OLD}}}")
    dormant = ["boot-md", "bootstrap-extra-files", "command-logger", "session-memory", "named", "unnamed", "packed"]
    assert internal(hook) == {"enabled": True, "entries": {"holdover": ON} | dict.fromkeys(dormant, OFF)}


def test_uninstall_leaves_the_switch_on_for_a_hook_enabled_since(hook):
    installed(hook, f"{{{OLD}}}")
    edit(hook.config_path, '"boot-md": {"enabled": false}', '"boot-md": {"enabled": true}')
    hook.uninstall()
    left = internal(hook)
    assert (left["enabled"], left["entries"]["boot-md"], left["entries"]["session-memory"]) == (True, ON, OFF)
    assert "holdover" not in left["entries"]


@pytest.mark.parametrize(
    ("version", "config", "switch", "restart"),
    [("2026.3.13", "{}", True, True), ("2026.7.35", f"{{{OLD}}}", None, True), ("2026.9.6-beta.1", "{}", None, False)],
)
def test_the_release_is_read_from_the_installed_command(hook, tmp_path, version, config, switch, restart):
    (tmp_path / "package.json").write_text(json.dumps({"version": version}))
    (tmp_path / "openclaw.mjs").touch(0o755)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/openclaw").symlink_to(tmp_path / "openclaw.mjs")
    report = installed(hook, config)
    assert internal(hook).get("enabled") is switch
    assert ("Restart" in report, "unknown" in report) == (restart, False)


def test_an_unknown_release_is_said(hook):
    assert "release is unknown" in installed(hook, "{}")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("{hooks: {internal: {enabled: false}}}", "hooks.internal.enabled is false"),
        (f"{{{OLD}, hooks: {{internal: {{handlers: [{{module: 'x.js'}}]}}}}}}", "would also start"),
        ("{token: 'hunter2", "not valid JSON5"),
        ("[]", "does not hold an object"),
        ("{hooks: true}", "not an object"),
        ("{$include: './openclaw.json'}", "circular"),
    ],
)
def test_a_config_that_cannot_take_the_hook_is_refused_with_nothing_written(hook, config, message):
    with pytest.raises(ConfigError, match=message) as refusal:
        installed(hook, config)
    assert "hunter2" not in str(refusal.value)
    assert hook.config_path.read_text() == config
    assert list(hook.state_dir.iterdir()) == [hook.config_path]


def test_a_missing_include_is_named(hook):
    with pytest.raises(HoldoverError, match="gone.json5"):
        installed(hook, "{hooks: {$include: './gone.json5'}}")


def test_a_config_written_during_the_install_is_not_overwritten(hook, monkeypatch):
    publish = installer.publish

    def publish_while_the_gateway_writes(*args):
        hook.config_path.write_text("{theirs: 1}")
        publish(*args)

    with monkeypatch.context() as patch, pytest.raises(HoldoverError, match="changed while"):
        patch.setattr(installer, "publish", publish_while_the_gateway_writes)
        installed(hook, "{}")
    assert hook.config_path.read_text() == "{theirs: 1}"
    hook.install(COMMAND)
    hook.uninstall()
    assert hook.config_path.read_text() == "{theirs: 1}"


def test_uninstall_removes_our_entry_when_the_record_is_lost(hook):
    installed(hook, COMMENTED)
    shutil.rmtree(hook.state_dir / "holdover")
    hook.uninstall()
    assert hook.config_path.read_text() == COMMENTED


def test_uninstall_without_an_install_changes_nothing(hook):
    assert hook.uninstall() == ["The hook is not installed."]
    assert not list(hook.state_dir.iterdir())


def test_uninstall_leaves_files_that_are_not_ours(hook):
    installed(hook, "{}")
    (hook.state_dir / "hooks/holdover/notes.txt").write_text("mine")
    assert "not ours" in hook.uninstall()[-1]
    assert [path.name for path in (hook.state_dir / "hooks/holdover").iterdir()] == ["notes.txt"]
    assert not hook.state().installed


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("hooks/holdover/HOOK.md", None, "HOOK.md is missing"),
        ("hooks/holdover/handler.js", "// old", "handler.js is outdated"),
        ("hooks/holdover/settings.json", "[", "settings.json is missing or damaged"),
        ("hooks/holdover/settings.json", '{"command": ["/gone/python"], "folder": ""}', "command is gone"),
        ("openclaw.json", "{}", "not enabled"),
    ],
)
def test_damage_is_reported_and_install_repairs_it(hook, name, text, problem):
    installed(hook, "{}")
    path = hook.state_dir / name
    path.unlink() if text is None else path.write_text(text)
    assert problem in problems(hook)
    hook.install(COMMAND)
    assert hook.state() == (True, [])


@pytest.mark.parametrize(
    ("agents", "scope"),
    [
        ("defaults: {contextInjection: 'never'}", "agents.defaults"),
        ("list: [{id: 'a', contextInjection: 'continuation-skip'}]", "agents.list[0]"),
        ("entries: {work: {contextInjection: 'never'}}", "agents.entries.work"),
    ],
)
def test_context_injection_that_skips_the_hook_is_reported(hook, agents, scope):
    assert f"{scope}.contextInjection" in installed(hook, f"{{agents: {{{agents}}}}}")
    assert f"{scope}.contextInjection" in problems(hook)


def test_replying_does_not_import_the_installer():
    script = (
        "import sys; from watcher.gateways.openclaw.hook import OpenClawHook;"
        "print(OpenClawHook(None, None).reply('hi'), [name for name in sys.modules if '.hook.' in name])"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed == "{'version': 1, 'text': 'hi'} []\n"
