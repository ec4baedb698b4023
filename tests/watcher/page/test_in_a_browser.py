"""The page in headless Chromium."""

import re
import time
from contextlib import closing
from pathlib import Path

import pytest

from processors.turns import Item
from tests.support.browser import DESKTOP, PHONE, chromium
from tests.support.recalling import recalled
from tests.support.state import day_of, noon
from watcher.home import Home
from watcher.ledger import Ledger, items

pytestmark = pytest.mark.browser

MARKUP = "My parcel tag is </p></pre></script><img src=tag.png><script>document.title='ran'</script> {{ 7*7 }}"
PARCELS = 70


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, state):
    """Opens the page. Whatever a test does there, the page may make no request and log no error."""
    complaints, pages = [], []

    def visit(**device):
        address = Path(state.json("view")["file"]).as_uri()
        page = browser.new_page(**device)
        page.on("request", lambda request: request.url == address or complaints.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.goto(address)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert complaints == []


@pytest.fixture
def talk(state):
    state.session(at=noon(70)).say("My dog is called Biscotti.", "Remember that my café is in Zürich.").reset()
    state.session(at=noon(2)).say("My daughter Mila is allergic to peanuts.").reset()
    state.cli("run", "--all")
    with closing(Ledger(Home(state.path))) as ledger:
        for number in range(PARCELS):
            text = f"Parcel {number} has the label {'XQ' * 40}{number}."
            items.add(ledger, items.added_episode("main"), Item("fact", text, int(noon() * 1000), "", revises=0))


def shown(page, where=".items"):
    return page.locator(f"{where} li:visible p").all_inner_texts()


def test_peoples_text_stays_text(state, visit):
    state.session("agent:main:telegram:group:<b id=key>").say("Hello.").reset()
    state.session().say(MARKUP, reply=MARKUP).reset()
    state.cli("run")
    state.cli("remember", MARKUP)
    session, question = state.session(at=time.time()), f"What was my parcel tag? {MARKUP}"
    recalled(state, session, question)
    session.say(question)
    page = visit(**DESKTOP)
    page.click("text=It drew 1 exchange")
    assert MARKUP in shown(page)
    assert [text.endswith(MARKUP) for text in shown(page, "[id$=recalls]")] == [True] * 3
    assert "<b id=key>" in page.text_content(".calendar")
    assert page.locator("body :is(img, script, #key)").count() == 0


def test_the_filter_finds_rows_that_were_folded_away_and_gives_the_page_back(talk, visit):
    page = visit(**DESKTOP)
    before = page.inner_text("main")
    page.keyboard.type("/ZURICH cafe")
    assert ["Zürich" in text for text in shown(page)] == [True]
    assert page.inner_text("#found") == "1 found"
    page.fill("#filter", "parcel")
    assert (len(shown(page)), page.inner_text("#found")) == (10, f"{PARCELS} found")
    page.click("text=Show 50 more of 60")
    page.click("text=Show 10 more")
    assert len(set(shown(page))) == PARCELS
    page.fill("#filter", "[(*")
    assert (shown(page), page.inner_text("#found")) == ([], "0 found")
    page.fill("#filter", "")
    assert page.inner_text("main") == before


def test_a_day_of_the_calendar_shows_what_was_saved_on_it(talk, visit):
    page = visit(**PHONE)
    old = page.locator(f"[data-on='{day_of(noon(70))}']")
    assert old.bounding_box()["x"] < 0
    for _ in range(page.locator(".month").count()):
        page.tap("[aria-label='Earlier month']")
    assert old.bounding_box()["x"] > 0
    old.tap()
    assert "2 messages in 1 session" in shown(page, ".calendar .rows")[0]
    assert set(re.findall("Biscotti|Zürich|Mila", "".join(shown(page, ".of-the-day")))) == {"Biscotti", "Zürich"}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_and_can_be_read_in_either_scheme(talk, visit, scheme):
    page = visit(**PHONE, color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    pairs = page.evaluate("""() => [...document.querySelectorAll("body *")].filter((e) => e.innerText).map((e) => {
        let under = e;
        while (getComputedStyle(under).backgroundColor === "rgba(0, 0, 0, 0)") under = under.parentElement;
        return [getComputedStyle(e).color, getComputedStyle(under).backgroundColor];
    })""")
    levels = {(luminance(ink) + 0.05, luminance(paper) + 0.05) for ink, paper in pairs}
    assert {ink > paper for ink, paper in levels} == {scheme == "dark"}
    assert min(max(pair) / min(pair) for pair in levels) >= 4.5  # WCAG's level AA


def test_without_scripts_every_row_can_be_reached(talk, visit):
    page = visit(**PHONE, java_script_enabled=False)
    assert page.locator(".items li:visible").count() == PARCELS + 3
    assert page.locator("#filter").is_hidden()


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
