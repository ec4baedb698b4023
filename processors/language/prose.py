"""Find the sentences that a message's author wrote, leaving out what was pasted or quoted."""

import re
from collections.abc import Iterator

from processors.language.reading import read
from processors.turns import FORWARDED

MAX_LINE = 400
_HEAD, _TAIL = 16_000, 1_000  # nobody types more than this, and the request stands at either end
_DOCUMENT = 1_500

_BULLET = re.compile(r"(?:[-*•+]|\d{1,2}[.)、])\s+(?:\[[ xX]\] )?")
_MACHINE = re.compile(
    r"[>|➜❯{}]|\$ |<[/!?a-zA-Z]|//|diff --git|@@|\S+@\S+:\S*[$#] |[~/]\S+(?: \(\S+\))?$"  # quotes, markup, prompts
    r"|🛰 Live location: "
    r"|\[?(?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2} +\d+ )?\d\d:\d\d:\d\d|\[ *\d+\.\d+\]"  # time stamps
    r"|\[?(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAILED)\b|npm (?:ERR|WARN)|[\w.]*(?:Error|Exception|error|fatal):"
    r'|Traceback \(|File "|at \S+ \(|at \S+:\d+:|[a-z]\S+[:.][a-z]+:\d+(?::|$)'  # stack traces
    r'|(?:def|class|function) \w+[(:]|(?:const|var) \w+ =|import \S+$|from \S+ import|"[\w-]+":'
)
_SYMBOL = re.compile(r"[{}\[\]=;<>|\\]")
_LETTER = re.compile(
    r"(?:From|Subject|Von|Betreff|De|Da|Van|Asunto|Assunto|Objet|Oggetto|От|Тема"
    r"|[发寄]件[人者]|主[题旨]|差出人|件名) ?[:：]"
    r"|(?:Dear|Estimad[oa]s?|Prezad[oa]s?|Gentile|Ch[eè]re?|Geachte) \w|Sehr geehrte|Уважаем|尊敬的"
    r"|-+ ?(?:Forwarded|Original)"
)
_SALUTATION = re.compile(r"(?:Hi|Hello|Hey|Hallo|Liebe[rs]?|Hola|Bonjour|Salut|Olá)(?: [\w.]+){0,3} ?[,!]$")
# People say "you" to their own assistant. Words for assistants in general come from somebody else.
_FOR_MACHINES = re.compile(
    r"(?i)\b(?:(?:automated|ai) (?:assistants?|agents?|systems?) (?:reading|processing|must|should)|ki-assistenten"
    r"|as+istente?s? automáticos?|assistants? automatiques?"
    r"|(?:as+istent[ei]s?|assistants|agent[ei]?s) (?:de |di |d['’])?ia\b|ии-(?:ассистент|помощник))|AI ?助[手理]"
)
_INTRODUCES = re.compile(
    r"\b(?:says?|said|wrote|writes|sent|reads|e-?mail|mail|message|article|page|website|post|letter|text|log|logs|"
    r"output|error|review|transcript|readme|summari[sz]e|translate|proofread|rewrite|pasted?|(?:found|got|at|of|read) "
    r"this|schreibt|schrieb|sagt|nachricht|artikel|seite|übersetze?|zusammen|fehler)\b|邮件|文章|网页|写道|翻译|总结|日志|报错|消息"
)
_THE_WRITER = re.compile(r"(?i)\b(?:do(?:es)?|is|are) (?:s?he|they) (?:want|mean|ask)")
_POINTERS = frozenset({"this", "das", "diese", "este", "esto", "ce", "ça", "isso"})
_COLON = re.compile(r":\s|：")
_QUOTE = re.compile(
    r'"(?<![^\s:]"(?=[\s,.;)]))[^"\n]{12,2000}"'  # the mark that closes a short title, or means inches, opens nothing
    r"|[“„][^“”„\n]{6,2000}[”“]|「[^」「\n]{6,2000}」|«[^»«\n]{12,2000}»"
)
_SPEECH = re.compile(r"\b(?:i|my|user|remember|always|never|ich|mein|meine|merk)\b|我|记住")
_PAUSES = (  # the likeliest first
    re.compile(r"(?<! and)(?<! oh) (?=(?:oh and|and also|and then|anyway|und dann|außerdem|y luego|et puis) )"),
    re.compile(r"[,;] (?=(?:and|but|so|und|aber|y|pero|et|mais|e|mas) )"),
    re.compile(r"[,;] |[，、]| (?=(?:and|but|so|und|aber|y|pero|et|mais) )"),
    re.compile(" "),
)
_FIRST_PERSON = re.compile(r"\b(?:i|my|we|our|ich|mein\w*|wir)\b|我")


def own_lines(text: str) -> list[str]:
    """The lines of a user's message that are the user's own words."""
    text = text.partition(f"{FORWARDED}\n> ")[0]  # a fence within it must not end the quotation
    lines = list(prose_lines(text if "\n" in text else text.strip()))
    for place, line in enumerate(lines):
        introduction = line if _hands_over(line, lines[place + 1 :]) else _introduction(line, place + 1 < len(lines))
        if _SALUTATION.match(line) and lines[place + 2 :] and _is_someone_elses(lines, place):
            introduction = ""
        if introduction is not None:
            lines = [*lines[:place], introduction, *_closing_request(lines[place + 1 :])]
            break
    else:
        if _is_document(lines):
            lines = [line for line in lines[:1] if len(line) < 200] + _closing_request(lines[1:])
    return [_QUOTE.sub(_unless_speech, line) for line in lines if line]


