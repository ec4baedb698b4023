"""The grammar of dates in languages that use spaces, as patterns over the kinds that words.py gives to tokens."""

import re
from collections.abc import Iterator
from datetime import time

from processors.language.dates.spans import Calendar, Mention, Span, Unit, clock
from processors.language.dates.words import Token, tokens
from processors.patterns import compiled

_ANCHOR = re.compile("[MmWwRUoOispSY]|hn|Iy")
_RECURRING = re.compile(r"eh?[Ww](?:[,&-]+[Ww])*|(?<![nor])[Ww]-[Ww](?![no])|fWcW|e[Uq]Ph?[Wwo]|h[noO]feU|eR|WE|eU[no]")
_WEEKDAY = r"(?:(?P<weekday>[Ww])\.?,?h?)?"
_YEAR = r"(?:,?f?(?P<year>y)(?![Uv]))?"
# "The 17th" is a day, and so is "on the 17th to pay". "The 17th floor" and "the 17th to finish" are not.
_ALONE = r"(?![xUvMmfcny]|(?<!Pho)-x)"
# The first rule that takes a token keeps it.
_RULES = [
    (re.compile(needs), pattern)
    for needs, pattern in [
        ("W[fI]", r"(?P<nth>[OoX])(?P<weekday>W)[fI](?:(?P<month>[Mm])|(?P<step>X)(?P<unit>U))"),
        ("fXU", r"(?:(?<=h)|(?=o))(?P<nth>[noO])f(?P<step>X)(?P<unit>U)"),
        ("[isSpY]", _WEEKDAY + r"(?<!v)(?P<digits>[iSsY]|p\.?)(?![Uuv])"),
        ("[Mm]", _WEEKDAY + r"(?:(?P<since>[no])\.?[-&h]h?)?(?P<day>[noOr]|c(?=f))\.?f?(?P<month>[Mm])" + _YEAR),
        ("[Mm]", _WEEKDAY + r"(?P<month>[Mm])\.?h?(?P<day>[norO])(?:-h?(?P<until>[no]))?(?![Uuv])" + _YEAR),
        ("[Mm]", r"(?P<month>[Mm])f?(?P<year>y)"),
        ("[Ww]", r"(?P<weekday>[Ww]),?h?(?P<day>o|[nc](?![Uuvqx]))"),
        ("h[noO]", r"(?:h(?P<day>[no])|(?<=P)h(?P<ordinal>O))" + _ALONE),
        ("[oU]", r"(?:(?<![eX])(?P<day>o)|(?P<dia>U)(?P<ordinal>n))" + _ALONE),
        ("[Ww]", r"(?P<weeks>[nc])(?P<unit>U)P(?P<weekday>W)"),
        ("[Ww]", r"(?P<week>XU|UX),?[Pha]?(?P<weekday>[Ww])"),
        ("[Ww]", r"(?P<weekday>[Ww])f?[xh]??(?P<week>XU|UX)"),
        ("[Ww]", r"(?P<step>X)?(?P<weekday>[Ww])(?P<after>X(?![xU]))?"),
        ("U", r"(?P<count>[nca])?(?P<unit>U)(?P<way>A)"),
        ("U", r"(?P<way>[BI])(?P<count>[nca])?(?P<unit>U)"),
        ("R", r"(?P<near>R)"),
        ("U", r"(?<=h)(?P<step>X)(?P<count>[nc])(?P<unit>U)"),
        ("U", r"(?P<step>X)(?P<unit>U)(?!f)|(?<![nc])(?P<noun>U)(?P<after>X)"),
        ("[Mm]", r"(?:(?P<step>X)|(?<=[Ia]))(?P<month>[Mm])|(?<=[Pb])(?P<name>[Mm])(?!x)"),
        ("Iy", r"(?<=I)(?P<year>y)(?![Uv])"),
    ]
]
_TIME = (
    r"(?P<at>a)?(?P<time>t|[nHpc](?=u)|(?<=a)[nHpc](?![Uvxf])|(?<=a)[nH](?![Uv])|[Hp](?![xUvf]))"
    r"(?:u(?P<minutes>n(?![UvxMm]))?)?(?P<quarters>k)?q?"
)
_TIME_AFTER = r"(?P<part>q)?[,P-]?" + _TIME
_TIME_BEFORE = _TIME + r",?P?h?$"
# These words have other uses, and mean "to" only between two days of one month.
_BETWEEN_DAYS = re.compile(r"(?:(?<=[no])|(?<=n\.))[Pcx](?=h?[no]\.?f?[Mm])")
_TO = {"until", "till", "bis", "hasta", "a", "até", "по"}
_DOTTED_CUES = {"am", "bis", "zum", "vom", "ab", "den", "dem", "seit", "до", "к"}
_DENOMINATORS = {2, 3, 4, 5, 6, 7, 8, 10, 12, 16}
_NUMBERS = re.compile(r"\d+")


