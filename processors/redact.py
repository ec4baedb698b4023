"""Replace secrets with placeholders, and leave every other exact value alone.

This runs on every message, so a pattern is compiled and tried only where a cheap search found its cue.
"""

import re
from collections.abc import Iterator
from functools import cache

Span = tuple[int, int, str]  # start, end, what it is

_compiled = cache(re.compile)
_ALNUM = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_KEY_MASK = bytes(ord("k" if b in _ALNUM + b"_-" else "." if b in b".:+/=" else " ") for b in range(256))
_DIGIT_MASK = bytes(ord("0" if b in _ALNUM[:10] else ".") for b in range(256))
_KEY_RUN, _DIGIT_RUN = b"k" * 20, b"0" * 15
_LONGEST_VALUE = 300

_TERMINAL_CODE = r"\x1b(?:\[[0-9;:?]{0,40}[A-Za-z]|\(B)?"
# Pasted from a terminal, a colour code often keeps all but its escape character.
_AFTER_COLOUR = r"(?<=[\[;]\dm)|(?<=[\[;]\d\dm)"

_SHAPES = r"""(?ax)
    (?:(?<![\w-])|COLOURED)(?P<token>eyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]*+){1,3}
      | [MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,40}(?![\w-]))
  | (?<![0-9])(?P<bot_token>\d{6,12}:AA[\w-]{30,}+)
  | (?:(?<![A-Za-z0-9])|COLOURED)(?P<api_key>
        sk-(?=[\w-]{0,60}?(?:[A-Z]|[a-z0-9]{20}))[\w-]{20,}+
      | (?:[sr]k_(?:live_|test_)?|whsec_|gh[pousr]_|hf_|gsk_|r8_|npm_|xai-|pplx-|csk-|ntn_|secret_|lin_api_
          |shp(?:at|ss|ca)_|do[opr]_v1_|sbp_|fc-|tvly-(?:dev-|prod-)?)[A-Za-z0-9]{20,}+
      | (?:github_pat_|glpat-|xox[abeprs]-|xapp-\d-|pypi-Ag|nvapi-|GOCSPX-|tskey-|ya29\.|hvs\.|AIza
          |AGE-SECRET-KEY-|sb_secret_|syt_)[\w-]{20,}+
      | SG\.[\w-]{20,24}\.[\w-]{40,}+
      | (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9]))
""".replace("COLOURED", _AFTER_COLOUR)
_CARD = (
    r"(?a)(?<![\w+/.=#-])(?:4|5[1-5]|2[2-7]|3[47]|35|6[025])(?<=\d)"
    r"(?:\d{13,15}|\d{2,3}(?P<gap>[ -])(?:\d{4}(?P=gap)\d{4}(?P=gap)\d{4}|\d{6}(?P=gap)\d{5}))(?![\w/]|[.-]\d)"
)

# The patterns from here on are matched against the lower-cased text.
_VALUE = (
    r"""(?:\\?["“„«「]|['`‘])(?P<quoted>(?:(?<=")(?:[^"\\\n]|\\[^"\n]){1,200}+|(?<=')[^'\n]{1,200}+"""
    r"""|(?<=`)[^`\n]{1,200}+|(?<=[“„«「‘])[^“”»」’"\n]{1,200}+))(?=[\\"'`“”»」’])"""
    rf"""|["'`]?(?P<bare>[^\s"'`\u3000-\u9fff\uff00-\uffef]{{1,{_LONGEST_VALUE}}}+)"""
)
_SIGN = r"""(?:\\?["']\]?|\*\*|`)?[ \t]{0,20}(?::=|=>|[:：]|=(?!=))(?:\*\*)?[ \t]{0,20}"""
_VERB = (
    r"(?:(?: (?:for|of|to|on|at|für|fürs|vom|von|zum|zur|de|du|del|para|pour|от|для)(?: [^\s,;]{1,40}){1,4}?)?"
    r"(?: (?:is|was|will be|should be|(?:has been |was |is )?(?:changed|set|reset) to|ist|lautet|war|es|est|è|é)|'s)"
    r"(?: (?:now|still|just|actually|jetzt|nun))?:?[ \n]{1,3}"
    r"| to | auf | ?(?:就是|是|为|為|改成了?|改为|设为|设置为|は|는|은)[:：]? ?)"
)
_NAMED = rf"(?:(?P<sign>{_SIGN})|(?P<verb>{_VERB})|[ \t]{{1,3}}|(?<![a-z]))(?:{_VALUE})"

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
    rf"(?:(?P<sign>{_SIGN}| [-–—→] | -> )|,? (?:(?:{_IS})|it'?s|it is)(?: (?:now|still|just|jetzt))?(?: ?:|(?=\s))"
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

