"""Whether a word of health tells of someone's health. Such a fact leads the handoff, and stays for good."""

import re

from processors.digest.extractive.scene import Scene
from processors.language.reading import Reading, read

_ANY_AILMENT = frozenset({"allergies", "meds", "medication", "medications", "allergien", "medikamente"})
_VAGUE = "|".join(sorted(_ANY_AILMENT | {"antibiotics"}))  # they name no drug and no condition
_VAGUE_WORD = re.compile(rf"(?i)\b(?:{_VAGUE})\b")
_IS_SOMEONES = re.compile(
    r"(?i)(?:\b(?:my|our|his|her|ha(?:s|ve|d|t|be)|got|on|with|from|tak(?:es?|ing)|took|needs?|started|stopped"
    rf"|prescribed|switched|mein\w*|nehme|nimmt)|['’]s)(?: [\w'’-]+,?){{0,4}} (?:{_VAGUE})\b"
    rf"|\b(?:{_VAGUE})(?::| (?:to|gegen|(?:that )?i|we|for (?:my|our|his|her)|\w+ me)\b)|\w allergies\b"
)
_INQUIRES = re.compile(r"(?i)(?:tell me|explain|list|show me)(?: [\w']+){1,4}\W*$")
# The word of health is what is asked about, as it is when somebody tries the agent's memory.
_ASKS_WHAT_IS_KNOWN = re.compile(
    r"(?i)allergic to(?: anything| what| again)*\W*$|^wogegen\b|^(?:which of (?:my|our|the) \w+|who) (?:has|is|takes)\b"
    r"|\b(?:what|which)(?: \w+)? (?:medications?|meds|allerg\w+) "
    r"(?:(?:do|does|is|am) )?(?:i|my \w+) (?:takes?|ha\w+|on)\W*$"
    r"|^(?:is|am|are|does|do) (?:i|we|(?:my|our) \w+)(?: still)? (?:allergic to|have|take)(?: \w+){1,2}\W*$"
    r"|^(?:what|where|who)(?:['’]?s| is| are| was| did i \w+) (?:my|our)(?: [\w'’]+){1,3}\W*$"
)
_TAKEN_FOR_GRANTED = re.compile(
    r"(?i)\b(?:i['’]?m|i am|(?:my|our) \w+(?:,? who)?(?:['’]s| is))(?: \w+ly)? (?:allergic to \w|diabetic|co?eliac)"
    r"|\bmy (?:asthma|diabetes|epilepsy)\b"
)
_ONLY_SUPPOSED = re.compile(r"(?i)\b(?:if|whether|be that|maybe|think)\b.*")
_ERRAND = re.compile(
    r"(?i)\b(?:pick up|collect|refill|renew|(?:re)?order|buy|book|add) (?:[\w'’]+ ){0,4}"
    r"(?P<thing>meds|medications?|antibiotics|insulin|inhaler|epipen|allergy (?:test|appointment))s?\b"
)
_TELLS_MORE = re.compile(r"(?i)[,;:(]|\. |\b(?:because|since|as|and|but|so|is|are|has|every|each|daily)\b")
_A_DOCUMENT = 400  # characters


def is_told(sentence: Reading) -> bool:
    """ "Can I take it with my warfarin?" does, and "list my allergies" and "explain insulin" do not."""
    asks = sentence.text.endswith(("?", "？")) or "question" in sentence.opening
    asks = asks or bool(_INQUIRES.match(sentence.text))
    is_own = any("self" in sentence.at(n) for n, unit in enumerate(sentence.units) if unit != "me")
    if asks and _ASKS_WHAT_IS_KNOWN.search(sentence.text) and not is_plain(sentence):
        return False
    return not asks or is_own and (sentence.size >= 3 or _ANY_AILMENT.isdisjoint(sentence.units))


def is_plain(sentence: Reading) -> bool:
    """Whether it says outright who has what, however idle the question around it."""
    return bool(_TAKEN_FOR_GRANTED.search(_ONLY_SUPPOSED.sub("", sentence.text)))


def is_only_an_errand(sentence: Reading) -> bool:
    """As "remind me to pick up my insulin" is. As a health fact it would be in no list, and could never be done."""
    errand = _ERRAND.search(sentence.text)
    if not errand or _TELLS_MORE.search(sentence.text, errand.end()):
        return False
    return not read(sentence.text[: errand.start("thing")] + sentence.text[errand.end() :]).has("safety", "condition")


def is_only_a_subject(sentence: Reading, scene: Scene) -> bool:
    """As "medication" is in a question about pharmacies, or in a pasted exercise."""
    said = scene.exchange.said
    if not scene.is_discussed or read(_VAGUE_WORD.sub(" ", sentence.text)).has("safety"):
        return False
    return not _IS_SOMEONES.search(sentence.text) or len(said.text) > _A_DOCUMENT and not said.has("self")
