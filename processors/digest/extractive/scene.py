"""An exchange as the rules see it: scored, and with what came just before."""

import re
from collections.abc import Sequence
from datetime import datetime, tzinfo
from functools import cached_property

from processors.digest.extractive import follow_ups, replies, scorer, standing
from processors.digest.extractive.exchange import ESSAY, Exchange, is_correction, is_question, is_request
from processors.items.attributes import attribute_in
from processors.items.contrasts import cancelled_in
from processors.items.similarity import topic
from processors.language.dates import mentions
from processors.language.prose import clip
from processors.language.reading import Reading, read, size_of
from processors.language.sentences import sentences
from processors.learned import Features
from processors.turns import HOUR, Turn

_LOOK_BACK = 8  # exchanges
_BRIEF = 20  # words; in a longer message, "now" and a number seldom belong together
_BUSY = 8  # tool calls
_VALUE = re.compile(r"[€$£]?\d+(?:[-.:,]\d+)*(?: ?(?:[ap]m|uhr)\b)?|[一二两三四五六七八九十]+点", re.IGNORECASE)
_DENIES = re.compile(
    r"(?i)\b(?:not|never|nicht|(?:have|has|is|was|did)n['’]?t|(?:if|whether) \w+|almost|nearly)"
    r"(?: (?:been|yet|had|have|get|got))* (\w+)|\btried to (\w+)"
)
_ENTRY = re.compile(r"(?i)(?:added|on (?:the|your) list|to.do|reminder(?: set)?)[^.:]{0,20}: ")
_APOLOGIES = read("sorry oops typo wait").content
_NO_VERBS = ("now", "actually", "instead", "anymore", "jetzt")