_SEED_WORDS = r"(?:(?!(?:the|and|for|that|with|you|not)\b)[a-z]{3,8} ){11,23}[a-z]{3,8}"

# A single character is the cheapest search of all, so it comes first: character -> cue, pattern, what group 1 is.
_PLACES = {
    "@": (
        ("://", r"://[^\s/:@\[]{0,100}+:([^\s/]{1,200})@(?=[\w\[])", "password"),
        ("://", r"://([a-z0-9_-]{24,200}+)@", "token"),
    ),
    "/": (("hooks", r"hooks(?:\.slack\.com/services|(?<=/api/webhooks))/([\w/-]{20,}+)", "token"),),
    "=": (
        ("://", r"=(?:(?<=[?&]sig=)|(?<=[?&-]signature=)|(?<=[?&]auth=)|(?<=[?&]jwt=))([\w%.+/=~-]{12,}+)", "token"),
        ("cookie: ", r"cookie: ([\w.-]{1,60}=[^\s\"'\[;]{8,}+(?:; [\w.-]{1,60}=[^\s\"';]++)*+)", "token"),
    ),
    " ": (
        ("bearer ", r"bearer (?=[a-z._~+/-]{0,60}\d|[a-z]{24})([\w.~+/=-]{8,}+)", "token"),
        ("identified ", r"identified (?:with \w+ )?by '([^'\n]{3,200})'", "password"),
        (
            " phrase",
            rf"(?:seed|recovery|backup) phrase(?: is)?:?\s{{1,3}}({_SEED_WORDS})(?=[.,]?(?:\n|$)|\. )",
            "secret",
        ),
    ),
    "z": (("authorization", rf"authorization{_SIGN}[\"']?(?:basic|bearer|token|bot) ([\w.~+/=-]{{8,}}+)", "token"),),
    "-": (
        ("curl ", r"curl [^\n]{0,200}?(?<= )(?:-u|--user) [\"']?[^\s:]{1,60}:([^\s\"']++)", "password"),
        ("redis-cli ", r"redis-cli (?:[^\n|;&]{0,120}? )?-a [\"']?([^\s\"']++)", "password"),
        (" -p ", r"(?:docker|podman) login (?:[^\n|;&]{0,120}? )?-p [\"']?([^\s\"']++)", "password"),
        ("sudo -s", r"echo [\"']?([^\s\"']{3,200}+)[\"']? ?\| ?sudo -s", "password"),
        (" -p", r"(?:mysql[^\n|;&]{0,120}? -p|sshpass -p ?)[\"']?([^\s\"']++)", "password"),
    ),
}
_PRIVATE_KEY = (
    r"-----begin [a-z0-9 ]{0,20}private key(?: block)?-----"
    r"(?:(?:\s|\\[nr])*+(?:(?:proc-type|dek-info|version|comment):[^\n\\]*+|[a-z0-9+/=]{16,}+))*+"
    r"(?:[\sa-z0-9+/=\\]{0,60}-----end [a-z0-9 ]{0,20}private key(?: block)?-----|\n[a-z0-9+/=]++(?=\n|$))?"
)

