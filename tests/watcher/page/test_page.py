"""`holdover view`, short of a browser."""

import re
import time
from contextlib import closing
from html import unescape
from pathlib import Path

import pytest

from tests.support.recalling import recalled
from tests.support.state import DAY, HOUR, day_of, noon
from watcher.home import Home
from watcher.ledger import Ledger, spend
from watcher.page import rendering

GROUP, FRIEND, CRON = "agent:main:telegram:group:-100", "agent:main:telegram:direct:3", "agent:main:cron:nightly"
DOG = "My dog is called Biscotti."


def page_of(state, *arguments):
    return Path(state.json("view", *arguments)["file"]).read_text()


def day_in(page, at):
    (row,) = re.findall(rf'<li data-day="{day_of(at)}"[^>]*><h3>(.*?)</li>', page, re.S)
    return " ".join(unescape(re.sub("<.*?>", "", row)).split())


def test_the_page_is_private_and_holds_talk_that_is_not_saved_yet(state):
    state.session().say(DOG)
    assert "Biscotti" in page_of(state)
    assert (state.home / "memory.html").stat().st_mode & 0o777 == 0o600
    assert state.notes() == ""


def test_a_gateway_with_no_talk_gets_a_page_that_says_so(state):
    assert "Nothing is remembered yet" in page_of(state)


def test_other_conversations_are_counted_and_never_quoted(state):
    state.configure('owners = ["telegram:1"]')
    state.session().say(DOG, "My PIN is 4821.", sender="1").reset()
    state.session(GROUP).say("My cat is called Pretzel.", sender="1").reset()
    state.session(FRIEND).say("My horse is called Waffles.", sender="3").reset()
    state.session(CRON).say("My job is called Cronut.").reset()
    state.cli("run")
    page = page_of(state)
    assert set(re.findall("Biscotti|Pretzel|Waffles|Cronut|4821", page)) == {"Biscotti"}
    day = day_in(page, noon())
    assert "Saved 2 messages in 1 session agent:main:main" in day
    assert f"Skipped 1 message in 1 session {GROUP} · group chat" in day
    assert f"Skipped 1 message in 1 session {FRIEND} · not known to be the owner's talk" in day
    assert f"Skipped 1 session {CRON} · automated run" in day


def test_a_session_that_never_resets_has_a_state_for_each_local_day(state):
    state.configure_gateway(zone="Pacific/Auckland")
    session = state.session(at=noon(5) + 2 * HOUR).say(DOG)
    state.cli("run")
    state.daily(noon(3)).mkdir()
    session.at += DAY
    session.say("My cat is called Pretzel.")
    state.cli("run", code=1)
    session.at += DAY
    session.say("My goat is called Nougat.")
    page = page_of(state)
    assert [re.search("Saved|Failed|Waiting", day_in(page, noon(n)))[0] for n in (4, 3, 2)] == [
        "Saved",
        "Failed",
        "Waiting",
    ]
    assert state.daily(noon(3)).name in day_in(page, noon(3))


def test_the_next_handoff_is_the_one_that_the_preview_prints(state):
    state.session().say(DOG).reset()
    state.cli("run")
    shown = unescape(re.search("<pre[^>]*>(.*?)</pre>", page_of(state), re.S)[1])
    preview = state.json("handoff", "--session-key", "agent:main:main")["text"]
    assert shown.partition("\n## ")[2] == preview.partition("\n## ")[2] != ""


def test_items_stand_under_headings_with_the_ids_of_the_listing(state):
    state.session().say("My dentist appointment is on 3 March 2099 at 15:00.", DOG, "I live in Leipzig.").reset()
    state.cli("run")
    ids = {word: state.json("memory", word)["items"][0]["id"] for word in ("dentist", "Biscotti", "Leipzig")}
    state.cli("retire", ids["Leipzig"])
    sections = dict(re.findall(r'<section class="items">\s*<h2>(.*?) <(.*?)</section>', page_of(state), re.S))
    found = {word: [name for name, rows in sections.items() if ids[word][:8] in rows] for word in ids}
    assert found == {"dentist": ["Upcoming"], "Biscotti": ["Facts"], "Leipzig": ["No longer current"]}
    assert "Tue 3 Mar 2099 15:00" in sections["Upcoming"]
    assert "In the handoff" in sections["Facts"] and "In the handoff" not in sections["No longer current"]


