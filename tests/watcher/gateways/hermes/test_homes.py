from pathlib import Path

import pytest

from tests.support.state import State
from tests.watcher.gateways.hermes.homes import HermesHome
from watcher.errors import ConfigError
from watcher.gateways import open_gateway


def test_hermes_is_the_default_only_where_there_is_no_openclaw():
    HermesHome(Path.home())
    assert open_gateway(None).name == "hermes"
    State(Path.home())
    assert open_gateway(None).name == "openclaw"


def test_the_variable_and_the_active_profile_are_followed(hermes, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(hermes.path))
    assert open_gateway(None).state_dir == hermes.path
    (profile := hermes.path / "profiles/work").mkdir(parents=True)
    (profile / "config.yaml").touch()
    (hermes.path / "active_profile").write_text("work\n")
    assert open_gateway(None).state_dir == profile


def test_a_missing_openclaw_folder_that_the_environment_names_is_an_error(monkeypatch, tmp_path):
    HermesHome(Path.home())
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(tmp_path / "gone"))
    with pytest.raises(ConfigError, match="gone does not exist"):
        open_gateway(None)


def test_another_programs_config_is_no_hermes_home(tmp_path):
    (tmp_path / "config.yaml").touch()
    with pytest.raises(ConfigError, match="not a gateway's state folder"):
        open_gateway(tmp_path)


@pytest.mark.parametrize("command", [["merge"], ["inject", "--session-key", "agent:main:cli"], ["cleanup"]])
def test_a_command_with_no_meaning_here_says_so(hermes, command):
    assert "hermes" in hermes.cli(*command, code=2).stderr.lower().replace(str(hermes.path).lower(), "")
