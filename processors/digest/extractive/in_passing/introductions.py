"""The plain ways in which people say who they are: their name, age, home and work, and the names of those at home."""

import re

from processors.digest.extractive.in_passing.constraints import NOT_THEIR_CASE
from processors.language.reading import Reading, read

_KIN = """wife husband partner girlfriend boyfriend fiancée? (?:step)?son (?:step)?daughter dog puppy cat kitten horse
    rabbit mujer esposa marido pareja hijo hija perr[oa] gat[oa] femme mari compagne compagnon fils fille chien chat"""
_TRADES = """nurse doctor surgeon midwife paramedic carer teacher lecturer professor tutor student researcher engineer
    developer programmer designer architect analyst accountant lawyer solicitor manager consultant writer editor
    photographer chef baker farmer driver pilot plumber carpenter mechanic builder firefighter officer freelancer
    \\w{3,}(?:ologist|apist|acist|alist|entist|ician) dentist librarian"""
_NAME = r"(?!\w+day\b|christmas)(?-i:[A-ZÀ-Þ][a-zß-ÿ]+)(?![\w'’])"
_I_AM = r"i(?:['’]?m| am)"
_AT_AN_END = r"(?=$|[,;!?)]|\.(?!\d)| (?:and|but|so|now|if|btw|und)\b)"
_REST = r"[^,;.!?()]{2,60}?(?=$|[,;.!?()]| (?:and|but|so|which|where|what|how|can|und|y|et)\b)"
_HAS_DIED = r",? (?:who )?(?:passed away|died|murió|falleció|est (?:morte?|décédée?))"
_FORMS = (
    rf"(?:my name(?: is|['’]s)|i go by|ich heiße|me llamo|je m['’]appelle) {_NAME}(?: {_NAME})?",
    rf"(?:{_I_AM}(?: currently| now)?|i(?:['’]ve)?(?: just| recently)? turned|ich bin) [1-9]\d"
    rf"(?: years old| jahre alt| last (?:week|month|year)|{_AT_AN_END})",
    r"tengo [1-9]\d años(?! de\b)|j['’]ai [1-9]\d ans(?! d)",
    rf"(?:i live in|we live in(?= {_NAME})|(?:{_I_AM}|we['’]re) based in|ich wohne in|vivo en|j['’]habite à)"
    rf" (?!my |fear|hope|constant|denial){_REST}",
    rf"(?:i work (?:as an?|(?:at|for)(?= {_NAME}| an? ))|ich arbeite als|trabajo como|je travaille comme) {_REST}",
    rf"{_I_AM} an? (?!bad|terrible|bit)(?:[\w-]+ ){{0,2}}(?:{'|'.join(_TRADES.split())})"
    r"(?=$|[,;.!?]| (?:and|at|in|on|so)\b)",
    rf"(?:my|our|mi|mon|ma) (?:[\w-]+ )?(?:{'|'.join(_KIN.split())})(?:,|['’]s name is| is called)? {_NAME}"
    rf"(?:{_HAS_DIED})?",
)
# Quoted, or not yet so.
_NOT_MEANT = re.compile(r'(?i)(?:["“„«:]|\b(?:like|when|the time|until|till|before|once) i\b).*')
_INTRODUCTION = re.compile(rf"(?i)(?<![\w'’])(?=[imowjtv])(?:{'|'.join(_FORMS)})")
_BARE_NAME = re.compile(
    rf"(?i)(?:(?:hi|hey|hello)\W+)?(?:{_I_AM}|this is|it['’]?s) ([^\W\d]{{2,}})(?=$|[,.!]| by the way)"
)
_GREETS = r"\b(?:hi|hey|hello|meet you(?: too)?),? "


def introductions(sentence: Reading, heard: Reading) -> list[Reading]:
    """`heard` is the reply. Only its "Hi Sam" tells "I'm Sam" from "I'm Irish"."""
    if (name := _BARE_NAME.match(sentence.text)) and re.search(rf"(?i){_GREETS}{name[1]}\b", heard.text):
        return [read(name[0])]
    if not (sentence.has("self") and _INTRODUCTION.search(sentence.text)):
        return []
    return [
        read(match[0]) for match in _INTRODUCTION.finditer(NOT_THEIR_CASE.sub("", _NOT_MEANT.sub("", sentence.text)))
    ]
