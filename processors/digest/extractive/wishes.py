"""What the user wants of the agent's memory: to follow a rule, to remind them, to remember or to forget."""

import re

from processors.digest.extractive.exchange import is_question, is_request
from processors.digest.extractive.scene import Scene, leans_back
from processors.items.attributes import setting_in
from processors.items.retractions import is_explicit, wish_in
from processors.items.similarity import OF_A_WISH, topic
from processors.language.reading import Reading, read
from processors.language.sentences import sentences

CLAUSE_END = re.compile(r"[,.;:!?—，。！？]")
_FORGETFUL = frozenset({"i", "i'll", "i'd", "we", "you", "u", "they", "he", "she", "ich", "se", "not", "never", "别"})
_FORETELLS = frozenset({"will", "might", "may", "would", "gonna", "always", "often", "probably", "bound"})
_MONTH_OR_NAME = re.compile(r"(?i)\b(?:in|since|until|till|last|of|to|from|with|for|my|the) (?:may|will)\b")
_OTHERS_CALL = frozenset({"will", "would", "didn't", "didnt", "won't", "wont", "they", "he'll", "she'll", "they'll"})
_NO_NAMES = frozenset({"later", "crazy", "at", "on", "every", "after", "before"})
_DUTY = re.compile(r"(?i)\b(?:(?:need|have|got) to|must|gotta|muss|tengo que|dois|faut|preciso|надо|нужно)\b|要|得")
_DECLINES = re.compile(r"(?i)\b(?:don['’]?t|do not)(?: even)? (?:remind|nag) me(?! (?:until|till|before)\b)")
_REGRETS = re.compile(r"(?i)\bremind me (?:never|to never|not to ever)\b")
_OUGHT = re.compile(r"(?i)\bshould\b(?! (?:never |always )?have\b)[^,.;]*\b(?:always|never)\b")
_AUXILIARY = re.compile(r"(?:you )?can|could|will|would|shall|ha(?:ve|s|d)|am|is|are|was|were|d(?:o|oes|id)n't")
_LISTS_IT = re.compile(
    r"(?i)(?:please )?(?:put|add|stick) .{3,80} (?:on|to) (?:the|my|our) "
    r"(?:(?:shopping |grocery |to.?do )?list|to.?dos)\b"
)
_IS_ON_THE_LIST = re.compile(r"([^.,;:]{3,60}) (?:is|are) on (?:the|your) list")
_LABEL = re.compile(
    r"(?i)(?:reminder|to.?do|note to self|pendiente|à faire|lembrete|erinnerung|待办) ?[:：]"
    r"(?!.*(?:\b(?:is|are|ist|sind|es|est|always|never)\b|\d:\d\d|\d ?[ap]m))"  # a fact, a rule or an appointment
)
_FORGET_IT = re.compile(
    r"(?i)(?:^(?:(?:can|could|will|would) (?:you|u) |please |pls |just )*|\bi(?:['’]?d like| want| need) you to )"
    r"(?:forget|erase|wipe) (?:it|that)(?:,? please)?\W*$"
)
_WAS_TOLD = re.compile(r"(?i)\b(?:told you|i said|i mentioned|you (?:storing|keeping|remembering))\b.* about ")
_AHEAD_OF_IT = r"remind me (?:(?!to )\w+ ){1,6}before"
_NOTICE = re.compile(rf"(?i)\w[,.] (?:\w+ ){{0,3}}{_AHEAD_OF_IT}(?:,? please| so [^.]*)?\W*(?:$|\()")
_INTO_THE_DIARY = re.compile(r"(?i)\b(?:in|into|to|on) (?:the|my|our) (?:diary|calendar)\b")
_A_NOTE = re.compile(r"(?i)\b(?:a|the|my) (?:\w+ )?note that\b")  # "draft a short note that I can print"
_OWES = re.compile(r"(?i)\bi(?:['’]?ve)? (?:promised|owe|said i['’]?d)\b")
_SWITCHES = re.compile(r"(?i)\b(?:switch|back to|from now on)\b")
_AGREEMENT = 120  # characters of a reply that only agrees
_EITHER = frozenset({"of", "again", "when", "do"})


