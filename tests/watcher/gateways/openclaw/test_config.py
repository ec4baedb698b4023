from zoneinfo import ZoneInfo

import pytest

from tests.watcher.gateways.openclaw.stores import State
from watcher.errors import ConfigError
from watcher.gateways import open_gateway


def agent_with(home, **config):
    return State(home / ".openclaw", config).agent


@pytest.mark.parametrize(
    ("variables", "folder"),
    [
        ({}, ".openclaw"),
        ({}, ".clawdbot"),
        ({"OPENCLAW_PROFILE": "work"}, ".openclaw-work"),
        ({"OPENCLAW_HOME": "~/other"}, "other/.openclaw"),
        ({"OPENCLAW_STATE_DIR": "~/state", "OPENCLAW_PROFILE": "work"}, "state"),
    ],
)
def test_the_state_folder_is_found_as_the_gateway_finds_it(home, monkeypatch, variables, folder):
    (home / folder / "agents").mkdir(parents=True)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert open_gateway(None).state_dir == home / folder


def test_a_missing_or_foreign_folder_says_what_to_pass(home):
    with pytest.raises(ConfigError, match="(?s)does not exist.*--state-dir"):
        open_gateway(None)
    with pytest.raises(ConfigError, match="(?s)not a gateway's state folder.*--state-dir"):
        open_gateway(home)


def test_the_environment_does_not_leak_into_another_folder(home, store, monkeypatch):
    (home / "elsewhere.json").write_text("{agents: {defaults: {userTimezone: 'Asia/Tokyo'}}}")
    monkeypatch.setenv("OPENCLAW_CONFIG_PATH", str(home / "elsewhere.json"))
    monkeypatch.setenv("OPENCLAW_WORKSPACE_DIR", str(home / "real"))
    (home / ".openclaw/workspace").mkdir()
    copy = State(home / "copy", {"agents": {"defaults": {"userTimezone": "europe/berlin"}}})
    assert store.agent[1:3] == (home / "real", ZoneInfo("Asia/Tokyo"))
    assert copy.agent[1:3] == (home / "copy/workspace", ZoneInfo("Europe/Berlin"))


def test_a_tilde_means_the_home_of_the_gateways_user(home):
    other = State(home / "bo/.openclaw", {"agents": {"defaults": {"workspace": "~/notes"}}})
    assert other.agent.workspace == home / "bo/notes"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json5_includes_and_variables_are_resolved(store, encoding):
    (store.folder / ".env").write_text("export DISK='/mnt/ä'\n", encoding)
    (store.folder / "a.json5").write_text("{defaults: {workspace: '${DISK}/$${X}', userTimezone: 'UTC'}}", encoding)
    config = "// mine\r\n{token: '${UNSET}', agents: {$include: ['a.json5'], defaults: {userTimezone: 'Asia/Tokyo'},},}"
    (store.folder / "openclaw.json").write_text(config, encoding)
    assert (str(store.agent.workspace), store.agent.zone) == ("/mnt/ä/${X}", ZoneInfo("Asia/Tokyo"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{token: 'hunter2',\n oops oops}", r"not valid JSON5 \(line 2\)"),
        ("[" * 5000, "not valid JSON5"),
        ("[]", "does not hold an object"),
        ("{$include: 'openclaw.json'}", "circular"),
        ("{$include: 'gone.json'}", "gone.json, which does not exist"),
        ("{agents: {defaults: {workspace: '${UNSET}'}}}", "UNSET}, which is not set"),
    ],
)
def test_a_bad_config_is_a_config_error_that_quotes_none_of_it(store, text, cause):
    (store.folder / "openclaw.json").write_text(text)
    with pytest.raises(ConfigError, match=cause) as caught:
        store.gateway.agents()
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    "roster",
    [
        {"list": [{"id": "Main"}, {"id": "work"}, {"id": "own", "workspace": "~/own"}]},
        {"entries": {"main": {"default": True}, "work": {}, "own": {"workspace": "~/own"}}},
    ],
)
def test_each_agent_gets_its_workspace_and_new_agents_are_noticed(home, store, roster):
    assert [agent.id for agent in store.gateway.agents()] == ["main"]
    State(store.folder, {"agents": roster})
    (store.folder / "agents/gone").mkdir()
    assert {agent.id: str(agent.workspace.relative_to(home)) for agent in store.gateway.agents()} == {
        "main": ".openclaw/workspace",
        "work": ".openclaw/workspace-work",
        "own": "own",
        "gone": ".openclaw/workspace-gone",
    }


@pytest.mark.parametrize(
    ("sandbox", "read_only"),
    [
        ({"mode": "all", "workspaceAccess": "ro"}, True),
        ({"mode": "all"}, True),
        ({"mode": "all", "workspaceAccess": "rw"}, False),
        ({"mode": "non-main", "workspaceAccess": "ro"}, False),
    ],
)
def test_only_a_sandbox_around_the_main_session_makes_it_read_only(home, sandbox, read_only):
    assert bool(agent_with(home, agents={"defaults": {"sandbox": sandbox}}).read_only) == read_only


def test_owners_are_spelled_as_senders_are(home):
    listed = ["telegram:42", 7, "discord:<@!9>", "whatsapp:+4915112345", "@Ana:example.org", "*"]
    assert agent_with(home, commands={"ownerAllowFrom": listed}).owners == {
        "42", "7", "9", "+4915112345", "@ana:example.org",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("channel", "is_open"),
    [
        ({"allowFrom": ["42"]}, False),
        ({"allowFrom": ["42", "43"]}, True),
        ({"accounts": {"a": {"dmPolicy": "open"}}}, True),
        ({"groups": {"*": {}}}, True),
        ({"groups": {"*": {}}, "enabled": False}, False),
    ],
)
def test_channels_show_whether_others_can_talk(home, channel, is_open):
    assert agent_with(home, channels={"telegram": channel}).open_to_others == is_open


@pytest.mark.parametrize(
    ("config", "policy"),
    [
        ({"meta": {"lastTouchedVersion": "2026.7.35"}}, (4, None)),
        ({"meta": {"lastTouchedVersion": "2026.9.6"}}, (None, None)),
        ({"session": {"reset": {"atHour": 0, "idleMinutes": 90}}}, (0, 90)),
        ({"session": {"resetByType": {"direct": {"mode": "idle", "idleMinutes": 5}}}}, (None, 5)),
    ],
)
def test_the_reset_policy_follows_the_config_and_the_release(home, config, policy):
    agent = agent_with(home, **config)
    assert (agent.daily_reset_hour, agent.idle_reset_minutes) == policy
