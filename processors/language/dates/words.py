"""Text as tokens, each with a one-letter kind, so that one grammar serves every language that uses spaces."""

import re
from functools import lru_cache
from typing import NamedTuple

from processors.patterns import compiled

# kind: (the first group's value, groups). A group ends at ";", and "_" joins the words of a phrase.
_WORDS = {
    # Months, and those that are plain words too.
    "M": (1, """january jan januar jänner enero ene janvier janv janeiro gennaio januari января январе;
        february feb februar febrero février fevrier févr fevereiro fev febbraio februari февраля феврале;
        märz marzo março maart марта марте; april apr abril abr avril aprile апреля апреле;
        mai mayo maio maggio mei мая мае; june jun juni junio juin junho giugno июня июне;
        july jul juli julio juillet julho luglio июля июле; august aug agosto août aout augustus августа августе;
        september sep sept septiembre septembre setembro settembre сентября сентябре;
        october oct oktober okt octubre octobre outubro ottobre октября октябре;
        november nov noviembre novembre novembro ноября ноябре;
        december dec dezember dez diciembre dic décembre decembre déc dezembro dicembre декабря декабре"""),
    "m": (3, "march mar mars;; may"),
    # Weekdays, and those that are plain words too.
    "W": (0, """monday montag lunes lundi segunda_feira lunedì maandag понедельник понедельника понедельнику;
        tuesday tue tues dienstag martes mardi terça terça_feira martedì dinsdag вторник вторника вторнику;
        wednesday weds mittwoch miércoles miercoles mercredi quarta_feira mercoledì woensdag среду среды;
        thursday thu thur thurs donnerstag jueves jeudi quinta_feira giovedì donderdag четверг четверга четвергу;
        friday fri freitag viernes vendredi sexta_feira venerdì vrijdag пятница пятницу пятницы пятнице;
        saturday samstag sonnabend sábado sabado samedi sabato zaterdag суббота субботу субботы субботе;
        sunday sonntag domingo dimanche domenica zondag воскресенье воскресенья воскресенью"""),
    "w": (0, "mon segunda;; wed quarta среда; quinta; sexta; sat; sun"),
    # Days from today.
    "R": (-2, """day_before_yesterday vorgestern anteayer antes_de_ayer avant_hier anteontem eergisteren позавчера;
        yesterday last_night gestern ayer anoche hier ontem ieri gisteren вчера;
        today tonight this_morning this_afternoon this_evening heute hoy esta_mañana esta_tarde esta_noche
        aujourd_hui ce_soir ce_matin hoje oggi stasera vandaag vanavond сегодня;
        tomorrow tmrw tmr tomoz morgen mañana demain amanhã amanha domani завтра;
        day_after_tomorrow übermorgen pasado_mañana après_demain depois_de_amanhã dopodomani overmorgen послезавтра"""),
    # Units, in the order of spans.Unit.
    "U": (0, """day days tag tage tagen día días dia dias jour jours giorno giorni dag dagen день дня дней;
        week weeks wk wks woche wochen semana semanas semaine semaines settimana settimane weken
        неделю недели недель неделе;
        month months monat monate monaten mes meses mois mês mese mesi maand maanden месяц месяца месяцев месяце;
        year years jahr jahre jahren año años ans année ano anos anno anni jaar год года году лет;
        weekend week_end wochenende fin_de_semana finde fim_de_semana выходные выходных; fortnight"""),
    # Last, this and next.
    "X": (-1, """last past letzte letzten letztes letzter vergangene vergangenen pasado pasada dernier dernière passado
        passada scorso scorsa vorige afgelopen прошлый прошлую прошлое прошлой прошлом прошлых;
        this diese diesen dieses dieser diesem este esta ce cette neste nesta questo questa deze этот эту этой этом;
        next coming this_coming nächste nächsten nächstes nächster kommende kommenden próximo próxima proximo proxima
        que_viene prochain prochaine que_vem prossimo prossima volgende следующий следующую следующее следующей
        следующем следующих"""),
    "c": (1, """a an one ein eine einem einer un una une uma een один одну; two couple_of a_couple_of zwei dos deux dois
        duas twee два две; three drei tres trois três tre drie три; four vier cuatro quatre quatro quattro четыре;
        five fünf cinco cinq cinque vijf пять; six sechs seis zes шесть; seven sieben siete sete семь;
        eight acht ocho huit oito восемь; nine neun nueve neuf nove девять; ten zehn diez dix десять;
        eleven elf once onze; twelve zwölf doce douze doze; trece; catorce; fifteen quince quinze; dieciséis;
        diecisiete; dieciocho; diecinueve; veinte; veintiuno; veintidós; veintitrés; veinticuatro; veinticinco;
        veintiséis; veintisiete; veintiocho; veintinueve; treinta; treinta_y_uno"""),
    "O": (1, """first ersten primero premier primeiro; second zweiten; third dritten; fourth; fifth; sixth; seventh;
        eighth; ninth; tenth; eleventh; twelfth; thirteenth; fourteenth; fifteenth; sixteenth; seventeenth; eighteenth;
        nineteenth; twentieth; twenty_first; twenty_second; twenty_third; twenty_fourth; twenty_fifth; twenty_sixth;
        twenty_seventh; twenty_eighth; twenty_ninth; thirtieth; thirty_first"""),
    # Before noon and after it.
    "q": (0, """morning in_the_morning früh vormittag morgens guten_morgen am_morgen la_mañana de_la_mañana
        por_la_mañana matin du_matin da_manhã de_manhã утра утром;
        afternoon evening night in_the_afternoon in_the_evening nachmittag abend abends de_la_tarde por_la_tarde
        de_la_noche por_la_noche soir du_soir da_tarde da_noite à_tarde à_noite вечера вечером"""),
    "k": (1, "y_cuarto et_quart; y_media et_demie e_meia e_mezza"),  # quarters past the hour
    "E": (0, "mornings afternoons evenings nights"),
    "t": (12 * 60, "noon midday mittag mediodía midi meio_dia полдень"),
    "A": (-1, "ago atrás fa geleden назад;; from_now from_today"),  # after a count
    "B": (-1, "vor hace il_y_a há;; dentro_de dans daqui_a tra fra через"),  # before a count
    "I": (1, "in im en em during"),
    "a": (1, "at @ um a_las a_la sobre_las à às vers alle om в во"),  # "um" is a Portuguese "one" too
    "u": (0, "uhr h o_clock heures horas uur часов часа"),
    "h": (0, "the el del al le du au am den dem zum vom el_día no_dia il"),
    "b": (0, "early late mid end_of start_of beginning_of ende anfang mitte finales_de principios_de"),
    "f": (0, "of de"),
    "P": (0, "on by due until till til before after since from bis ab seit hasta desde até na no op до к"),
    "e": (0, """every each every_other jeden jede jedes immer cada los todos todas toda todo chaque les ogni elke iedere
        каждый каждую каждое"""),
    "&": (0, "and or y o und oder et ou e и"),
    "-": (0, "to through thru – ~"),
    "z": (0, """i we you he she it they is was will so but then for with if not please now instead ok works que
        hay es tengo viene por para con ist habe hab je because when latest though too
        my our half maybe probably"""),  # no noun, so the number before it counts nothing
    "v": (0, "cup cups tsp tbsp inch mile miles lb kg tablet taza % € version v"),  # beside these it is no date
}  # fmt: skip
_LEXICON = {
    word: (kind, value)
    for kind, (first, groups) in _WORDS.items()
    for value, group in enumerate(groups.split(";"), first)
    for word in group.split()
}
_OPENERS = {phrase[:at] for phrase in _LEXICON if "_" in phrase for at, char in enumerate(phrase) if char == "_"}
DAY_WORDS = {word.rpartition("_")[2] for word, (kind, _) in _LEXICON.items() if kind in "MmWwRUO"}
_DAY_BYTES = {word.encode() for word in DAY_WORDS}
_WEEKDAYS = {
    word.partition("_")[0] + plural: value
    for word, (kind, value) in _LEXICON.items()
    if kind in "Ww"
    for plural in ("", "s")
}
_LETTERS_ONLY = bytes(b if chr(b).isalpha() else 32 for b in range(256)).lower()
# A number takes in all that is glued to it, so that no part of a version, price, path or address is read alone.
_TOKEN = (
    r"(?i)[a-z]++(?![\w/=:.])"  # a plain word, which the last line would take too, but only after trying the others
    r"|(?a:\d\d?(?:[:.]\d\d)? ?(?:[ap]m\b|[ap]\.m\.))"
    r"|(?a:[$€£#/]?\w+(?:(?:[/_=]|://|\.(?=\d)|(?<=\d)[-:,](?=\d))[\w.]*\w)+|[$€£#/]\w+)|\w+|[^\s*]|\n"
)
_NUMBER = (
    r"(?P<n>\d\d?)|(?P<y>(?:19|20)\d\d)|(?P<o>\d\d?(?:st|nd|rd|th|er|º))|(?P<r>\d\d?-\d\d?)|(?P<s>\d\d?/\d\d?)"
    r"|(?P<p>\d\d?\.\d\d?)|(?P<S>\d\d?[./]\d\d?[./]\d\d)|(?P<Y>20\d\d-(?:0\d|1[012]))"
    r"|(?P<i>(?:19|20)\d\d[-/]\d\d?[-/]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d)"
    r"|(?P<t>\d\d?(?:(?::\d\d){1,2}h?|h\d\d|(?:[:.]\d\d)? ?[ap]\.?m\.?)(?:-.*)?)|(?P<H>\d\d?h)"
)
_DIGITS = re.compile(r"\d\d?")
_FRENCH = re.compile(
    r"(?i)\b(?:j['’]ai|qu['’]|je suis|était|soir|matin|avec|nous|vous|tu|le|quoi|dit|fait|d['’]hier)\b"
)