# What stands where a secret would: a variable, a path, a call, a mask or our own placeholder.
_REFERENCE = (
    r"\[redacted|\$[{(]|\$[A-Za-z_]+$|\$[A-Z_0-9]+$|%\w+%|%s$|\{|<.*>$|<[a-z]+$|[~.]{0,2}/[\w.-]+(?:/|$)|\w+://"
    r"|[A-Za-z_][\w.]*(?:\(|\[|<\w+>)|[A-Za-z_]+(?:[?!]?\.[A-Za-z_]+)+$|[A-Z]+(?:_[A-Z]+)+$|[\W_xX]*$|(?i:your[_-])"
    r"|\([a-z_]+[.(]|!(?:Ref|Sub)$|%s\W|(?:passwd|pwd|credentials|user)$|(?=[a-z_]*pass)[a-z]+(?:_[a-z]+)+$"
)
_QUALIFIER = (
    r"(?:api|access|secret|private|auth|bot|client|app|signing|encryption|master|account|refresh|gateway"
    r"|subscription|license|wifi|wpa)[ _-]?$"
)
_HARMLESS = (
    r"(?i)v?\d+(?:[.:/,-]\d+)+\w{0,2}|\d+-?(?:[a-z]{1,2}|char\w*|digits?|bits?|days?)|1password|--.*"
    r"|[\w.+-]+@[\w-]+(?:\.[a-z]{2,})+|[\w./-]+\.(?:com|org|net|io|txt|md|json|ya?ml|env|kdbx|pdf)"
    r"|(?:sha|aes|rsa|base|argon|pbkdf|oauth|wpa)-?\d+\w{0,2}|\d{4}-\d\d-\d\dT[\d:.+Z-]+|[\w.-]+@[\w.-]+:[~/].*"
)
_ORDINARY = """
    a an the my your his her our their its this that these those it in on at to for from of with by as and or but if so
    not no none null nil true false yes undefined str string int bytes bool boolean any optional password secret token
    what where which how too very also still now just only always never same different wrong right correct incorrect
    invalid valid weak strong long short empty blank safe secure insecure fine ok okay good bad new old lost gone set
    reset sent kept written hidden unknown known forgotten shown given taken there here under inside behind being one
    something somewhere whatever easy hard simple case-sensitive sensitive mandatory necessary temporary default ready
    about due out over like more less no longer already public private important present up down all we you i be get
    der die das ein eine im am auf bei beim nicht noch zu sehr falsch richtig sicher unsicher abgelaufen leer geheim
    gespeichert geändert ungültig gültig weg neu alt schon wie leider dasselbe gleich dort hier mein dein kein
    el la le les un une en dans sur pas trop muy incorrecta incorrecto faux
    every each again time missing working failing changing expiring available terrible useless pretty quite way kinda
    case
"""
_ORDINARY_WORDS = frozenset(_ORDINARY.split())


class Redacted(str):
    """Text that knows what was taken out of it, so that a reply which repeats that can be redacted too."""

    secrets: dict[str, str]  # value -> what it is


def redact(text: str) -> str:
    """The text with each secret replaced by a placeholder such as `[redacted: api key]`. Idempotent."""
    if "\x1b" in text:  # a colour code hides where a secret or its name begins
        text = _compiled(_TERMINAL_CODE).sub("", text)
    # Taking one secret out can uncover one that was glued to it.
    secrets: dict[str, str] = {}
    for _ in range(4):
        if not (spans := _secrets(text)):
            break
        secrets |= {text[start:end]: what for start, end, what in spans}
        text = _replace(text, spans)
    if not secrets:
        return text
    redacted = Redacted(text)
    redacted.secrets = secrets
    return redacted


def looks_secret(value: str, what: str) -> bool:
    """Whether its looks alone set it apart from words, dates, addresses and versions."""
    if what == "pin":
        return bool(_compiled(r"\d{4,8}").fullmatch(value))
    if what != "password":
        return _is_opaque(value) and not _is_reference(value)
    if len(value) < 6 or _is_reference(value) or _compiled(_HARMLESS).fullmatch(value):
        return False
    return bool(_compiled(r"\d|[^\W\d][!@#$%^&*+_]+\w|[a-z][A-Z]\w*[a-z][A-Z]").search(value))


def is_unmistakable(value: str) -> bool:
    """Whether it is mixed as only a password is. Codes and ids are in one case, and a product's name ends in digits."""
    is_mixed = _compiled(r"(?=.*[a-z])(?=.*\d)(?:.*[!@#$%^&*]|(?=.*[A-Z]).*\d[A-Za-z])").match(value)
    return (
        bool(is_mixed) and len(value) >= 8 and not set(value) & set("()[]{}/\\=:") and looks_secret(value, "password")
    )


def is_plain_word(value: str) -> bool:
    """Whether it cannot be a password even where one is expected."""
    return len(value) < 4 or _is_reference(value) or _is_ordinary(value, mid_sentence=False)


