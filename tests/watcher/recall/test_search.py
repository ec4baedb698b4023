import subprocess
from datetime import UTC, date, datetime

import pytest

from processors.search.query import read
from tests.support.old_sessions import archive
from tests.support.state import MAIN, day_of, noon, stamp
from watcher.home import Home

GROUP = "agent:main:telegram:group:-100"


def found(state, *query):
    return [hit["session"] for hit in state.json("search", *query)["hits"]]


def test_an_old_archive_is_found_with_a_dated_excerpt_that_show_opens(state):
    session = archive(state, "Hello.", "The boiler was serviced by Huber & Sons.", days_ago=400)
    archive(state, "I live in Graz.")
    [hit] = state.json("search", "who", "serviced", "the", "boiler")["hits"]
    assert (hit["session"], hit["session_key"], hit["agent"]) == (session.id, MAIN, "main")
    assert hit["excerpts"][0]["text"] == "The boiler was serviced by Huber & Sons."
    assert hit["excerpts"][0]["at"].startswith(day_of(session.at))
    assert "Huber" in state.cli("show", hit["episode"]).output
    assert f"[{day_of(session.at)} 12:00] user: The boiler" in state.cli("search", "boiler").output
    assert state.notes() == ""
    assert (state.home / "search.sqlite").stat().st_mode & 0o777 == 0o600


def test_a_pass_builds_the_index_unless_recall_is_off(state):
    state.session().say("I live in Graz.")
    state.configure("[recall]\nenabled = false\n")
    state.cli("run")
    assert not (state.home / "search.sqlite").exists()
    state.configure("")
    state.cli("run")
    assert state.json("reindex")["indexed"] == 0


@pytest.mark.parametrize(
    "said, query",
    [
        ("We were painting the fences.", "painted fence"),
        ("I bought it on Monday.", "buy"),
        ("Meet me at the Café Größenwahn.", "cafe"),
        ("Meet me at the Cafe\u0301 Größenwahn.", "GRÖSSENWAHN"),
        ("Ich habe die Häuser gestrichen.", "Haus"),
        ("Mein Zahnarzttermin ist am Montag.", "Zahnarzt"),
        ("Ich habe einen Termin beim Zahnarzt.", "Zahnarzttermin"),
        ("Das Geschenk für den Geburtstag ist da.", "Geburtstagsgeschenk"),
        ("The plants in the house need water.", "houseplants"),
        ("我对花生过敏。", "花生"),
        ("我养了一只猫。", "猫"),
        ("我养了一只猫，名字是豆豆。", "我的猫叫什么"),
        ("服务器用的是nginx和redis。", "redis"),
        ("来週、東京でラーメンを食べます。", "東京"),
        ("来週、東京でラーメンを食べます。", "ﾗｰﾒﾝ"),
        ("다음 주에 서울에서 만나요.", "서울"),
        ("मेरी किताब मेज़ पर है।", "किताब"),
        ("Я живу в Москве.", "москве"),
        ("The host is db-7.example.org:5432.", "db-7.example.org"),
        ("To be or not to be.", "not to be"),
    ],
)
def test_words_are_found_in_any_form_and_script(state, said, query):
    session = archive(state, said)
    archive(state, "Nothing much happened. 学生喜欢花。京都は静かです。Das Wetter ist gut.")
    assert found(state, query) == [session.id]


def test_half_of_a_word_is_no_match(state):
    archive(state, "The kitchen needs a new table.", "I left my book on the train.", "The court case is over.")
    assert found(state, "vegetable") == found(state, "bookcase") == []


@pytest.mark.parametrize(
    "query",
    ['"', "AND", "NEAR(x y)", "x*", "terms:x", "-x", "'; DROP TABLE said; --", "%", "\\", "\udcff", "🐝", "\u0301"]
    + ["31 February 0000", "9999-12-31", "½ ㍿ ﷺ", "x " * 5000],
    ids=lambda query: ascii(query[:20]),
)
def test_any_query_is_just_text(state, query):
    session = archive(state, "The boiler is new.")
    assert found(state, "--", query) == []
    assert found(state, "--", f"boiler {query}") == [session.id]


