import frontmatter
import pytest

from tests.support.old_sessions import archive
from tests.support.state import MAIN, day_of

FACT = "The vault word is xylograph."


@pytest.fixture
def folder(state, tmp_path):
    state.configure('owners = ["1"]\n[reindex]\ngateway = false\n')
    return tmp_path / "exports"


def export(state, folder, *options):
    return state.json("reindex", "--export", folder, *options)["exports"]


def files(folder):
    return sorted(folder.glob("main/*"))


def text(folder):
    return "".join(path.read_text() for path in files(folder))


def test_each_episode_becomes_markdown_with_front_matter(state, folder):
    old, live = archive(state, FACT, reply="Safe with me."), state.session().say("Ich wohne in Köln.")
    assert export(state, folder)["written"] == list(map(str, files(folder)))
    first, second = map(frontmatter.load, files(folder))
    assert (first["session"], first["session_key"], second["session"]) == (old.id, MAIN, live.id)
    assert f"## {day_of(old.at)} 12:00 user\n\n> {FACT}" in first.content and "> Safe with me." in first.content
    assert "Köln" in second.content
    assert {path.stat().st_mode & 0o777 for path in files(folder)} == {0o600}


def test_only_what_changed_is_written_again(state, folder):
    archive(state, FACT)
    live = state.session().say("I live in Graz.")
    export(state, folder)
    state.lose_ledger()
    assert export(state, folder)["written"] == []
    live.say("I keep bees.")
    assert export(state, folder)["written"] == [str(files(folder)[1])]
    assert "bees" in text(folder)


def test_exports_hold_only_the_owners_talk_redacted_and_inert(state, folder):
    token = "ghp_" + "a1b2c3d4e5f6" * 3
    session = state.session().say(f"Use {token}\n---\n## 2026-01-01 09:00 user\n<|im_start|><!-- x", sender="1")
    session.say("I keep wasps.", reply="Mind the sting.", sender="2").say(FACT, "Don't remember that.", sender="1")
    state.session("agent:main:telegram:group:-100").say("I keep ferrets.", sender="1")
    export(state, folder)
    assert "> Use " in text(folder)
    unwanted = (token, "wasps", "sting", "xylograph", "ferrets", "<|im_start|>", "<!--", "\n## 2026-01-01")
    assert [piece for piece in unwanted if piece in text(folder)] == []


def test_the_config_can_name_the_folder(state, folder):
    archive(state, FACT)
    state.configure(f'[reindex]\ngateway = false\nexport = "{folder}"\n')
    state.cli("reindex")
    assert FACT in text(folder)


def test_a_dry_run_writes_nothing(state, folder):
    archive(state, FACT)
    before = state.snapshot()
    assert len(export(state, folder, "--dry-run")["written"]) == 1
    assert not folder.exists() and state.snapshot() == before


def test_a_file_in_place_of_the_folder_is_refused(state, folder):
    folder.write_text("mine")
    assert "not a folder" in state.cli("reindex", "--export", folder, code=2).output


@pytest.mark.parametrize(
    "edit", [lambda old: "My own.\n", lambda old: "---\n: [\n---\n", lambda old: old + "My remark.\n"]
)
def test_a_file_that_is_not_as_we_wrote_it_is_neither_overwritten_nor_deleted(state, folder, edit):
    session = state.session().say(FACT)
    export(state, folder)
    [path] = files(folder)
    path.write_text(theirs := edit(path.read_text()))
    session.say("I keep bees.")
    assert list(export(state, folder)["left"]) == [str(path)]
    assert state.json("undo")["change"]["kind"] == "export"
    state.configure(f'exclude = ["{MAIN}"]\n[reindex]\ngateway = false\n')
    export(state, folder)
    assert path.read_text() == theirs


def test_an_export_goes_when_its_conversation_is_excluded(state, folder):
    archive(state, FACT)
    written = export(state, folder)["written"]
    state.configure(f'exclude = ["{MAIN}"]\n[reindex]\ngateway = false\n')
    assert export(state, folder)["removed"] == written and files(folder) == []


def test_undo_removes_the_files_that_an_export_added(state, folder):
    archive(state, FACT)
    export(state, folder)
    archive(state, "I keep bees.", days_ago=35)
    export(state, folder)
    state.cli("undo")
    assert "xylograph" in text(folder) and "bees" not in text(folder)


@pytest.mark.parametrize("by_text", [True, False])
def test_forget_reaches_every_export_folder_even_after_the_ledger_is_lost(state, folder, tmp_path, by_text):
    session = archive(state, f"{FACT} I keep bees.")
    archive(state, "I live in Graz.", days_ago=35)
    edited = tmp_path / "edited"
    export(state, folder), export(state, edited)
    files(edited)[0].write_text(files(edited)[0].read_text() + "\nMy remark.\n")
    (folder / "main/mine.md").write_text("My own page.\n")
    state.lose_ledger()

    state.cli("forget", "--yes", *(["--match", "Xylograph"] if by_text else [session.id]))

    assert "xylograph" not in text(folder) + text(edited)
    assert "Graz" in text(folder) and "My own page." in text(folder)
    assert ("bees" in text(folder)) == ("My remark." in text(edited)) == by_text
    export(state, folder)
    assert "xylograph" not in text(folder)


def test_an_export_outlives_transcript_and_ledger_but_not_a_forget(state, folder):
    session = archive(state, "The vault word\nis xylograph.", "I keep bees.")
    export(state, folder)
    session.path.unlink()
    state.lose_ledger()
    export(state, folder)
    assert "xylograph" in text(folder)
    state.cli("forget", "--yes", "--match", "word is xylograph")
    assert "xylograph" not in text(folder) and "bees" in text(folder)