class Scene:
    def __init__(self, talk: Sequence[Exchange], place: int, message: Turn, zone: tzinfo) -> None:
        self.exchange, self.message = talk[place], message
        recent = talk[max(0, place - _LOOK_BACK) : place]
        self.earlier = [each for each in recent if each.replies and message.at - each.replies[-1].at < 3 * HOUR]
        self._around = [*self.earlier[-4:], *talk[place : place + 6]]
        self.previous = self.earlier[-1] if self.earlier else None
        self.at = datetime.fromtimestamp(message.at / 1000, zone)
        self._alone: dict[str, scorer.Verdict] = {}

    @cached_property
    def features(self) -> Features:
        return scorer.of_exchange(self.exchange, self.previous, self.at)

    @cached_property
    def verdict(self) -> scorer.Verdict:
        """It is most of the digest's time, and most exchanges amid work are settled without it."""
        return scorer.verdict(self.features, self.exchange.is_wordy)

    @cached_property
    def revises(self) -> float:
        if self.is_amid_work:
            return 0.005
        said = self.exchange.said
        if _denies_a_change(said):
            return 0
        gives_new_value = said.has("changed") and said.exact and len(said.units) < _BRIEF
        gives_new_value = gives_new_value or bool((told := attribute_in(said.text)) and told.is_news and told.is_named)
        odds = scorer.revises(self.features, self.exchange.is_wordy)
        is_plain_news = gives_new_value or bool(cancelled_in(said.text))
        odds = max(odds, 0.55 * is_plain_news, 0.4 * said.has("allows"))  # the last may lift a rule
        return _as_score(max(odds, 0.9 * said.has("replans")))

    def revises_by(self, words: Reading) -> float:
        """In a long message, one sentence of news is drowned by the chat around it."""
        if len(self.exchange.said.units) < _BRIEF or self.is_amid_work or not self.revises:
            return self.revises
        alone = (scorer.revises(scorer.of_sentence(read(each)), False) for each in sentences(words.text))
        return max(self.revises, _as_score(max(alone, default=0)))

    @cached_property
    def _standing(self) -> dict[str, float]:
        is_about_work = self.exchange.tools or any(each.tools for each in self.earlier[-3:])
        is_in_doubt = not self.is_amid_work or standing.may_have_stalled(self.exchange)
        return standing.odds(self.exchange) if is_about_work and is_in_doubt and self.exchange.answer else {}

    def stands(self, *ways: str, least: float = 0.55) -> bool:
        """Whether its work has ended in one of these ways."""
        return sum(self._standing.get(way, 0) for way in ways) > least

    def is_stuck(self, *ways: str) -> bool:
        """Given that it was work, and not chat or news."""
        if not self.exchange.tools:
            return False
        return self.stands(*ways, least=max(0.2, 1.5 * self._standing.get(standing.DONE, 1)))

    @property
    def is_an_order(self) -> bool:
        """Whatever its wording, the assistant went to work on it."""
        ways = standing.DONE, standing.FAILED, standing.WAITS
        has_acted = not all(map(standing.ONLY_LOOKS.search, self.exchange.tools))
        has_acted = has_acted and (self.exchange.looked_outside or self.stands(standing.DONE))  # not a failed reminder
        return has_acted and self.stands(*ways, least=0.9) and not self.is_acknowledged

    @cached_property
    def is_complaint(self) -> bool:
        """Of earlier work, as "still broken" is."""
        is_report = not is_request(said := self.exchange.said) and not is_question(said) and not said.has("safety")
        return is_report and said.has("pending", "not") and self.stands(standing.FAILED, standing.WAITS)

    @cached_property
    def question(self) -> str:
        return replies.question_in(self.previous.answer) if self.previous else ""

    @cached_property
    def subject(self) -> str:
        return follow_ups.subject(self.exchange, self.earlier)

    @cached_property
    def restatement(self) -> str:
        """The start of a short reply that only says back what it was told, with no page or paste to draw on."""
        exchange = self.exchange
        if exchange.looked_outside or exchange.has_paste or len(exchange.answer) > 500:
            return ""
        statements = [entry.text for entry in replies.entries(exchange.answer) if entry.text[-1] not in "?？"]
        telling = [text for text in statements[:2] if self._restates(read(text))] or statements[:1]
        if len(topic(exchange.said.text)) <= 2 and statements and len(topic(statements[0])) > 2:
            telling = list(dict.fromkeys([statements[0], *telling]))  # it says what "passed" was about
        return replies.gist("\n".join(telling), 170).removesuffix(" …")

    def _restates(self, heard: Reading) -> bool:
        """A pleasantry such as "That's a relief" does not."""
        shares_words = bool(heard.content & self.exchange.said.content)
        is_dated = bool(mentions(heard.text, self.at, "future"))
        return shares_words or heard.exact or is_dated or heard.has("settled", "changed", "safety", "noted")

    @cached_property
    def is_a_schedule(self) -> bool:
        """A list, most of whose lines name a day."""
        lines = [" ".join(each.text for each in line) for line in self.exchange.lines]
        dated = sum(len(line) < 120 and bool(mentions(line, self.at, "future")) for line in lines) if lines[2:] else 0
        return dated >= max(2, len(lines) - 1)

    @property
    def is_acknowledged(self) -> bool:
        heard = self.exchange.heard
        is_filed = "filed" in heard.opening and len(heard.text) < 60 and not self.exchange.tools
        return len(heard.text) < 120 and heard.has("noted") or len(heard.text) < 14 and heard.has("okay") or is_filed

    @property
    def is_entered(self) -> bool:
        """The reply spells out an entry of the to-do list."""
        return bool(_ENTRY.match(self.exchange.heard.text))

    @property
    def is_only_recorded(self) -> bool:
        """Whatever tools were called only put something on a list or in a calendar."""
        is_entry = not self.exchange.looked_outside or all("calendar" in name for name in self.exchange.tools)
        return is_entry and (self.is_acknowledged or self.verdict.share("todo", "event") > 0.5)

    @property
    def is_discussed(self) -> bool:
        """A page of advice shows that the words set a subject. They were not handed over to be kept."""
        exchange = self.exchange
        return len(exchange.answer) > ESSAY and not exchange.tools and not exchange.heard.has("noted")

    @cached_property
    def is_amid_work(self) -> bool:
        """Amid a run of tool calls, even a plain statement steers that work, and is over with it."""
        calls = sum(len(each.tools) for each in self._around)
        return calls >= _BUSY and not self.is_acknowledged

    @property
    def is_make_believe(self) -> bool:
        goes_on = self.previous and self.previous.said.has("pretend") and len(self.exchange.answer) > 100
        return self.exchange.said.has("pretend") or bool(goes_on) and not self.exchange.heard.has("noted")

    @property
    def reports_action(self) -> bool:
        """Some gateways keep no tool calls, and a short "Booked, reference 4471" is all there is."""
        heard = self.exchange.heard
        return (
            len(heard.text) < 110 and heard.size >= 2 and heard.has("settled", "changed") and self.verdict.worth > 0.4
        )

    @property
    def settles(self) -> bool:
        """Whether the assistant answers, in a few words, that something is done with."""
        heard = self.exchange.heard
        is_brief = len(heard.text) < 60 and not self.exchange.looked_outside and not heard.has("noted")
        return is_brief and heard.has("settled") and self.verdict.share("closing") > 0.25

    def alone(self, words: Reading) -> scorer.Verdict:
        if words.text not in self._alone:
            self._alone[words.text] = scorer.verdict(scorer.of_sentence(words), self.exchange.is_wordy)
        return self._alone[words.text]

    def is_answered_by(self, words: Reading) -> bool:
        """Whether these few words answer the assistant's question, and do not just follow it."""
        if len(self.exchange.said.units) > 6 or words.has("question", "command") or not self.question:
            return False
        asked = read(self.question)
        if "yesno" in words.at(0):
            return not self.exchange.tools and not asked.has("self")  # "Shall I ...?" is an offer
        is_open = (asked.has("question", "particle") or "or" in asked.units) and not asked.opening & {"self", "request"}
        is_open = is_open or len(words.units) <= 2 and bool(mentions(words.text, self.at, "future"))
        is_bare = len(words.units) <= 2 or not words.text.isascii() or leans_back(words)
        return is_open and is_bare and words.size <= 3 and not words.has("self")

    def corrected_by(self, words: Reading) -> str:
        """The sentence that a bare "no, 4pm" puts right: the last that alone has its words or a value like its own."""
        if not is_correction(words):
            return ""
        named = {word for word in words.content - _APOLOGIES if not word[0].isdigit()}
        for each in reversed(self.earlier):
            told = each.sentences
            heard = [read(entry.text) for entry in replies.entries(each.answer)[:2]]
            is_next = each is self.previous  # a plain number is too common to be looked for further back
            shapes = {shape for shape in _shapes(words.text) if shape != "0" or is_next and not named}
            for candidates in (told, heard):
                like = [old for old in candidates if named & old.content or shapes & _shapes(old.text)]
                if like:
                    is_its_own = len(like) > 1 or size_of(named - like[0].content) > 2 and not shapes
                    return "" if is_its_own else clip(like[0].text, 160)
        return ""