def mentions(text: str, calendar: Calendar, is_month_first: bool) -> Iterator[Mention]:
    words = tokens(text)
    kinds = "".join([word.kind for word in words])
    if not _ANCHOR.search(kinds):
        return
    kinds = _RECURRING.sub(lambda match: "!" * len(match[0]), kinds)
    kinds = _BETWEEN_DAYS.sub(lambda match: "-" if words[match.start()].word in _TO else match[0], kinds)
    for needs, rule in _RULES:
        for match in compiled(rule).finditer(kinds) if needs.search(kinds) else ():
            start, end = match.span()
            parts = {name: words[match.start(name)] for name, kind in match.groupdict().items() if kind}
            if "week" in parts:
                parts["week"], parts["unit"] = sorted(words[slice(*match.span("week"))], reverse=True)
            before = words[start - 1] if start else Token("!", 0, "", 0, 0)
            at, is_half_known, since, until = _time_beside(words, kinds, start, end)
            try:
                if "digits" in parts:
                    span = _in_digits(parts, before, match[0], bool(at), calendar, is_month_first)
                elif _is_plain_talk(parts, before, match[0], kinds[end : end + 1], bool(at), text):
                    continue
                elif "nth" in parts:
                    span = _within_a_month(parts, calendar)
                else:
                    span = _in_words(parts, calendar)
            except (ValueError, OverflowError):
                span = None
                if "month" in parts or "digits" in parts and "weekday" not in parts:
                    kinds = kinds[:start] + "x" * (end - start) + kinds[end:]  # no part of "30 February" is a date
            if span:
                kinds = kinds[:since] + "!" * (until - since) + kinds[until:]
                yield Mention(words[since].start, words[until - 1].end, *span[:2], at, *span[2:], is_half_known)


