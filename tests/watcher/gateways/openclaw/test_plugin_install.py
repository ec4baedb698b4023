import shutil
import sys

import pyjson5
import pytest

from watcher.errors import ConfigError
from watcher.gateways.openclaw.plugin import OpenClawPlugin

COMMAND = [sys.executable, "-m", "watcher", "hook"]


@pytest.fixture
def plugin(tmp_path):
    return OpenClawPlugin(tmp_path)


@pytest.fixture
def config(tmp_path):
    return tmp_path / "openclaw.json"


@pytest.mark.parametrize(
    "original",
    [
        "// mine\r\n{\r\n  gateway: {port: 1,}, /* café */\r\n}\r\n",
        "{plugins: {allow: []}}",
        "{tools: {profile: 'coding'}}",
        "{tools: {profile: 'coding', alsoAllow: []}}",
        "{tools: {profile: 'messaging', alsoAllow: ['exec']}}",
        "{plugins: {allow: [ // trusted\n 'telegram', /* too */ \"memory-core\",\n], entries: {telegram: {}}}}",
        "{plugins: {entries: {holdover: {enabled: false /* for now */}}}}",
    ],
)
def test_uninstall_gives_back_the_same_bytes_even_after_two_installs(plugin, config, original):
    config.write_bytes(original.encode())
    plugin.install(COMMAND)
    assert plugin.state() == (True, [])
    assert plugin.install(COMMAND) == ["The plugin is installed already."]
    plugin.uninstall()
    assert config.read_bytes() == original.encode()
    assert not (plugin.state_dir / "extensions").exists()
    assert (plugin.state().installed, plugin.uninstall()) == (False, [])


@pytest.mark.parametrize(("before", "after"), [([], []), (["telegram"], ["holdover", "telegram"])])
def test_an_allowlist_gains_ours_and_an_empty_one_is_not_narrowed(plugin, config, before, after):
    config.write_text(f"{{plugins: {{allow: {before}}}}}")
    plugin.install(COMMAND)
    plugins = pyjson5.decode(config.read_text())["plugins"]
    assert plugins == {"allow": after, "entries": {"holdover": {"enabled": True}}}


@pytest.mark.parametrize(
    ("tools", "also"),
    [
        ("profile: 'coding'", ["holdover"]),
        ("profile: 'coding', alsoAllow: ['tts']", ["holdover", "tts"]),
        ("profile: 'coding', allow: ['read']", None),
        ("profile: 'minimal'", None),
        ("", None),
    ],
)
def test_the_tools_join_a_stock_profile_and_not_a_limit_of_the_users(plugin, config, tools, also):
    config.write_text(f"{{tools: {{{tools}}}}}")
    plugin.install(COMMAND)
    assert pyjson5.decode(config.read_text())["tools"].get("alsoAllow") == also


@pytest.mark.parametrize("allowed", [["a", "holdover"], ["a", "holdover", "b"]])
def test_uninstall_finds_ours_in_a_rewritten_allowlist_with_the_record_lost(plugin, config, allowed):
    plugin.install(COMMAND)
    config.write_text(f"{{plugins: {{allow: {allowed}, entries: {{holdover: {{enabled: true}}}}}}}}")
    shutil.rmtree(plugin.state_dir / "holdover")
    plugin.uninstall()
    assert pyjson5.decode(config.read_text()) == {"plugins": {"allow": [n for n in allowed if n != "holdover"]}}


def test_uninstall_does_not_allow_every_plugin_by_emptying_the_list(plugin, config):
    config.write_text("{plugins: {allow: ['holdover']}}")
    plugin.install(COMMAND)
    assert "does nothing" in plugin.uninstall()[-1]
    assert config.read_text() == "{plugins: {allow: ['holdover']}}"
    assert not plugin.state().installed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{plugins: {enabled: false}}", "plugins.enabled is false"),
        ("{plugins: {deny: ['holdover']}}", "plugins.deny"),
        ("{$include: ['./more.json5']}", "plugins.allow .* included file"),
    ],
)
def test_a_config_that_cannot_take_the_plugin_is_refused_with_nothing_written(plugin, config, text, message):
    config.write_text(text)
    config.with_name("more.json5").write_text("{plugins: {allow: ['telegram']}}")
    with pytest.raises(ConfigError, match=message):
        plugin.install(COMMAND)
    assert config.read_text() == text
    assert sorted(path.name for path in plugin.state_dir.iterdir()) == ["more.json5", "openclaw.json"]


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("extensions/holdover/index.js", "// old", "outdated"),
        ("extensions/holdover/settings.json", "[", "damaged"),
        ("openclaw.json", "{}", "not enabled"),
        ("openclaw.json", "{plugins: {allow: ['x'], entries: {holdover: {enabled: true}}}}", "not enabled"),
    ],
)
def test_damage_is_reported_and_install_repairs_it(plugin, name, text, problem):
    plugin.install(COMMAND)
    (plugin.state_dir / name).write_text(text)
    assert problem in plugin.state().problems[0][0]
    plugin.install(COMMAND)
    assert plugin.state() == (True, [])
