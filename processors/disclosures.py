"""Secrets that only the talk around them gives away: the answer to "what is your password?", and its echoes."""

import re
from collections.abc import Iterable, Mapping

from processors.redact import Redacted, is_plain_word, looks_secret
from processors.turns import Turn

ECHO_MESSAGES = 5  # of the user's, within which a secret is likely to be repeated
_MOST_SECRETS = 100  # each is looked for in every later turn

_NAMES = {
    "password": (
        "password", "passphrase", "passcode", "passwort", "kennwort", "mot de passe", "contraseña", "senha",
        "wachtwoord", "hasło", "lösenord", "пароль", "密码", "密碼", "パスワード", "비밀번호",
    ),
    "api key": ("api key", "api-key", "api_key", "access key", "secret", "api-schlüssel", "clé api", "密钥"),
    "token": ("token", "токен", "令牌"),
    "pin": ("pin",),
}  # fmt: skip
_ASKS = (
    r"[?？]|:\s*$|\b(?:send|paste|give|tell|enter|type|provide|share|need|reply with|drop|let me (?:know|have)"
    r"|schick\w*|gib|nenn\w*|brauche|envo\w+|donne\w*|besoin|envía\w*|dime|necesito|preciso|пришли\w*|введи\w*)\b|请|ください"
)
_ABOUT_ONE = r"s?[ -](?:manager|reset|policy|hint|length|limit|count|budget|usage|santa)|manager"
_REPLIES = """yeah yep nope sure thanks thank done later wait sorry cancel skip stop never nevermind dunno please hello
    maybe tomorrow tonight today continue proceed retry help huh hmm hmmm great cool perfect forgot unsure nein danke
    später merci gracias vale moment okay alright nothing neither both"""
_WORD = r"""[^\s"'`“”„«»\u3000-\u9fff\uff00-\uffef]+"""
_LEAD_IN = r"(?i)^(?:(?:sure|ok|okay|yes|ja)\W+)?(?:it['’]?s|it is|es ist|es lautet|c['’]est)\s+"


class Disclosures:
    """Follows one episode in order. `before` is its last few turns, already redacted."""

    def __init__(self, before: Iterable[Turn] = ()) -> None:
        self.secrets: dict[str, str] = {}  # value -> what it is
        self._question = ""  # the agent's last message, until it is answered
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
        if turn.role != "user":  # the agent's examples are often plain words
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


def _asked_for(text: str) -> list[str]:
    """The kinds of secret that the end of a message asks for."""
    end = text[-400:].lower()
    named = [(name, what) for what, names in _NAMES.items() for name in names if name in end]
    if not named:
        return []
    end = re.sub(r"\[redacted: [a-z ]+\]", "", end)
    sentences = re.split(r"(?<=[.!?。？])\s+", end)
    # In "It wants a password. What is it?" the question comes a sentence later.
    follow_up = r"(?:what is|what's|send|paste|share|give me|tell me|have|enter) it\b"
    asking = " ".join(s for s in sentences if re.search(_ASKS, s) or re.search(follow_up, end))
    found = (what for name, what in named if re.search(_as_noun(name), asking))
    return list(dict.fromkeys(found))


def _as_noun(name: str) -> str:
    start = "(?<![a-z])" if name == "pin" else ""
    return rf"{start}{name}(?![a-z])(?!{_ABOUT_ONE})"


def _answers(text: str, question: str) -> dict[str, str]:
    kinds = _asked_for(question)
    if len(text) > 2000:
        return {}
    words = [word.lstrip("(*").rstrip(".,;:)?*") for word in re.findall(_WORD, text)]
    is_short = len(words) <= 25
    found = {
        word: what
        for what in reversed(kinds)
        for word in words
        if (is_short or len(word) >= 16) and word not in question and looks_secret(word, what)
    }
    whole = re.sub(_LEAD_IN, "", text.strip()).strip("\"'`“”„«».")
    is_choice = re.search(r"(?i)\b(?:which|where|should i|shall i|want me to|did you|who|when)\b", question)
    if found or is_choice or not kinds or whole.lower().rstrip("!") in _REPLIES.split():
        return found
    if "password" in kinds and whole.lower() not in question.lower():
        parts = whole.split(" ")
        is_phrase = "passphrase" in question.lower() and len(parts) <= 8 and not any(map(is_plain_word, parts))
        if is_phrase or re.fullmatch(r"[!-~À-ž]+(?<!\?)", whole):
            return {whole: "password"}
    return {whole: kinds[0]} if re.fullmatch(r"(?a)(?=.*\d)[\w.+/=:~-]{8,}", whole) else {}