def _is_plain_talk(parts: dict[str, Token], before: Token, shape: str, after: str, has_time: bool, text: str) -> bool:
    word = next(iter(parts.values()))
    if "m" in shape and "day" in parts:  # "these 2 may differ"
        is_capital = text[parts["month"].start].isupper() and before.kind not in "!."
        is_cued = is_capital or has_time or before.kind in "Ph" and "O" not in shape or any(k in shape for k in "Wwyfo")
        return not is_cued and after in ("x", "z")
    if "day" in parts and parts["day"].word in ("a", "an", "un", "una", "une", "ein", "eine", "one"):
        return True
    if shape == "ho":  # "on the 3rd-floor landing"
        return text[word.end : word.end + 1] == "-" and text[word.end + 1 : word.end + 2].isalpha()
    if shape == "Un":  # Portuguese "dia 15"
        return word.word != "dia"
    if shape == "o":  # "home 22nd", but "came 2nd"
        return word.value < 4 and before.kind != "P"
    if shape == "UA":  # "days ago" counts nothing, but Russian leaves out "one"
        return parts["way"].word != "назад" or word.word in ("дней", "дня", "недель", "месяцев", "лет")
    if shape == "IcU" and before.word in ("times", "twice", "once"):
        return True
    if shape == "Xm":  # "this may"
        return word.value == 0
    if shape in ("w", "wX"):  # "I sat", "the sun", "a segunda vez"
        is_cued = before.kind in "PI" or before.word in ("pra", "me", "you") and word.word != "sun"
        is_bare = word.word in ("sexta", "quinta", "quarta") and before.kind not in "ch" and after != "x"
        return not (has_time and word.word != "sat" or is_bare or (is_cued or has_time) and after != "x")
    if shape == "W":  # French "le mardi" recurs, and Good Friday is not this week's
        return before.word in ("le", "good", "black", "easter")
    if shape == "R":  # "heute Morgen", "am Morgen", "Freitag morgen"
        return word.word == "morgen" and before.word in ("heute", "gestern", "diesen", "nächsten")
    if shape == "hn":  # "el 20" is a day, "the 20" and "I am 20" are not
        opener = text[: word.start][-8:].lower().split()[-1]
        return opener == "the" or opener == "am" and (after != "." or before.word == "i")
    if shape in ("XU", "UX") and before.word in ("the", "my", "our", "her", "his", "their"):  # "my last year"
        return after not in ("", "!", ".")
    if shape in ("IU", "IaU") or shape == "BU" and word.word != "через":
        return shape != "IaU"
    return shape == "UX" and parts["after"].word in ("last", "past", "next", "coming", "this")


def _in_words(parts: dict[str, Token], calendar: Calendar) -> Span | None:
    value = {name: token.value for name, token in parts.items()}
    step, weekday = value.get("step", value.get("after")), value.get("weekday")
    month, year = value.get("month", value.get("name")), value.get("year")
    if day := parts.get("day", parts.get("ordinal")):
        ends = [int(number) for number in _NUMBERS.findall(day.word)] or [day.value]
        first = calendar.day(value.get("since", ends[0]), month, year, weekday)
        if day.kind in "nc" and not month and not first.is_sure:  # "Friday 3 people come"
            return None
        last = value.get("until", ends[-1])
        return (
            first._replace(last=first.first.replace(day=last))
            if last >= first.first.day
            else calendar.day(last, month, year)
        )
    if month:
        return calendar.month(month, year, step)
    if year:
        return calendar.period(year - calendar.today.year, Unit.YEAR)._replace(is_relative=False)
    if weekday is not None:
        if value.get("unit", Unit.WEEK) != Unit.WEEK:
            return None
        if "weeks" in parts:  # "a week on Thursday"
            start = Calendar(calendar.weekday(weekday, 0).first, calendar.lean)
            return start.shifted(value["weeks"], Unit.WEEK)._replace(is_sure=False)
        # "Jeudi prochain" and "el jueves que viene" waver as "next Thursday" does; "coming" does not.
        if "step" in parts and "coming" in parts["step"].word and "week" not in value:
            return calendar.shifted((weekday - calendar.today.weekday()) % 7 or 7)
        return calendar.weekday(weekday, step, value.get("week"))
    if "near" in parts:
        return calendar.shifted(value["near"])
    if "way" in parts:
        return calendar.shifted(value["way"] * value.get("count", 1), value["unit"])
    if "count" in parts:  # "the last three days"
        edge = calendar.shifted(value["step"] * value["count"], value["unit"]).first
        return Span(min(edge, calendar.today), max(edge, calendar.today))
    return calendar.period(step or 0, value.get("unit", value.get("noun", 0)))


