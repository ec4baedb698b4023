"""Find secrets by a word that names them, as in `token=...` or "my password is ..."."""

import re
from collections.abc import Iterator

from processors.patterns import compiled
from processors.redact.patterns import SIGN, Span
from processors.redact.values import (
    ORDINARY_WORDS,
    is_opaque,
    is_ordinary,
    is_reference,
    is_unmistakable,
    looks_secret,
    may_be_password,
)

_LONGEST_VALUE = 300

# The patterns from here on are matched against the lower-cased text.
_VALUE = (
    r"""(?:\\?["“„«「]|['`‘])(?P<quoted>(?:(?<=")(?:[^"\\\n]|\\[^"\n]){1,200}+|(?<=')[^'\n]{1,200}+"""
    r"""|(?<=`)[^`\n]{1,200}+|(?<=[“„«「‘])[^“”»」’"\n]{1,200}+))(?=[\\"'`“”»」’])"""
    rf"""|["'`]?(?P<bare>[^\s"'`\u3000-\u9fff\uff00-\uffef]{{1,{_LONGEST_VALUE}}}+)"""
)
_VERB = (
    r"(?:(?: (?:for|of|to|on|at|für|fürs|vom|von|zum|zur|de|du|del|para|pour|от|для)(?: [^\s,;]{1,40}){1,4}?)?"
    r"(?: (?:is|was|will be|should be|(?:has been |was |is )?(?:changed|set|reset) to|ist|lautet|war|es|est|è|é)|'s)"
    r"(?: (?:now|still|just|actually|jetzt|nun))?:?[ \n]{1,3}"
    r"| to | auf | ?(?:就是|是|为|為|改成了?|改为|设为|设置为|は|는|은)[:：]? ?)"
)
_NAMED = rf"(?:(?P<sign>{SIGN})|(?P<verb>{_VERB})|[ \t]{{1,3}}|(?<![a-z]))(?:{_VALUE})"