def _replace(text: str, spans: list[Span]) -> str:
    pieces, done = [], 0
    for start, end, what in sorted(spans, key=lambda span: span[0]):
        if start >= done:
            pieces += [text[done:start], f"[redacted: {what}]"]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def _secrets(text: str) -> list[Span]:
    spans: list[Span] = []
    narrow = text.encode("ascii", "replace")
    if (mask := narrow.translate(_KEY_MASK)).find(_KEY_RUN) >= 0:
        spans += _known_shapes(text, mask)
    if narrow.translate(_DIGIT_MASK, b" -").find(_DIGIT_RUN) >= 0:
        spans += [(*card.span(), "card number") for card in _compiled(_CARD).finditer(text) if _luhn(card[0])]
    lower = text.replace("İ", "i").lower()  # the one letter whose lower case is longer, which would shift positions
    if not lower.isascii():
        lower = lower.replace("\u00a0", " ").replace("\u202f", " ")  # French sets these before a colon
    if "-" in lower and "-----begin" in lower:
        spans += [(*key.span(), "private key") for key in _compiled(_PRIVATE_KEY).finditer(lower) if _has_body(key)]
    for character, places in _PLACES.items():
        for cue, pattern, what in places if character in lower else ():
            if cue in lower:
                found = (match.span(1) for match in _compiled(pattern).finditer(lower))
                spans += [(start, end, what) for start, end in found if not _is_reference(text[start:end])]
    for cue, rest, what in _NAMES if text.isascii() else _ALL_NAMES:
        if cue[-1] in lower and cue in lower:
            spans += _named_values(text, lower, cue + rest, what)
    for cue, rest in _WEAK_NAMES:
        if cue in lower:
            spans += _loose_passwords(text, lower, cue + rest)
    return spans


def _known_shapes(text: str, mask: bytes) -> Iterator[Span]:
    end = 0
    while (run := mask.find(_KEY_RUN, end)) >= 0:
        start, end = mask.rfind(b" ", 0, run) + 1, mask.find(b" ", run)
        end = len(mask) if end < 0 else end
        for match in _compiled(_SHAPES).finditer(text, start, end):
            yield *match.span(), str(match.lastgroup).replace("_", " ")


def _luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    total = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return len(digits) == (15 if number[:2] in ("34", "37") else 16) and total % 10 == 0


def _has_body(key: re.Match[str]) -> bool:
    return key[0].count("-----") > 2 or not key[0].endswith("-----")


def _named_values(text: str, lower: str, name: str, what: str) -> Iterator[Span]:
    done, value_after = 0, _compiled(_NAMED).match
    for named in _compiled(name).finditer(lower):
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
    for named in _compiled(name).finditer(lower):
        yield from _later_passwords(text, lower, named.end())
        next_word = _compiled(r" (\S{8,200}?)[.,]?(?=\s|$)").match(text, named.end())
        if next_word and is_unmistakable(next_word[1]):
            yield *next_word.span(1), "password"


def _later_passwords(text: str, lower: str, start: int) -> Iterator[Span]:
    line = text[start : start + 320].partition("\n")[0]
    if not _compiled(r"\d").search(line):
        return
    for match in _compiled(_LOOSE).finditer(lower, start, start + len(line)):
        at, end = match.span("value")
        if at - start > 100:
            return
        if is_unmistakable(text[at:end]) and not _compiled(_OTHER_THING).search(lower, start, at):
            yield at, end, "password"


def _distant_value(text: str, lower: str, named: re.Match[str], before: str, what: str) -> Span | None:
    """A value some words after its name, on the next line, or ahead of it."""
    is_any_key = what == "api key" and named[0] in _ANY_KEY and not _compiled(_QUALIFIER).search(before)
    # "My OpenWeather key" is a service's.
    if is_any_key and (not _compiled(r"[a-z] $").search(before) or _compiled(_NO_SECRET_KEY).search(before)):
        return None
    match = _compiled(_FAR).match(lower, named.end())
    if not match and what in ("api key", "token"):
        match = _compiled(rf", (?:{_VALUE})").match(lower, named.end())
    if match:
        start, end = _value_span(text, match, before)
        if end - start == _LONGEST_VALUE:
            return None
        value = text[start:end].removesuffix("**")
        if is_any_key and len(value) < 24 or what == "pin" and _compiled(r" [A-Z][a-z]").match(text, end):
            return None
        is_last = bool(_compiled(r"[.\"'`”»]?[ \t]*(?:\n|$)").match(text, end))
        is_whose = _compiled(_DETERMINER).search(before) or not before.rpartition("\n")[2].strip()
        is_handed_over = what == "password" and is_last and is_whose and ":" in match[0] and not match["what"]
        if looks_secret(value, what) or (is_handed_over and _may_be_password(value)):
            return start, start + len(value), what
    near = max(0, named.start() - 260)
    if _compiled(_DETERMINER).search(before) and _compiled(_NAME_ENDS).match(lower, named.end()):
        match = _compiled(_AHEAD).search(lower, near, named.start())
        if match and looks_secret(text[slice(*match.span("value"))], what):
            return *match.span("value"), what
    return None