def _within_a_month(parts: dict[str, Token], calendar: Calendar) -> Span | None:
    """ "The 8th of next month", or "the first Friday in November"."""
    nth = parts["nth"]
    if "unit" in parts and parts["unit"].value != Unit.MONTH or nth.kind == "X" and nth.value >= 0:
        return None
    month = (
        calendar.month(parts["month"].value) if "month" in parts else calendar.period(parts["step"].value, Unit.MONTH)
    )
    days = [month.first.replace(day=day) for day in range(1, month.last.day + 1)]
    days = [day for day in days if "weekday" not in parts or day.weekday() == parts["weekday"].value]
    found = days[-1:] if nth.kind == "X" else days[nth.value - 1 : nth.value]
    return Span(found[0], found[0]) if found else None


def _in_digits(
    parts: dict[str, Token], before: Token, shape: str, has_time: bool, calendar: Calendar, is_month_first: bool
) -> Span | None:
    digits, weekday = parts["digits"], parts["weekday"].value if "weekday" in parts else None
    one, two, *rest = map(int, _NUMBERS.findall(digits.word))
    if one > 99:
        return calendar.day(rest[0], two, one) if rest and two else calendar.month(two, one)
    is_dotted = "." in digits.word
    is_cued = weekday is not None or (before.word in _DOTTED_CUES if is_dotted else has_time or before.kind in "Ph")
    if digits.kind == "p" and not (is_cued and shape.endswith(".") or before.word == "am" and two > 9):
        return None
    if digits.kind == "S" and is_dotted and not is_cued:
        return None
    is_fraction = one < two and two in _DENOMINATORS or one == two or (one, two) == (24, 7)
    if digits.kind == "s" and is_fraction and not digits.word.startswith("0") and (not is_cued or before.word == "the"):
        return None
    month, day = (one, two) if two > 12 or is_month_first and not is_dotted and one <= 12 else (two, one)
    year = (rest[0] if rest[0] > 99 else 2000 + rest[0]) if rest else None
    if not month:
        return None
    span = calendar.day(day, month, year, weekday)
    if digits.kind == "p" and not span.is_sure:  # "Friday 10.10." is a time
        return None
    return span if is_cued or rest else span._replace(is_sure=False)


def _time_beside(words: list[Token], kinds: str, start: int, end: int) -> tuple[time | None, bool, int, int]:
    """The time of day next to the tokens from start to end, whether its half is known, and the tokens of both."""
    match = compiled(_TIME_AFTER).match(kinds, end) or compiled(_TIME_BEFORE).search(kinds, max(0, start - 7), start)
    if not match:
        return None, True, start, end
    token = words[match.start("time")]
    hour, minute, *_ = [*map(int, _NUMBERS.findall(token.word.partition("-")[0])), 0, 0]
    if not token.word[0].isdecimal():
        hour = 12 if token.kind == "t" else token.value
    if token.word in ("a", "an") or token.kind == "p" and len(token.word.partition(".")[2]) < 2:
        return None, True, start, end
    following = [word.word for word in words[match.start("time") + 1 :][:1]]
    if following == ["past"] or token.kind == "c" and following in (["to"], ["menos"], ["moins"]):
        return None, True, start, end  # in "ten past four" the first number is not the hour
    if match["minutes"]:  # "10 h 12"
        minute = words[match.start("minutes")].value
    if match["quarters"]:
        minute = 15 * words[match.start("quarters")].value
    halves = [bool(word.value) for word in words[match.start() : match.end()] if word.kind == "q"]
    day = words[end - 1].word
    if token.word.rstrip(".").endswith("m"):
        halves = ["p" in token.word]
    elif token.word.startswith("0") or "h" in token.word and token.kind != "c":
        halves = [hour >= 12]
    elif day.endswith(("night", "evening", "afternoon", "noche", "tarde", "soir", "sera", "avond")):
        halves = [True]
    elif day.endswith(("morning", "esta_mañana", "matin")):
        halves = [False]
    if not (at := clock(hour, minute, halves[0] if halves else None)):
        return None, True, start, end
    return at, bool(halves) or hour > 12, min(start, match.start()), max(end, match.end())
