"""Find secrets by their own form, or by their place in a URL, a header or a command."""

import re
from collections.abc import Iterator

from processors.patterns import compiled
from processors.redact.patterns import SIGN, Span
from processors.redact.values import is_reference

_ALNUM = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_KEY_MASK = bytes(ord("k" if b in _ALNUM + b"_-" else "." if b in b".:+/=" else " ") for b in range(256))
_DIGIT_MASK = bytes(ord("0" if b in _ALNUM[:10] else ".") for b in range(256))
_KEY_RUN, _DIGIT_RUN = b"k" * 20, b"0" * 15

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
    "z": (("authorization", rf"authorization{SIGN}[\"']?(?:basic|bearer|token|bot) ([\w.~+/=-]{{8,}}+)", "token"),),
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


def shaped_secrets(text: str, lower: str) -> list[Span]:
    spans: list[Span] = []
    narrow = text.encode("ascii", "replace")
    if (mask := narrow.translate(_KEY_MASK)).find(_KEY_RUN) >= 0:
        spans += _known_shapes(text, mask)
    if narrow.translate(_DIGIT_MASK, b" -").find(_DIGIT_RUN) >= 0:
        spans += [(*card.span(), "card number") for card in compiled(_CARD).finditer(text) if _luhn(card[0])]
    if "-" in lower and "-----begin" in lower:
        spans += [(*key.span(), "private key") for key in compiled(_PRIVATE_KEY).finditer(lower) if _has_body(key)]
    for character, places in _PLACES.items():
        for cue, pattern, what in places if character in lower else ():
            if cue in lower:
                found = (match.span(1) for match in compiled(pattern).finditer(lower))
                spans += [(start, end, what) for start, end in found if not is_reference(text[start:end])]
    return spans


def _known_shapes(text: str, mask: bytes) -> Iterator[Span]:
    end = 0
    while (run := mask.find(_KEY_RUN, end)) >= 0:
        start, end = mask.rfind(b" ", 0, run) + 1, mask.find(b" ", run)
        end = len(mask) if end < 0 else end
        for match in compiled(_SHAPES).finditer(text, start, end):
            yield *match.span(), str(match.lastgroup).replace("_", " ")


def _luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    total = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return len(digits) == (15 if number[:2] in ("34", "37") else 16) and total % 10 == 0


def _has_body(key: re.Match[str]) -> bool:
    return key[0].count("-----") > 2 or not key[0].endswith("-----")