class Token(NamedTuple):
    kind: str
    value: int
    word: str
    start: int
    end: int


def may_name_a_day(text: str) -> bool:
    """A quick look, which spares most sentences their tokens."""
    if not text.isascii() or _DIGITS.search(text):
        return True
    return not _DAY_BYTES.isdisjoint(text.encode().translate(_LETTERS_ONLY).split())


@lru_cache(maxsize=1024)
def weekdays(text: str) -> frozenset[int]:
    """Those that the text names, also as a habit: "on Tuesdays", "dienstags"."""
    return frozenset(_WEEKDAYS[word] for word in _WEEKDAYS.keys() & re.findall(r"\w+", text.lower()))


def names_a_habit(text: str) -> bool:
    """As "on Tuesdays", "dienstags" and "every Friday" do. "Tuesdays meeting is off" lacks its apostrophe."""
    words = re.findall(r"\w+", text.lower()) if weekdays(text) else []
    return any(
        word in _WEEKDAYS and (_LEXICON.get(before, "x")[0] == "e" or word not in _LEXICON and _is_plural(word, after))
        for before, word, after in zip(["", *words], words, [*words[1:], "to"], strict=False)
    )


def _is_plural(word: str, after: str) -> bool:
    return not word.endswith("days") or after in _LEXICON or after[0].isdigit()


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    matches = [(match[0].lower(), *match.span()) for match in compiled(_TOKEN).finditer(text)]
    at = 0
    while at < len(matches):
        word, start, end = matches[at]
        phrase, ahead = word, at
        while phrase in _OPENERS and (ahead := ahead + 1) < len(matches):
            if matches[ahead][0] not in "-'’":
                phrase += "_" + matches[ahead][0]
                if phrase in _LEXICON:
                    word, end, at = phrase, matches[ahead][2], ahead
        kind, value = _LEXICON.get(word) or ("x" if len(word) > 1 or word.isalnum() else word, 0)
        if word[0].isdecimal() and (number := compiled(_NUMBER).fullmatch(word)):
            kind = number.lastgroup or "x"
            value = int(word if kind == "y" else _DIGITS.findall(word)[0])
        elif word == "hier" and not _FRENCH.search(text) and len(matches) > 2:  # German and Dutch for "here"
            kind = "x"
        elif kind == word and not word.isalpha() and word not in ",.-&":
            kind = "!"
        found.append(Token(kind, value, word, start, end))
        at += 1
    return found
