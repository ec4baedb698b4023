"""Secrets that only the talk around them gives away: the answer to "what is your password?", and its echoes."""

import re
from collections.abc import Iterable, Mapping

from processors.language.sentences import sentences
from processors.redact import Redacted
from processors.redact.values import is_plain_word, is_unmistakable, looks_secret
from processors.turns import Turn

ECHO_MESSAGES = 5  # of the user's, within which a secret is likely to be repeated
_MOST_SECRETS = 100  # each is looked for in every later turn

_NAMES = {
    "password": (
        "password", "passphrase", "passcode", "passwort", "kennwort", "mot de passe", "contraseña", "senha",
        "wachtwoord", "hasło", "lösenord", "пароль", "密码", "密碼", "パスワード", "비밀번호",
        "credentials", "login details", "zugangsdaten", "wifi key", "wi-fi key", "pw",
    ),
    "api key": ("key", "secret", "schlüssel", "clé", "密钥"),
    "token": ("token", "токен", "令牌"),
    "pin": ("pin",),
}  # fmt: skip
_ASKS = (
    r"[?？]|:\s*$|\b(?:send|paste|give|tell|enter|type|provide|share|(?<!you )need|reply with|drop|let me (?:know|have)"
    r"|schick\w*|gib|nenn\w*|brauche|envo\w+|donne\w*|besoin|envía\w*|dime|necesito|preciso|пришли\w*|введи\w*)\b|请|ください"
)
_NO_REQUEST = (
    r"\W*(?:did|does|is|was|has|should|shall|want|do you want|would you like)\b"
    r"|.*\b(?:never|don't|do not|won't|no need to) (?:share|send|paste|give|tell|need)"
)
_ABOUT_ONE = r"s?[ -](?:manager|reset|policy|hint|length|limit|count|budget|usage|santa)|manager"
_REPLIES = """yeah yep nope sure thanks thank done later wait sorry cancel skip stop never nevermind dunno please hello
    maybe tomorrow tonight today continue proceed retry help huh hmm hmmm great cool perfect forgot unsure nein danke
    später merci gracias vale moment okay alright nothing neither both unfortunately absolutely definitely certainly"""
_WORD = r"""[^\s"'`“”„«»\u3000-\u9fff\uff00-\uffef]+"""
_LEAD_IN = r"(?i)^(?:(?:sure|ok|okay|yes|ja)\W+)?(?:it['’]?s|it is|es ist|es lautet|c['’]est)\s+"


class Disclosures:
    """Follows one episode in order. `before` is its last few turns, already redacted."""

    def __init__(self, before: Iterable[Turn] = ()) -> None:
        self.secrets: dict[str, str] = {}  # value -> what it is
        self._question = ""  # the agent's last message, until it is answered
        self._last_reply = ""
        self._messages_since = ECHO_MESSAGES
        self._tries = 0
        for turn in before:
            self._follow(turn)

    @property
    def may_yet_be_echoed(self) -> bool:
        return self._messages_since < ECHO_MESSAGES

    def conceal(self, turn: Turn) -> Turn:
        self._messages_since += turn.role == "user"
        given = dict(turn.text.secrets) if isinstance(turn.text, Redacted) else {}
        if turn.role == "user" and self._tries:
            given |= _answers(turn.text, self._question)
        if turn.role == "user":
            given = _volunteered(turn.text, self._last_reply) | given
        else:  # the agent's examples are often plain words
            given = {value: what for value, what in given.items() if looks_secret(value, what)}
        if given := {value: what for value, what in given.items() if not is_plain_word(value)}:
            self.secrets = dict(list((self.secrets | given).items())[-_MOST_SECRETS:])
            self._messages_since = 0
        self._follow(turn)
        return (
            turn._replace(text=without(str(turn.text), self.secrets))
            if self.secrets or type(turn.text) is not str
            else turn
        )

    def _follow(self, turn: Turn) -> None:
        if turn.role == "assistant":
            self._last_reply = turn.text
            # "That did not work. Try again?" and "Sure, go ahead." leave the question open.
            if _asked_for(turn.text):
                self._question, self._tries = turn.text, 3
            else:
                self._tries = self._tries if self._tries and _keeps_asking(turn.text) else 0
        elif turn.role == "user":
            self._tries = max(0, self._tries - 1)


