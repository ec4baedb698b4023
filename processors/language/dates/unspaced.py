"""The grammar of dates in Chinese and Japanese."""

import re
from collections.abc import Iterator
from contextlib import suppress

from processors.language.dates.spans import Calendar, Mention, Span, Unit, clock

_AROUND_TODAY = """大前天; 前天 一昨日 おととい; 昨天 昨日 昨晚 昨夜; 今天 今日 今晚 今夜 今早 今朝;
    明天 明日 明早 明晚 あした; 后天 後天 明後日 あさって; 大后天"""
_NEAR = {word: days for days, group in enumerate(_AROUND_TODAY.split(";"), -3) for word in group.split()}
_STEPS = {"上上": -2, "先々": -2, "上": -1, "先": -1, "去": -1, "昨": -1, "这": 0, "這": 0, "本": 0, "今": 0, "下": 1,
          "来": 1, "明": 1, "下下": 2, "再来": 2}  # fmt: skip
_UNITS = {"天": Unit.DAY, "日": Unit.DAY, "月": Unit.MONTH, "年": Unit.YEAR, "末": Unit.WEEKEND}
_N = r"(?:\d{1,3}|[一二两三四五六七八九十]{1,3})"
_WEEK = "(?:周|週|星期|礼拜|禮拜)"
_STEP = "(?:上上|下下|先々|再来|(?<![以晚早马线一])[上下]|[这這本今]|[先来](?=[週月]))"
_DATE = re.compile(
    rf"""(?P<every>[每毎][个個]?(?:{_WEEK}|[月年])?の?[ ]?)?
    (?: (?:(?P<year>\d{{4}})[ ]?年[ ]?|(?P<years>[去昨今明来])年の?)?
        (?<![\d.])(?P<month>{_N})[ ]?月份?(?:[ ]?(?P<day>{_N})[ ]?[日号號]|(?P<bare>\d\d?)(?![\d点:]))?
        (?:[ ]?(?:[到至~～〜-]|から)[ ]?(?P<until>\d\d?)[ ]?[日号號])?
        (?:[ ]?[(（]?(?:(?:{_WEEK}|(?<=[(（]))(?P<beside>[一二三四五六日天])(?!曜)
            |(?P<aside>[月火水木金土日])(?:曜日?|(?=[)）])))[)）]?)?
      | (?:(?P<months>{_STEP})[个個]?月の?[ ]?)?
        (?<![\d.第A-Za-z-])(?P<only>\d\d?)[ ]?[号號日](?!(?<=日)[前后後]|[间間线線楼机房店\d])
      | (?<![\d.])(?P<count>{_N})[ ]?[个個ヶか]?(?P<unit>天|日|週間|{_WEEK}|月|年)[之以]?(?P<way>[前后後])
      | (?:(?P<week>{_STEP})[个個]?)?
        (?:(?<![一两]){_WEEK}(?P<weekday>[一二三四五六日天])(?![次些直])|(?:週の?)?(?P<youbi>[月火水木金土日])曜日?)
      | (?P<near>{"|".join(_NEAR)})
      | (?P<step>{_STEP}|[去昨明来](?=年))[个個]?(?P<period>[周週]末|{_WEEK}|月|(?<![上下])年) )
    (?: [ の]?(?P<half>[上中下]午|早上|凌晨|晚上|午[前後]|[朝夜])?[ ]?
        (?P<hour>{_N})[ ]?(?:[点點時]|[:：](?=\d\d))(?P<minute>半|\d\d?)?分? )?""",
    re.VERBOSE,
)


def mentions(text: str, calendar: Calendar) -> Iterator[Mention]:
    for match in _DATE.finditer(text):
        if not match["every"]:
            with suppress(ValueError, OverflowError):
                span, at = _span(match, calendar), None
                if match["hour"] and (match["hour"] != "一" or match["half"] or match["minute"]):  # 一点 is "a little"
                    is_late = bool(re.search("[下中]午|晚|午後|夜", match[0]))
                    is_told = is_late or match["half"] or re.search("[早朝]", match[0]) or match["hour"][0] == "0"
                    minute = 30 if match["minute"] == "半" else int(match["minute"] or 0)
                    at = clock(_number(match["hour"]), minute, is_late if is_told else None)
                yield Mention(*match.span(), *span[:2], at, *span[2:])


def _span(match: re.Match[str], calendar: Calendar) -> Span:
    name = match["weekday"] or match["youbi"] or match["beside"] or match["aside"]
    weekday = min(6, "一二三四五六日天月火水木金土".index(name) % 8) if name else None
    if match["month"]:
        year = calendar.today.year + _STEPS[match["years"]] if match["years"] else int(match["year"] or 0) or None
        if not 1 <= (month := _number(match["month"])) <= 12:
            raise ValueError("no month")
        if not (day := match["day"] or match["bare"]):
            return calendar.month(month, year)
        span = calendar.day(_number(day), month, year, None if match["until"] else weekday)
        last = Calendar(span.first, "future").day(int(match["until"]), None) if match["until"] else span
        return span._replace(last=last.last)
    if match["months"]:
        day = calendar.period(_STEPS[match["months"]], Unit.MONTH).first.replace(day=int(match["only"]))
        return Span(day, day)
    if match["only"]:
        return calendar.day(int(match["only"]), None)
    if match["count"]:
        count = _number(match["count"]) * (-1 if match["way"] == "前" else 1)
        return calendar.shifted(count, _UNITS.get(match["unit"], Unit.WEEK))
    if weekday is not None:
        return calendar.weekday(weekday, week=_STEPS.get(match["week"]))
    if match["near"]:
        return calendar.shifted(_NEAR[match["near"]])
    return calendar.period(_STEPS[match["step"]], _UNITS.get(match["period"][-1], Unit.WEEK))


def _number(written: str) -> int:
    if written.isdecimal():
        return int(written)
    tens, ten, ones = written.replace("两", "二").rpartition("十")
    digits = ["", *"一二三四五六七八九"]
    return digits.index(ones) + (10 * (digits.index(tens) or 1) if ten else 0)
