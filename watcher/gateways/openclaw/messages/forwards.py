"""Which Telegram messages were forwarded. Newer transcripts do not say, but the gateway's cache of messages does."""

import re
from contextlib import suppress
from pathlib import Path

from processors.turns import FORWARDED
from watcher import clock
from watcher.errors import HoldoverError
from watcher.files import exists
from watcher.gateways.common.database import connect
from watcher.gateways.common.parsing import parse
from watcher.gateways.common.values import Json, as_id, as_text, as_time, dig
from watcher.gateways.openclaw.folders import state_database

_FORWARDS = """SELECT value_json FROM plugin_state_entries
    WHERE plugin_id = 'telegram' AND namespace = 'telegram.message-cache' AND instr(value_json, '"forward_origin"')"""
_PATIENCE = 0.2  # seconds; a turn may be waiting
_MARKUP = re.compile(r"\]\([^()\s]*\)|```\w+\n")  # the gateway writes Telegram's styles as Markdown
_WORD = re.compile(r"[^\W_]+")
_ALIKE = 0.8


class Forwards:
    def __init__(self, state_dir: Path) -> None:
        self._path = state_database(state_dir)
        self._by_time: dict[int, list[Json]] = {}
        self._read_at = 0

    def include(self, message: Json, words: str, stored_at: int) -> bool:
        """A message is cached before it is stored, so one reading of the cache serves all that are older."""
        if stored_at >= self._read_at:
            self._read()
        forwards = self._by_time.get(as_time(message.get("timestamp")))
        return bool(forwards and _is_made_of(forwards, message, words))

    def _read(self) -> None:
        self._read_at = clock.now()
        with suppress(HoldoverError):  # the talk is worth more than the marks
            if not exists(self._path):
                return
            with connect(self._path, _PATIENCE) as database:
                rows = database.rows(_FORWARDS)
            self._by_time = {}
            for sent in (dig(entry, "sourceMessage") for (value,) in rows for entry in parse(value)[0]):
                if _is_someone_elses(sent):
                    self._by_time.setdefault(as_time(sent.get("date")), []).append(sent)


def as_forwarded(text: str) -> str:
    """As a block quote, its words give no item, and recall can still find them."""
    return text if text == FORWARDED else "\n> ".join([FORWARDED, *text.splitlines()])


def _is_someone_elses(sent: object) -> bool:
    """A forward from a person who hides their account has only their name."""
    origin, sender = dig(sent, "forward_origin"), dig(sent, "from")
    name = " ".join(filter(None, (as_text(dig(sender, part)) for part in ("first_name", "last_name"))))
    is_own = dig(origin, "sender_user", "id") == dig(sender, "id") or dig(origin, "sender_user_name") == name
    return bool(origin) and not is_own


def _is_made_of(forwards: list[Json], message: Json, text: str) -> bool:
    """The gateway may join several forwards, and the sender's own comment is sent in the same second."""
    sender = as_id(dig(message, "__openclaw", "senderId"))
    forwards = [sent for sent in forwards if sender in ("", as_id(dig(sent, "from", "id")))]
    if dig(message, "__openclaw", "media") or message.get("MediaPath"):
        return any("text" not in sent for sent in forwards)
    words, texts = _words(text), (_words(as_text(sent["text"])) for sent in forwards if "text" in sent)
    held = [each for each in texts if len(each & words) >= _ALIKE * len(each)]
    return bool(held) and len(words & set().union(*held)) >= _ALIKE * len(words)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(_MARKUP.sub(" ", text)))