# Further from its name, a value counts only if it looks like a secret. What lies between must say which one is meant
# ("for the router", "I use", "_prod"), and not make another noun of it ("password manager") or begin another clause.
_WHICH = (
    "for|of|to|on|at|in|from|that|which|i|we|you|he|she|they|used|here|now|again|below|für|fürs|vom|von|zum|zur|des|der"
    "|im|bei|das|de|du|del|della|di|da|do|dos|para|pour|per|que|che|voor|van|för|til|till|dla|от|для|на|к"
)
_IS = (
    r"is|was|will be|would be|should be|(?:changed|set|reset) to|ist|lautet|heißt|war|es|est|c'est|sera|era|è|é|är|er"
    r"|jest|это|are|is going to be"
)
_NO_MORE = r"and|but|so|because|when|if|then|und|aber|et|mais|y|pero|is|was|ist|est|expire[sd]|user(?:name)?|id|code"
_LINK = (
    rf"(?:(?P<sign>{SIGN}| [-–—→] | -> )|,? (?:(?:{_IS})|it'?s|it is)(?: (?:now|still|just|jetzt))?(?: ?:|(?=\s))"
    r"|(?:就是|是|为|為|は|는|은)[:：]?)\s{0,8}(?:```\w{0,12}\n)?(?:\*\*)?"
)
_FAR = (
    r"(?:(?:[_-](?!key|access|file|path|dir|url|name|id|hint|len|min|max|pol|exp|ttl|count|type|env|reset|hash|strength"
    r"|attempt|iter|addr|model|mint|contract|timeout|limit|at\b)[a-z0-9]{1,20}){1,3}"
    rf"|(?:,? (?:{_WHICH})(?: (?!(?:{_NO_MORE})\b)[^\s,;:=!?]{{1,40}}(?<!\.)){{0,12}}?)?(?: ?\([^()\n]{{1,40}}\))?"
    r"(?:, [a-z' ]{2,30}(?:,|(?=:)))?"  # an aside, such as ", by the way"
    r"| (?P<what>(?!manager|reset|polic|hint|file|length|expir|rule|app|id|name|count|limit|issue|problem|error|ticket)"
    r"[\w-]{2,20})(?= ?:| e| è))"
    rf"{_LINK}(?:{_VALUE})"
)
_WHOSE = "my|the|our|your|his|her|their|mein|das|der|unser|mon|ma|le|la|mi|el|il|minha|meu|mijn|het|мой"
_AHEAD = (
    rf"""(?:^|(?<=\s))["'`“„«]?(?P<value>[^\s"'`“”„«»]{{4,200}}?)["'`“”»]?,? """
    rf"(?:[-–—] )?(?:{_IS}|as|als|como|comme|(?:that|this|it)(?:'s| is)) "
    rf"(?:{_WHOSE}) "
    r"(?:(?!(?:for|of|with|to|in|that|and|who|which)\b)[\w'-]{1,20} ){0,3}[\w-]{0,12}$"
)
# Anywhere later in the line, a value counts only if nothing but a secret looks so, and no other thing was named first.
_LOOSE = (
    r"""(?:\b(?:is|are|was|be|to|it's|still|now|and)[ :]|[,:=/|>?→])[ *]{0,3}["'`“]?"""
    r"""(?=(?P<value>[^\s"'`“”<]{8,200}?)["'`”*]{0,2}(?:[.,;]?[ \t]*(?:\n|$)|[.,;] | (?:and|\|)(?: |$)|</))"""
)
_OTHER_THING = (
    r"\b(?:code|id|number|ticket|order|model|version|file|branch|commit|hash\w*|sha\w*|error|manager|ssid|name|called"
    r"|user\w*|host|network|fingerprint|my|our)(?: is|:|=)? ?\S{0,12}$"
)
_NO_SECRET_KEY = (
    r"\b(?:public|pub|cache|idempotency|session|primary|foreign|partition|issue|sort|row|object|s3|redis|host|ssh|gpg"
    r"|pgp|product|the|a|this|that|with|for|duplicate|unique|lookup)[ _-]$"
)
_DETERMINER = rf"\b(?:{_WHOSE}) (?:[\w'-]+ ){{0,3}}[\w-]*$"
_PROSE = r"[a-z]+(?! (?:for|and|on|at) )(?: [a-z'-]+,?){3}"  # as in "**Password**: Enter the one you chose"
_QUALIFIER = (
    r"(?:api|access|secret|private|auth|bot|client|app|signing|encryption|master|account|refresh|gateway"
    r"|subscription|license|wifi|wpa)[ _-]?$"
)
_ANY_KEY = ("key", "schlüssel", "clé", "ключ", "キー")
_NAME_ENDS = rf" ?(?:[^\w ]|$)| (?:{_WHICH}|and|btw|by|if|so|but|und|please)\b"

# cue, the rest of the name, what it is
_NAMES = (
    ("pass", r"(?:wor[dt]|wd|phrase|code|ord(?:et)?|e(?<=mot de passe)|(?<=[_-]pass))(?![a-z])", "password"),
    ("psk", r"(?<![a-z]psk)(?![a-z])", "password"),
    ("salasana", "(?: on)?", "password"),
    ("heslo", "(?: je)?", "password"),
    ("pw", r"(?<![a-z]pw)d?(?![a-z])", "password"),
    ("kennwort", "", "password"),
    ("senha", r"(?<![a-z]senha)(?![a-z])", "password"),
    ("wachtwoord", "", "password"),
    ("mdp", r"(?<![a-z]mdp)(?![a-z])", "password"),
    ("clave", r"(?<![a-z]clave)(?: de acceso| (?:de (?:la )?)?api)?(?![a-z])", "secret"),
    ("secret", r"(?![a-z])", "secret"),
    ("token", r"(?![a-z])", "token"),
    ("key", r"(?![a-z])", "api key"),
    ("pin", r"(?<![a-z]pin)(?:[ -]?(?:code|number|nummer|码))?(?![a-z])", "pin"),
)
# Too common to say much by themselves: only a value that can be nothing else counts after them.
_WEAK_NAMES = (
    ("pass", r"(?<![a-z]pass)(?:words|word(?=[a-z]{2,12}\W{0,2}[:=])|(?=:| (?:is|for) | \S{0,30}\d))"),
    ("login", r"(?<![\w/.-]login)(?=:| (?:is|for|details)\b)"),
    ("cred", r"(?:s|entials)(?=[: ])"),
    ("zugangsdaten", ""),
    ("wifi key", ""),
    ("wi-fi key", ""),
)
_ALL_NAMES = (
    _NAMES
    + tuple((cue, "", "password") for cue in ("密码", "密碼", "口令", "パスワード", "비밀번호", "contraseña", "пароль"))
    + tuple((cue, "", "password") for cue in ("hasło", "mật khẩu", "पासवर्ड", "كلمة المرور"))
    + (("lösenord", "(?:et)?", "password"), ("şifre", "(?:m|si)?", "password"))
    + (("schlüssel", "", "api key"), ("clé", "(?: (?:d')?api)?", "api key"), ("ключ", "", "api key"))
    + (("токен", "", "token"), ("キー", "", "api key"))
    + (("密钥", "", "api key"), ("令牌", "", "token"), ("暗証番号", "", "pin"))
)