def _as_score(odds: float) -> float:
    """An odd number of 200ths, so that it is none of the values that are no score."""
    return (2 * int(99.9 * odds) + 1) / 200


def _shapes(text: str) -> set[str]:
    return {
        re.sub(r"[ap]m", "m", re.sub(r"[\d一二两三四五六七八九十]+", "0", value.lower()))
        for value in _VALUE.findall(text)
    }


def leans_back(words: Reading) -> bool:
    """Whether the words need the talk before them: they name nothing, or point back before they name anything."""
    named = {word for word in words.content if not word[0].isdigit()}
    if words.names or not words.has("back"):
        return not named
    pointer = next(place for place in range(len(words.units)) if "back" in words.at(place))
    if pointer and "remember" in words.at(pointer - 1) and len(words.units) > pointer + 2:  # "remember that ..."
        return not named
    return pointer <= words.start and size_of(named) < 6 or min(size_of(named), len(topic(words.text))) < 3


def _denies_a_change(said: Reading) -> bool:
    """As "not paid yet" and "the code hasn't changed" do, whose words are those of news that ends something."""
    if not said.has("settled", "changed") and "tried" not in said.units:
        return False
    found = [match for match in _DENIES.finditer(said.text) if match[2] or match[1].lower() not in _NO_VERBS]
    if not any(match[2] or read(match[1]).has("settled", "changed") for match in found):
        return False
    rest = read(_DENIES.sub(" ", said.text))
    return not (rest.has("settled", "changed", "allows") or rest.exact)
