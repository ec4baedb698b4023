import pytest

from tests.support.state import MAIN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[handoff]\nmax_token = 5", "Did you mean handoff.max_tokens?"),
        ("[handof]\nmode = 'facts'", "Did you mean handoff?"),
        ("manual_mode = 'facts'", "Did you mean handoff.manual_mode?"),
        ("[flush]\nexclude = []", "top level"),
        ("workspace = '~nobody-by-this-name/x'", "Give its full path."),
        ("[agents.main.flush]\nvai = 'off'", "agents.main.flush.vai"),
        ("[handoff]\nmode = 'sumary'", '"summary"'),
        ("[handoff]\nmax_chars = -1", "0 or more"),
        ("[handoff]\nmax_chars = true", "whole number"),
        ("owners = 'me'", "a list"),
        ("handoff = 1", "must be a table"),
        ("[handoff\n", "line 1"),
    ],
)
def test_a_mistake_names_the_file_and_what_to_write(state, text, expected):
    state.configure(text)
    error = state.cli("run", code=2).stderr
    assert "config.toml" in error
    assert expected in error


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_is_read_however_it_was_saved(state, encoding):
    state.session().say("My dog is called Biscotti.").reset()
    state.home.mkdir()
    (state.home / "config.toml").write_bytes('# für mich\r\n[handoff]\r\nmode = "notice"\r\n'.encode(encoding))
    assert state.json("handoff", "--session-key", MAIN)["mode"] == "notice"


def test_an_agents_table_overrides_only_the_keys_that_it_names(state):
    state.session().say("My dog is called Biscotti.").reset()
    state.configure('[handoff]\nmanual_mode = "none"\n[agents.main.handoff]\nmode = "last_n"')
    modes = [state.json("handoff", "--session-key", MAIN, "--reason", reason)["mode"] for reason in ("daily", "new")]
    assert modes == ["last_n", "none"]