def labelled_secrets(text: str, lower: str) -> list[Span]:
    spans: list[Span] = []
    for cue, rest, what in _NAMES if text.isascii() else _ALL_NAMES:
        if cue[-1] in lower and cue in lower:
            spans += _named_values(text, lower, cue + rest, what)
    for cue, rest in _WEAK_NAMES:
        if cue in lower:
            spans += _loose_passwords(text, lower, cue + rest)
    return spans


def _named_values(text: str, lower: str, name: str, what: str) -> Iterator[Span]:
    done, value_after = 0, compiled(_NAMED).match
    for named in compiled(name).finditer(lower):
        if named.start() < done:
            continue
        before = lower[max(0, named.start() - 30) : named.start()]
        if before.endswith(("[redacted: ", "[redacted: api ", "[redacted: bot ", "[redacted: private ")):
            continue
        if what == "password" and before.endswith("1"):  # the password manager
            continue
        if distant := _distant_value(text, lower, named, before, what):
            yield distant
        elif what == "password":
            yield from _later_passwords(text, lower, named.end())
        if not (match := value_after(lower, named.end())):
            continue
        start, end = _value_span(text, match, before)
        phrase_end = _phrase_end(text, start, end) if what == "password" and match["verb"] and match["bare"] else end
        if text.count(" ", end, phrase_end) >= 3 or _is_secret(text[start:end], what, before, named[0], match):
            done = _long_value_end(lower, phrase_end) if match["bare"] and end - start == _LONGEST_VALUE else phrase_end
            yield start, done, what
        elif end - start == _LONGEST_VALUE:
            done = end


def _loose_passwords(text: str, lower: str, name: str) -> Iterator[Span]:
    for named in compiled(name).finditer(lower):
        yield from _later_passwords(text, lower, named.end())
        next_word = compiled(r" (\S{8,200}?)[.,]?(?=\s|$)").match(text, named.end())
        if next_word and is_unmistakable(next_word[1]):
            yield *next_word.span(1), "password"


def _later_passwords(text: str, lower: str, start: int) -> Iterator[Span]:
    line = text[start : start + 320].partition("\n")[0]
    if not compiled(r"\d").search(line):
        return
    for match in compiled(_LOOSE).finditer(lower, start, start + len(line)):
        at, end = match.span("value")
        if at - start > 100:
            return
        if is_unmistakable(text[at:end]) and not compiled(_OTHER_THING).search(lower, start, at):
            yield at, end, "password"