def is_rule(sentence: Reading) -> bool:
    if sentence.has("address"):
        return any(_gives_a_name(each) for each in map(read, sentences(sentence.text)) if each.has("address"))
    if is_question(sentence) and "question" in sentence.opening:
        return False
    if "always" in sentence.opening:
        following = sentence.at(sentence.start + 1)
        is_sigh = "object" in following and "self" not in following  # "never a dull moment"
        tells = "".join(sentence.units[sentence.start + 1 : sentence.start + 2]).endswith(("ed", "ing", "en"))
        return sentence.size >= 2 and len(sentence.units) > 2 and not (is_sigh or tells)
    places = [n for n in range(len(sentence.units) * sentence.has("always")) if "always" in sentence.at(n)]
    orders = [n for n in places if not _has_subject(sentence, n)]
    instructs = bool(sentence.opening & {"request", "command", "forbid", "manner"}) and bool(orders)
    instructs = instructs or any("command" in sentence.at(n + 1) for n in orders)
    return sentence.has("henceforth") or instructs or bool(places and _OUGHT.search(sentence.text))


def is_agreed_for_good(sentence: Reading, scene: Scene) -> bool:
    """ "Can you be brief?" is a rule if the reply says "from now on", and "in Spanish instead" may be for one text."""
    exchange = scene.exchange
    if exchange.tools or len(exchange.answer) > _AGREEMENT or exchange.sentences[1:]:
        return False
    if setting_in(sentence.text):
        return sentence.has("always") or exchange.heard.has("henceforth") or bool(_SWITCHES.search(sentence.text))
    is_wish = is_request(sentence) or "manner" in sentence.opening
    return is_wish and exchange.heard.has("henceforth") and not sentence.has("remind", "safety", "pretend", "command")


def is_ban_or_order(words: Reading) -> bool:
    """Such as "no meetings before 10"."""
    is_ban = "forbid" in words.opening or words.text.startswith(("no ", "No ")) and words.size >= 1
    is_ban = is_ban and not (words.units[0] == "no" and words.at(1) & {"self", "back"})  # "no we're moving"
    is_ban = is_ban and not words.has("idiom", "changed") and "," not in words.text
    return is_ban or is_request(words) or "manner" in words.opening


def names_a_duty(words: Reading) -> bool:
    return bool(_DUTY.search(words.text))


def is_listed(sentence: Reading) -> bool:
    return bool(_LISTS_IT.match(sentence.text) or _LABEL.match(sentence.text))


def is_said_to_be_listed(sentence: Reading, scene: Scene) -> bool:
    """As "I have to order labels" is by "Ordering labels is on the list"."""
    heard = scene.exchange.heard.text
    entries = _IS_ON_THE_LIST.findall(heard) if " list" in heard and names_a_duty(sentence) else ()
    return any(frozenset() < topic(entry) <= topic(sentence.text) for entry in entries)


def is_reminder(sentence: Reading, scene: Scene) -> bool:
    if "forget" in sentence.opening and "nicht" in sentence.units:  # "vergiss die Pässe nicht"
        return True
    if is_listed(sentence) and not scene.is_discussed or scene.is_entered and _OWES.search(sentence.text):
        return True
    if not sentence.has("remind") or _is_a_groan(sentence, scene):
        return False
    if scene.is_discussed:  # "help me make a to-do list" is answered with advice
        is_plain = "remind" in sentence.opening or "remind me" in sentence.units and "to" in sentence.units
        return is_plain and not asks_back(sentence, scene)
    is_asked = is_question(sentence) and not sentence.opening & {"request", "remind"}  # "what's on my list?"
    return not (is_asked or "question" in sentence.opening or asks_back(sentence, scene))


def only_asks_for_notice(text: str) -> bool:
    """ "Dentist on Friday at 9. Remind me the night before" is an appointment, and is not overdue on Saturday."""
    return bool(_NOTICE.search(text) or _INTO_THE_DIARY.search(text)) and not _DUTY.search(text)


def is_an_errand_of_its_own(sentence: Reading) -> bool:
    """As "remind me to call the plumber" is, and "remind me the night before" is not."""
    is_reminder = sentence.has("remind") and len(topic(sentence.text)) >= 2 and not leans_back(sentence)
    return is_reminder and not re.search(_AHEAD_OF_IT, sentence.text.lower())


def _is_a_groan(sentence: Reading, scene: Scene) -> bool:
    """As "don't remind me" is, and "remind me never to do that again" unless the assistant takes it on."""
    exchange = scene.exchange
    is_taken_on = exchange.tools or scene.is_acknowledged or "i'll" in exchange.heard.units or exchange.heard.exact
    return bool(_DECLINES.search(sentence.text) or _REGRETS.search(sentence.text) and not is_taken_on)