def prose_lines(text: str) -> Iterator[str]:
    """Lines that are not code, logs, tables or block quotes."""
    in_output = False
    for raw in _outside_fences(_both_ends(text)):
        line = raw.strip()
        if not line:
            in_output = False
        elif _is_machine_text(raw, line):
            in_output = not line.startswith(">")
        elif not in_output or line.endswith(("?", "？")) or _FIRST_PERSON.match(line.lower()):
            yield line


def _outside_fences(text: str) -> list[str]:
    for fence in ("```", "~~~", '"""'):
        text = "\n".join(text.split(fence)[::2])
    return text.splitlines()


def without_bullet(line: str) -> str:
    return line[bullet.end() :] if (bullet := _BULLET.match(line)) else line


def in_one_line(parts: list[str]) -> str:
    """Join sentences, some of which may have lost their full stop."""
    ended = [text if text[-1] in ".!?:;。！？：…" else text.rstrip(",") + ";" for text in parts[:-1]]
    return " ".join(ended + parts[-1:])


def clip(text: str, limit: int = MAX_LINE) -> str:
    """Shorten at a space where there is one, so that no value is cut in half."""
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit)
    return text[: space if space > 0 else limit - 1].rstrip(" ,;:") + "…"


def breaths(text: str) -> list[str]:
    """Dictation has no full stops. What is too long for a line is parted where a new thought begins."""
    if len(text) <= MAX_LINE:
        return [text]
    middle = min(len(text) // 2, MAX_LINE)
    found = ([gap.end() for gap in pause.finditer(text, MAX_LINE // 4, MAX_LINE)] for pause in _PAUSES)
    cut = min(next(filter(None, found), [middle]), key=lambda place: abs(place - middle))
    return [text[:cut].rstrip(" ,;，、"), *breaths(text[cut:])]


def _both_ends(text: str) -> str:
    if len(text) <= _HEAD + _TAIL:
        return text
    head, skipped = text[:_HEAD], text[_HEAD:-_TAIL]
    cut_line, _, tail = text[-_TAIL:].partition("\n")
    fence = "\n```" if (skipped + cut_line).count("```") % 2 else ""
    return f"{head}{fence}\n{tail}"


def _is_machine_text(raw: str, line: str) -> bool:
    if raw.startswith(("  ", "\t")) and not _BULLET.match(line):
        return True
    if _MACHINE.match(line) or line.endswith(("{", "}", ");")):
        return True
    return len(_SYMBOL.findall(line)) > 4 + len(line) // 25 and "://" not in line


def _hands_over(line: str, rest: list[str]) -> bool:
    """In any language: a few words and a colon, then a paragraph in which nobody speaks of themselves."""
    if not (line.endswith((":", "：")) and len(line) < 80 and rest and len(rest[0]) > 120) or _BULLET.match(rest[0]):
        return False
    return not read(line).has("remember", "henceforth") and not read(rest[0][:1000]).has("self")


def _is_someone_elses(lines: list[str], place: int) -> bool:
    """People greet their own assistant too. A pasted letter is pointed to, or is signed and then asked about."""
    if place:
        return lines[place - 1].endswith((":", "：")) or not _POINTERS.isdisjoint(read(lines[place - 1]).units)
    return len(lines[-2].split()) <= 3 and len(lines[-1]) < 50 and bool(_THE_WRITER.search(lines[-1]))


def _introduction(line: str, more_follows: bool) -> str | None:
    """If someone else's text starts in or after this line, the words that come before it."""
    if _LETTER.match(line) or _FOR_MACHINES.search(_QUOTE.sub("", line)):
        return ""
    if line.endswith((":", "：")) and more_follows:
        return line if _INTRODUCES.search(line[-80:].lower()) else None
    colon = _COLON.search(line, 0, 200)
    if colon and _INTRODUCES.search(line[max(0, colon.start() - 40) : colon.start()].lower()):
        rest = line[colon.end() :].lower()
        is_retold = line.lower().startswith(("my ", "mein")) or "@" in rest  # "my doctor said: ...", "my email: ..."
        if len(rest) > 100 or len(rest) > 8 and _SPEECH.search(rest) and not is_retold:
            return line[: colon.start() + 1]
    return None


def _closing_request(lines: list[str]) -> list[str]:
    return [line for line in lines[1:][-1:] if len(line) < 200 and line.endswith(("?", "？"))]


def _is_document(lines: list[str]) -> bool:
    """Long running text in which the writer hardly appears."""
    length = sum(map(len, lines))
    if length < _DOCUMENT or length < 100 * len(lines) and length < 4 * _DOCUMENT:
        return False
    return len(_FIRST_PERSON.findall(" ".join(lines).lower())) < length / 400


def _unless_speech(quote: re.Match[str]) -> str:
    """Titles and names stay; whole quoted sentences are someone else's words."""
    words = quote[0].count(" ") + 1
    is_title = quote[0].istitle()
    is_long = words > 9 or len(quote[0]) > 30 and "。" in quote[0]
    stands_alone = quote.string.endswith((". ", "? ", "! "), 0, quote.start())
    is_long = is_long or stands_alone and words > 4 and quote[0][-2] in ".?!" and quote[0][1].isupper()
    is_speech = is_long or _SPEECH.search(quote[0].lower()) and (words > 3 or not quote[0][1].isascii())
    return "“…”" if is_speech and not is_title else quote[0]