def _distant_value(text: str, lower: str, named: re.Match[str], before: str, what: str) -> Span | None:
    """A value some words after its name, on the next line, or ahead of it."""
    is_any_key = what == "api key" and named[0] in _ANY_KEY and not compiled(_QUALIFIER).search(before)
    # "My OpenWeather key" is a service's.
    if is_any_key and (not compiled(r"[a-z] $").search(before) or compiled(_NO_SECRET_KEY).search(before)):
        return None
    match = compiled(_FAR).match(lower, named.end())
    if not match and what in ("api key", "token"):
        match = compiled(rf", (?:{_VALUE})").match(lower, named.end())
    if match:
        start, end = _value_span(text, match, before)
        if end - start == _LONGEST_VALUE:
            return None
        value = text[start:end].removesuffix("**")
        if is_any_key and len(value) < 24 or what == "pin" and compiled(r" [A-Z][a-z]").match(text, end):
            return None
        is_last = bool(compiled(r"[.\"'`”»]?[ \t]*(?:\n|$)").match(text, end))
        is_whose = compiled(_DETERMINER).search(before) or not before.rpartition("\n")[2].strip()
        is_handed_over = what == "password" and is_last and is_whose and ":" in match[0] and not match["what"]
        if looks_secret(value, what) or (is_handed_over and may_be_password(value)):
            return start, start + len(value), what
    near = max(0, named.start() - 260)
    if compiled(_DETERMINER).search(before) and compiled(_NAME_ENDS).match(lower, named.end()):
        match = compiled(_AHEAD).search(lower, near, named.start())
        if match and looks_secret(text[slice(*match.span("value"))], what):
            return *match.span("value"), what
    return None


def _long_value_end(lower: str, end: int) -> int:
    stop = compiled(r"[\s\"'`]").search(lower, end)
    return stop.start() if stop else len(lower)


def _value_span(text: str, match: re.Match[str], before: str) -> tuple[int, int]:
    if match["quoted"]:
        return match.span("quoted")
    start, end = match.span("bare")
    value = text[start:end].partition("&")[0] if _in_query(before) else text[start:end]
    return start, start + len(value.rstrip(".,;:)]}\\?"))


def _in_query(before: str) -> bool:
    return bool(compiled(r"[?&][\w-]*$").search(before))


def _is_secret(value: str, what: str, before: str, name: str, match: re.Match[str]) -> bool:
    if what == "pin":
        return bool(compiled(r"\d{4,8}!?").fullmatch(value))
    if len(value) < (3 if what == "password" else 8) or value.startswith("--") or is_reference(value):
        return False
    assigned = match["sign"] and "`" not in match["sign"] or compiled(r"--[\w-]*$").search(before)
    if what != "password":
        return _is_credential(value, before, name, bool(assigned))
    said = match["verb"] and (match["verb"] not in (" to ", " auf ") or compiled("chang|set|änder").search(before))
    is_after_bold = match["bare"] and value.istitle() and "**" in (match["sign"] or "")
    if is_after_bold and compiled(_PROSE).match(match.string, match.start("bare")):
        return False
    if assigned or said:
        return bool(match["quoted"]) or not is_ordinary(value, match.string[match.end() : match.end() + 1] == " ")
    return len(value) >= 6 and bool(compiled(r"(?a)[^\s(]*\d{2}\S*|[A-Za-z]+\d\S*").fullmatch(value))


def _is_credential(value: str, before: str, name: str, assigned: bool) -> bool:
    """Most keys and tokens are no secret (`sort key`, `next token`), so the name and the value must both fit."""
    if " " in value or not value.isascii() or (value.startswith("0x") and len(value) == 42):  # a coin's address
        return False
    qualified = compiled(_QUALIFIER).search(before)
    in_variable = assigned and (before.endswith("_") or _in_query(before))
    if name in _ANY_KEY and not qualified:
        harmless = compiled(r"(?:public|cache|idempotency|session|primary|foreign|partition|issue)_$").search(before)
        return in_variable and not harmless and is_opaque(value)
    if in_variable or (assigned and (qualified or name == "secret")):
        return is_opaque(value) or bool(compiled(r"[\d-]|^[a-z]{16}|^[A-Z]{16}|[A-Z]{2}.*[a-z][A-Z]{2}").search(value))
    return is_opaque(value)


def _phrase_end(text: str, start: int, end: int) -> int:
    """A password said in prose may be several words: plain ones that run on to the end of the clause."""
    more = compiled(r"(?: [a-z]{2,20}){1,23}(?=[.,;!]|\n|$)").match(text, end)
    plain = text[start:end].isalpha() and not text.endswith("ed", start, end)
    return more.end() if more and plain and ORDINARY_WORDS.isdisjoint(more[0].split()) else end