def asks_back(sentence: Reading, scene: Scene) -> bool:
    """As "remind me what I owe Sam" does. After "of" or "when", only the reply shows whether it is a question."""
    place, heard = _place_after(sentence, "remind"), scene.exchange.heard
    if not (rest := sentence.units[place:]) or "cron" in scene.exchange.tools:
        return False
    if rest[0] in _EITHER:
        return not (scene.is_acknowledged or heard.has("self") or heard.units[:1] == ["set"] or "to" in rest)
    return "question" in sentence.at(place)


def is_to_be_remembered(sentence: Reading, scene: Scene) -> bool:
    """ "Can you remember where I parked?" asks for something, and gives nothing."""
    place = _place_after(sentence, "remember")
    if _A_NOTE.search(sentence.text) and sentence.units[place - 1] == "note that":
        return False
    is_asked = is_question(sentence) and sentence.units[place : place + 1] != ["that"]
    is_asked = is_asked or is_request(sentence) and "question" in sentence.at(place)
    if not sentence.has("remember") or is_asked and not (scene.is_acknowledged or scene.exchange.tools):
        return False
    if scene.is_discussed:
        goes_on = sentence.units[place : place + 1] == ["that"] or "self" in sentence.at(place)
        return "remember" in sentence.opening and goes_on
    return bool(sentence.opening & {"remember", "request"}) or scene.verdict.worth > 0.5


def is_to_be_forgotten(sentence: Reading) -> bool:
    """Only an order counts. "Before I forget the dentist" and "I forget what it was" mean the opposite."""
    if not sentence.has("forget") or sentence.has("remember"):
        return False
    clauses = [read(text) for text in CLAUSE_END.split(_MONTH_OR_NAME.sub(",", sentence.text))]
    is_corrected = any(each.exact for each in clauses[1:]) and not topic(clauses[0].text) - OF_A_WISH
    return not is_corrected and any(_orders_it(clause, n) for clause in clauses for n in range(len(clause.units)))


def takes_back_a_matter_of_health(sentence: Reading) -> bool:
    """As "forget what I said about my diabetes" does. "Forget what I said, she is diabetic" tells of one."""
    if not is_to_be_forgotten(sentence) or not is_explicit(wish := wish_in(sentence.text)):
        return False
    return not read(sentence.text.replace(wish, "")).has("safety")


def _orders_it(clause: Reading, place: int) -> bool:
    if "forget" not in clause.at(place) or "nicht" in clause.units or "question" in clause.opening:
        return False
    if clause.units[place].endswith((" my", " our")):  # "he tends to forget our anniversary"
        return place <= clause.start + ("request" in clause.opening)
    before = clause.units[max(0, place - 3) : place]
    return _FORGETFUL.isdisjoint(before[-2:]) and _FORETELLS.isdisjoint(before)


def taken_back(scene: Scene) -> Reading | None:
    """The sentence that names the matter, as in "I should not have told you about Ann. Can you forget it?"."""
    said = scene.exchange.sentences
    named = next((sentence for sentence in said if _WAS_TOLD.search(sentence.text)), None)
    return named if named and any(_FORGET_IT.search(sentence.text) for sentence in said) else None


def _place_after(sentence: Reading, cue: str) -> int:
    """Past the end, if the sentence has no such cue."""
    places = range(len(sentence.units) * sentence.has(cue))
    return next((n + 1 for n in places if cue in sentence.at(n)), len(sentence.units))


def _gives_a_name(sentence: Reading) -> bool:
    """As "call me Sam" does, and neither "call me a taxi" nor "mum will call me"."""
    place = _place_after(sentence, "address")
    is_a_call = sentence.at(place) & {"object", "day"} or _NO_NAMES.intersection(sentence.units[place : place + 1])
    if sentence.units[place - 1] == "call me" and (is_a_call or _OTHERS_CALL & set(sentence.units[:place])):
        return False
    return not sentence.exact and len(sentence.units) <= 8


def _has_subject(sentence: Reading, place: int) -> bool:
    """As "never tell" has in "I can never tell"."""
    return place > 0 and bool(
        _AUXILIARY.fullmatch(sentence.units[place - 1]) or sentence.at(place - 1) & {"self", "back"}
    )