def without(text: str, secrets: Mapping[str, str]) -> str:
    for value in sorted((value for value in secrets if value in text), key=len, reverse=True):
        alone = rf"(?<![A-Za-z0-9])(?<!\[redacted: ){re.escape(value)}(?![A-Za-z0-9])"
        text = re.sub(alone, f"[redacted: {secrets[value]}]", text)
    return text


def _keeps_asking(text: str) -> bool:
    return len(text) < 120 and bool(re.search(r"(?i)\b(?:again|go ahead|ready|take your time|noch ?mal)\b", text))


def _named(text: str) -> list[str]:
    """The kinds of secret that a lower-cased text speaks of."""
    present = [(name, what) for what, names in _NAMES.items() for name in names if name in text]
    text = re.sub(r"\[redacted: [a-z ]+\]", "", text) if present else text
    return list(dict.fromkeys(what for name, what in present if re.search(_as_noun(name), text)))


def _asked_for(text: str) -> list[str]:
    """The kinds of secret that the end of a message asks for."""
    if not _named(text[-400:].lower()):
        return []
    parts = [part.lower() for part in sentences(text[-400:])]
    # In "It wants a password. What is it?" the question comes a sentence later.
    follow_up = r"(?:what is|what's|send|paste|share|give me|tell me|have|enter) it\b"
    if not any(re.search(follow_up, part) for part in parts):
        parts = [part for part in parts if re.search(_ASKS, part) and not re.match(_NO_REQUEST, part)]
    return _named(" ".join(parts))


def _as_noun(name: str) -> str:
    if name == "key":  # not "the key dates"
        return r"(?:api|access)[ _-]?key\b|\bkey(?=[.,:?!]| (?:for|from|here|you)\b|$)"
    start = "(?<![a-z])" if name in ("pin", "pw") else ""
    return rf"{start}{name}(?![a-z])(?!{_ABOUT_ONE})"


def _words(text: str) -> list[str]:
    return [word.lstrip("(*").rstrip(".,;:)?*") for word in re.findall(_WORD, text)]


def _volunteered(text: str, reply: str) -> dict[str, str]:
    """Where the agent only spoke of a secret, the answer must be little but a value that looks like one."""
    if len(text) > 300 or not re.search(r"\d", text) or len(words := _words(text)) > 6:
        return {}
    is_alone = len(_words(re.sub(_LEAD_IN, "", text.strip()))) == 1
    return {
        word: what
        for what in reversed(_named(reply[-2000:].lower()))
        for word in words
        if word not in reply and re.search("[a-z]", word) and looks_secret(word, what)
        if is_alone or what == "password" and is_unmistakable(word)
    }


def _answers(text: str, question: str) -> dict[str, str]:
    kinds = _asked_for(question)
    if len(text) > 2000:
        return {}
    words = _words(text)
    is_short = len(words) <= 25
    found = {
        word: what
        for what in reversed(kinds)
        for word in words
        if (is_short or len(word) >= 16) and word not in question and looks_secret(word, what)
    }
    whole = _bare_answer(text, question)
    is_choice = re.search(r"(?i)\b(?:which|where|should i|shall i|want me to|did you|who|when)\b", question)
    if found or is_choice or not kinds or whole.lower().rstrip("!") in _REPLIES.split():
        return found
    if "password" in kinds and whole.lower() not in question.lower():
        parts = whole.split(" ")
        is_phrase = "passphrase" in question.lower() and len(parts) <= 8 and not any(map(is_plain_word, parts))
        if is_phrase or re.fullmatch(r"[!-~À-ž]+(?<!\?)", whole):
            return {whole: "password"}
    is_generated = re.fullmatch(r"(?a)(?=.*\d|(?=.*[a-z][A-Z])\w{20})[\w.+/=:~-]{8,}", whole)
    is_named = re.search(r"(?i)api|access|secret|token|pin|密钥|令牌|токен", question)  # a "key" may be any kind
    return {whole: kinds[0]} if is_generated and is_named else {}


def _bare_answer(text: str, question: str) -> str:
    """The answer less its courtesies, and less the user's name if that was asked for too."""
    whole, lead_ins = re.subn(_LEAD_IN, "", text.strip())
    whole = whole.partition(", ")[0] if lead_ins else whole
    whole = re.sub(r"(?i),? (?:thanks|thank you|thx|danke|merci)\W*$", "", whole)
    if re.search(r"(?i)user ?name|e-?mail|login|credentials|benutzer", question):
        whole = re.sub(r"^\S+(?:\n| / |, )(?=\S+$)", "", whole)
    return whole.strip("\"'`“”„«».")
