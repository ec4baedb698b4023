import pytest

from tests.watcher.gateways.hermes.homes import HermesHome


@pytest.fixture
def hermes(tmp_path):
    return HermesHome(tmp_path)


def test_search_and_exports_work_beside_hermes(hermes, tmp_path):
    session = hermes.session().say("The boiler was serviced in spring.").end()
    hermes.session().say("I keep bees.")
    [hit] = hermes.json("search", "servicing")["hits"]
    assert hit["session"] == session.id and "boiler" in hermes.cli("show", hit["episode"]).output
    result = hermes.json("reindex", "--export", tmp_path / "exports")
    assert (len(result["exports"]["written"]), result["gateway"]) == (2, {})
    hermes.cli("forget", session.id, "--yes")
    assert b"boiler" not in hermes.our_bytes() and len(list(tmp_path.glob("exports/*/*.md"))) == 1


def test_cleanup_says_that_it_has_no_meaning_there_and_maintain_leaves_it_out(hermes):
    hermes.session().say("I am allergic to peanuts.").end()
    hermes.configure("[cleanup]\nenabled = true\n")
    assert "for OpenClaw" in hermes.cli("cleanup", code=2).output
    assert "for OpenClaw" in hermes.cli("restore", "--all", code=2).output
    assert hermes.cli("maintain").output == ""
    assert "peanuts" in hermes.notes()