def test_an_empty_query_and_bad_filters_are_refused(state):
    assert "empty" in state.cli("search", " ", code=2).output
    assert "not a date" in state.cli("search", "x", "--since", "lately", code=2).output
    assert "no agent" in state.cli("search", "x", "--agent", "nobody", code=2).output


def test_words_that_stand_together_rank_above_the_same_words_far_apart(state):
    chatter = ["Fine weather.", "Quite so.", "Indeed."]
    together = archive(state, "I sold the red bicycle.", *chatter, "My phone is here.", days_ago=50)
    apart = archive(state, "I sold the red phone.", *chatter, "My bicycle is here.")
    assert found(state, "red bicycle") == [together.id, apart.id]
    assert found(state, "red bicycle", "--limit", "1") == [together.id]


def test_equal_matches_come_newest_first_unless_the_query_names_a_day(state):
    old, new = (archive(state, "I saw the dentist.", days_ago=days) for days in (200, 40))
    assert found(state, "dentist") == [new.id, old.id]
    assert found(state, f"dentist on {day_of(old.at)}") == [old.id, new.id]


@pytest.mark.parametrize("query", ["in May", "May 2023", "on 8 May, 2023", "May 8th", "am 8. Mai", "2023年5月"])
def test_a_date_is_read_as_people_write_it(query):
    [(first, last)] = read(query, datetime(2023, 9, 1, tzinfo=UTC)).periods
    assert [first <= date(2023, month, 8) <= last for month in (4, 5, 7)] == [False, True, False]


def test_may_is_not_always_a_month():
    assert read("what may she like", datetime.now(UTC)).periods == []


def test_since_and_agent_narrow_the_search(state):
    state.configure_gateway(agents={"list": [{"id": "main"}, {"id": "work"}]})
    home = state.session(at=noon(9)).say("The boiler leaks.")
    home.at = noon(2)
    home.say("The roof leaks.")
    work = state.session("agent:work:main", agent="work").say("The office boiler is new.")
    assert set(found(state, "boiler")) == {home.id, work.id}
    assert found(state, "boiler", "--agent", "main") == [home.id]
    assert found(state, "boiler", "--since", day_of(noon(5))) == [work.id]
    assert found(state, "roof", "--since", day_of(noon(5))) == [home.id]


def test_a_long_message_is_cut_around_the_match_and_cannot_steer_the_terminal(state):
    match = "The \x1b[2J spare key is under the gnome\x9b2J. "
    archive(state, "Fine weather today. " * 100 + match + "So it goes. " * 100)
    [line] = [line for line in state.cli("search", "gnome").output.splitlines() if "gnome" in line]
    assert "spare key is under the gnome" in line and len(line) < 300 and "\x1b" not in line and "\x9b" not in line


def test_new_turns_of_a_live_session_are_found_at_once(state):
    session = state.session().say("I live in Graz.")
    assert found(state, "gnome") == []
    session.say("Where is the key?", reply="Under the gnome.")
    assert found(state, "gnome") == found(state, "Graz") == [session.id]


def test_only_the_owners_turns_and_the_replies_to_them_are_found(state):
    state.configure('owners = ["1"]\n')
    session = state.session().say("I keep bees.", reply="Honey soon.", sender="1")
    session.say("I keep wasps.", reply="Mind the sting.", sender="2")
    state.session(GROUP).say("I keep ferrets.", sender="1")
    state.session("agent:main:cron:nightly").say("Count the llamas.")
    assert found(state, "honey") == [session.id]
    assert found(state, "wasps sting ferrets llamas") == []

    state.configure(f'owners = ["2"]\n[flush]\ninclude = ["{GROUP}"]\n')
    assert found(state, "sting") == [session.id]
    assert found(state, "bees honey ferrets") == []


