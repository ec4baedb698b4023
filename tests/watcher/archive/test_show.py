from click.testing import CliRunner

from watcher.cli import holdover

DOG = "My dog is called Biscotti."


def test_a_file_and_its_session_print_the_same_clean_talk(state):
    session = state.session().say(DOG, sender="1")
    fork = session.leaf
    session.say("I drive a green Skoda.")
    session.leaf = fork
    session.say("My screen says \x1b[31mred\x9b2J.").compact("The dog is a beagle.").reset()
    by_file, by_id = (state.cli("show", name).stdout.split("\n", 1)[1] for name in (session.path, session.id))
    assert by_file == by_id
    assert f"user (Person 1, 1): {DOG}" in by_file
    assert [word in by_file for word in ("beagle", "Skoda", "untrusted", "\x1b")] == [True, False, False, False]
    assert "\x9b" not in by_file
    assert not state.home.exists()


def test_a_deleted_archive_is_shown_when_it_is_named(state):
    session = state.session().say(DOG)
    deleted = session.path.rename(f"{session.path}.deleted.2026-12-24T10-00-00.000Z")
    assert state.json("show", deleted)["entries"][1]["text"] == DOG


def test_something_that_is_no_transcript_is_refused(state, tmp_path):
    (tmp_path / "list.txt").write_text("milk\neggs\n")
    assert "list.txt" in state.cli("show", tmp_path / "list.txt", code=1).stderr
    assert "neither a file nor a session" in state.cli("show", "nonesuch", code=2).stderr


def test_a_file_is_shown_on_a_machine_with_no_gateway(state):
    result = CliRunner().invoke(holdover, ["show", str(state.session().say(DOG).path)])
    assert (result.exit_code, DOG in result.stdout) == (0, True)