def _may_be_password(value: str) -> bool:
    return len(value) >= 6 and not is_plain_word(value) and not _compiled(_HARMLESS).fullmatch(value)


def _long_value_end(lower: str, end: int) -> int:
    stop = _compiled(r"[\s\"'`]").search(lower, end)
    return stop.start() if stop else len(lower)


def _value_span(text: str, match: re.Match[str], before: str) -> tuple[int, int]:
    if match["quoted"]:
        return match.span("quoted")
    start, end = match.span("bare")
    value = text[start:end].partition("&")[0] if _in_query(before) else text[start:end]
    return start, start + len(value.rstrip(".,;:)]}\\?"))


def _in_query(before: str) -> bool:
    return bool(_compiled(r"[?&][\w-]*$").search(before))


def _is_secret(value: str, what: str, before: str, name: str, match: re.Match[str]) -> bool:
    if what == "pin":
        return bool(_compiled(r"\d{4,8}!?").fullmatch(value))
    if len(value) < (3 if what == "password" else 8) or value.startswith("--") or _is_reference(value):
        return False
    assigned = match["sign"] and "`" not in match["sign"] or _compiled(r"--[\w-]*$").search(before)
    if what != "password":
        return _is_credential(value, before, name, bool(assigned))
    said = match["verb"] and (match["verb"] not in (" to ", " auf ") or _compiled("chang|set|änder").search(before))
    is_after_bold = match["bare"] and value.istitle() and "**" in (match["sign"] or "")
    if is_after_bold and _compiled(_PROSE).match(match.string, match.start("bare")):
        return False
    if assigned or said:
        return bool(match["quoted"]) or not _is_ordinary(value, match.string[match.end() : match.end() + 1] == " ")
    return len(value) >= 6 and bool(_compiled(r"(?a)[^\s(]*\d{2}\S*|[A-Za-z]+\d\S*").fullmatch(value))


def _is_credential(value: str, before: str, name: str, assigned: bool) -> bool:
    """Most keys and tokens are no secret (`sort key`, `next token`), so the name and the value must both fit."""
    if " " in value or not value.isascii() or (value.startswith("0x") and len(value) == 42):  # a coin's address
        return False
    qualified = _compiled(_QUALIFIER).search(before)
    in_variable = assigned and (before.endswith("_") or _in_query(before))
    if name in _ANY_KEY and not qualified:
        harmless = _compiled(r"(?:public|cache|idempotency|session|primary|foreign|partition|issue)_$").search(before)
        return in_variable and not harmless and _is_opaque(value)
    if in_variable or (assigned and (qualified or name == "secret")):
        return _is_opaque(value) or bool(
            _compiled(r"[\d-]|^[a-z]{16}|^[A-Z]{16}|[A-Z]{2}.*[a-z][A-Z]{2}").search(value)
        )
    return _is_opaque(value)


def _is_opaque(value: str) -> bool:
    """Whether it looks generated: long, with letters and digits mixed."""
    return (
        len(value) >= 16
        and bool(_compiled(r"[\w.+/=~%-]+").fullmatch(value))
        and len(_compiled(r"\d[A-Za-z]|[A-Za-z]\d").findall(value)) >= 2
    )


def _is_reference(value: str) -> bool:
    return bool(_compiled(_REFERENCE).match(value))


def _is_ordinary(word: str, mid_sentence: bool) -> bool:
    """Whether it reads as talk about a password (`stored`, `wrong`) and not as the password."""
    endings = "ed|ing|ly|[ai]ble" if mid_sentence else "ed"
    word = word.rstrip("!")
    return word.lower() in _ORDINARY_WORDS or bool(_compiled(f"[A-Za-z][a-z-]+(?:{endings})").fullmatch(word))


def _phrase_end(text: str, start: int, end: int) -> int:
    """A password said in prose may be several words: plain ones that run on to the end of the clause."""
    more = _compiled(r"(?: [a-z]{2,20}){1,23}(?=[.,;!]|\n|$)").match(text, end)
    plain = text[start:end].isalpha() and not text.endswith("ed", start, end)
    return more.end() if more and plain and _ORDINARY_WORDS.isdisjoint(more[0].split()) else end