def test_forgetting_a_strangers_message_does_not_make_the_reply_the_owners(state):
    state.configure('owners = ["1"]\n')
    state.session().say("I keep bees.", sender="1").say("I keep wasps.", reply="Mind the sting.", sender="2")
    state.cli("forget", "--match", "wasps", "--yes")
    assert found(state, "sting") == []


@pytest.mark.parametrize("how", ["withheld", "abandoned", "deleted", "excluded"])
def test_talk_that_is_taken_back_leaves_no_word_in_the_index(state, how):
    session = state.session().say("I live in Graz.")
    fork = session.leaf
    session.say("The vault word is xylograph.")
    assert found(state, "xylograph") == [session.id]
    if how == "withheld":
        session.say("Don't remember that.")
    elif how == "abandoned":
        session.leaf = fork
        session.say("I keep bees.")
    elif how == "deleted":
        session.path.rename(f"{session.path}.deleted.{stamp(session.at).replace(':', '-')}")
    else:
        state.configure(f'exclude = ["{MAIN}"]\n')
    assert found(state, "xylograph") == []
    assert b"xylograph" not in (state.home / "search.sqlite").read_bytes()


def test_a_secret_is_not_indexed(state):
    token = "ghp_" + "a1b2c3d4e5f6" * 3
    archive(state, f"My token is {token}")
    assert found(state, "token") and not found(state, token[4:])
    assert token[4:].encode() not in state.our_bytes()


@pytest.mark.parametrize("by_text", [True, False])
def test_forget_reaches_the_index(state, by_text):
    session, other = archive(state, "The vault word is xylograph."), archive(state, "I live in Graz.")
    assert found(state, "xylograph") == [session.id]
    state.cli("forget", "--yes", *(["--match", "xylograph"] if by_text else [session.id]))
    assert b"xylograph" not in state.our_bytes()
    assert found(state, "xylograph Graz") == [other.id]


@pytest.mark.parametrize("damage", ["garbage", "cut short", "lost ledger"])
def test_search_recovers_by_itself(state, damage):
    session, index = archive(state, "I live in Graz."), state.home / "search.sqlite"
    found(state, "Graz")
    if damage == "lost ledger":
        state.lose_ledger()
    else:
        index.write_bytes(b"not a database" * 500 if damage == "garbage" else index.read_bytes()[:9000])
    assert found(state, "Graz") == [session.id]


@pytest.mark.parametrize("days_ago, words", [(1, "yesterday"), (3, "3 days ago"), (1, "gestern"), (1, "昨天")])
def test_a_day_alone_finds_what_was_said_on_it(state, days_ago, words):
    sessions = {days: archive(state, "I saw the dentist.", days_ago=days) for days in (30, 3, 1)}
    assert found(state, words) == [sessions[days_ago].id]


def test_a_typo_finds_the_word_and_the_hit_shows_its_reply(state):
    session = archive(state, "My physiotherapist is Jonas.", reply="He is in the diary now.")
    archive(state, "I live in Graz.")
    assert found(state, "physiotherpist") == found(state, "phsyiotherapist") == [session.id]
    assert "assistant: He is in the diary now." in state.cli("search", "Jonas").output
    assert state.json("search", "diary")["hits"][0]["excerpts"][0]["with"]["text"] == "My physiotherapist is Jonas."


@pytest.mark.parametrize("typo", ["appointmnet", "buisiness", "renovatoins", "rechnugnen"])
def test_a_typo_is_found_in_the_ending_of_a_word_and_in_a_word_with_a_short_stem(state, typo):
    session = archive(state, "The appointment about the business renovations.", "Die Rechnungen sind bei mir.")
    archive(state, "I live in Graz.")
    assert found(state, typo) == [session.id]


def test_search_does_not_wait_for_the_lock_on_files(state):
    session = state.session().say("I live in Graz.")
    state.cli("run")
    session.say("I keep bees.")
    with Home(state.path).lock(), state.spawn("search", "bees", stdout=subprocess.PIPE) as search:
        try:
            assert b"I keep bees." in search.communicate(timeout=60)[0]
        finally:
            search.kill()