def test_a_recall_is_shown_with_the_message_that_drew_it_unless_that_is_not_the_owners_to_see(state, set_clock):
    state.configure('owners = ["telegram:1"]\n[handoff]\nmode = "none"')
    state.session(at=noon(3)).say("The boiler was serviced by Halvorsen.", reply="Next in May.", sender="1").reset()
    state.session(FRIEND, at=noon(3)).say("The boiler was serviced by Waffles.", sender="3").reset()
    state.cli("run")
    spent, start = 0, time.time()
    main, friend = state.session(at=start), state.session(FRIEND, at=start)
    for session, sender, text in [
        (main, "1", "Who serviced the boiler?"),
        (main, "1", "Off the record: who serviced the boiler, Truffle?"),
        (friend, "3", "Who serviced the boiler, Pretzel?"),
    ]:
        session.at += 20
        set_clock(session.at)
        tokens = recalled(state, session, text, sender)["tokens"]
        assert tokens
        spent += tokens
        session.say(text, sender=sender)

    page = page_of(state)

    (recall,) = re.findall('<p dir="auto" class="message">(.*?)</li>', page, re.S)
    assert re.search(r"^Who serviced the boiler\?<.*Halvorsen.*Next in May", recall, re.S)
    assert not re.search("Waffles|Truffle|Pretzel", page)
    assert f"{spent} in 30 days" in page
    state.cli("forget", "--match", "Halvorsen", "--yes")
    assert "Halvorsen" not in page_of(state)


def test_tokens_that_a_model_spent_are_shown_by_day(state):
    state.cli("run")
    with closing(Ledger(Home(state.path))) as ledger:
        for days_ago, tokens in [(2, 1200), (2, 300), (1, 40), (31, 9)]:
            spend.reserve(ledger, "main", "", day_of(noon(days_ago)), tokens, 0)
    assert re.findall("<td>0</td><td>(.*?)</td>", page_of(state)) == ["40", "1,500"]


def test_each_agent_is_shown_unless_one_is_chosen(state):
    state.configure_gateway(agents={"list": [{"id": "main"}, {"id": "work"}]})
    state.session().say(DOG)
    state.session("agent:work:main", agent="work").say("My boss is called Okonkwo.")
    assert set(re.findall("Biscotti|Okonkwo", page_of(state))) == {"Biscotti", "Okonkwo"}
    assert set(re.findall("Biscotti|Okonkwo", page_of(state, "--agent", "work"))) == {"Okonkwo"}


def test_an_earlier_page_is_replaced_and_made_private_again(state, tmp_path):
    output = tmp_path / "page.html"
    output.touch()
    state.cli("view", "--output", output)
    output.chmod(0o644)
    state.session().say(DOG)
    assert "Biscotti" in page_of(state, "--output", output)
    assert output.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "code", "why"),
    [("MEMORY.md", 2, "is not a page of ours"), (".", 2, "is not a page of ours"), ("no/page.html", 1, "no such file")],
)
def test_a_bad_output_is_refused_and_nothing_is_lost(state, name, code, why):
    (state.workspace / "MEMORY.md").write_text("Mine.")
    assert why in state.cli("view", "--output", state.workspace / name, code=code).stderr
    assert [path.read_text() for path in state.workspace.iterdir()] == ["Mine."]


def test_what_is_forgotten_while_the_page_is_made_does_not_reach_it(state, monkeypatch):
    def render_then_forget(*arguments):
        monkeypatch.setattr(rendering, "render", render)
        page = render(*arguments)
        assert b"Biscotti" in page
        state.cli("forget", "--match", "Biscotti", "--yes")
        return page

    state.session().say(DOG).reset()
    render = rendering.render
    monkeypatch.setattr(rendering, "render", render_then_forget)
    assert "Biscotti" not in page_of(state)


def test_forget_empties_the_pages_that_it_finds_and_names_the_others_even_with_a_new_ledger(state, tmp_path):
    state.session().say(DOG).reset()
    state.cli("run")
    kept, moved, reused = (tmp_path / f"{name}.html" for name in ("kept", "moved", "reused"))
    for arguments in ((), *(("--output", path) for path in (kept, moved, reused))):
        assert "Biscotti" in page_of(state, *arguments)
    printed = state.cli("view", "--output", "-").stdout
    assert "Biscotti" in printed and printed.rstrip().endswith("</html>")
    moved.rename(tmp_path / "elsewhere.html")
    reused.write_text("Mine.")
    state.lose_ledger()

    beyond = "\n".join(state.json("forget", "--match", "Biscotti", "--yes")["out_of_reach"])

    assert b"Biscotti" not in state.our_bytes() + kept.read_bytes()
    assert reused.read_text() == "Mine."
    assert f"any copy of the page {kept}" in beyond
    assert f"the page that was written to {moved}" in beyond
    assert "`holdover view --output -` printed" in beyond
    assert "Biscotti" not in page_of(state, "--output", kept)


def test_a_page_in_the_workspace_comes_with_a_warning(state, tmp_path):
    assert "workspace" in "".join(state.json("view", "--output", state.workspace / "page.html")["notices"])
    assert not state.json("view", "--output", tmp_path / "page.html")["notices"]
