"""Whether some words are kept, as what, and with what weight. Cue words overrule the scorer."""

from processors.digest.extractive import health, wishes
from processors.digest.extractive.exchange import is_correction, is_question, is_request
from processors.digest.extractive.scene import Scene, leans_back
from processors.digest.extractive.scorer import PASSING, Verdict
from processors.digest.extractive.standing import DROPPED
from processors.language.dates import mentions
from processors.language.dates.words import names_a_habit
from processors.language.medicine import has_medical_word
from processors.language.reading import Reading, read
from processors.language.sentences import sentences
from processors.turns import ASIDE, DOUBTFUL, HEALTH, REMARK, Kind

_NOTED, LASTING, _SURE = 0.62, 0.76, 0.88  # the worth from which an exchange is kept, outlasts two days, and stays
_SORTS: dict[str, tuple[Kind, float]] = {
    "health": ("fact", HEALTH),
    "rule": ("preference", 0.85),
    "todo": ("todo", 0.75),
    "event": ("event", 0.7),
    "decision": ("decision", 0.65),
}
_LASTS = ("health", "rule", "todo", "event", "fact")
# The cues that `_by_rule` and `wishes` act on. A sentence with none, and no word of a list, is spared the scoring.
_RULE_CUES = ("safety", "forget", "remind", "address", "always", "henceforth", "remember")
_WISHES = frozenset({"remind", "always", "henceforth"})
_ORDERS = _WISHES | {"request", "command", "forbid", "manner"}
_LONG = 16  # words
_MAY_BE_HEALTH, _MAY_BE_RULE, _SURE_RULE = 0.4, 0.3, 0.9
HINTS_AT_HEALTH = 0.2


def is_vital(sentence: Reading, scene: Scene) -> bool:
    """What must never be missed, whatever the score."""
    return as_vital(sentence, scene) is not None


def as_vital(sentence: Reading, scene: Scene) -> tuple[Kind, float] | None:
    is_meant = not scene.is_make_believe or bool(sentence.opening & _WISHES)  # "remind me to send the story"
    return _by_rule(sentence, scene) if is_meant else None


def _by_rule(sentence: Reading, scene: Scene) -> tuple[Kind, float] | None:
    if wishes.is_agreed_for_good(sentence, scene):
        return "preference", 0.9
    is_listed = wishes.is_listed(sentence) or scene.is_entered
    if not (sentence.has(*_RULE_CUES) or is_listed or scene.exchange.heard.has("safety")):
        return None
    worth = _worth_of_message(sentence, scene)
    if sentence.has("safety") and wishes.takes_back_a_matter_of_health(sentence):
        return "resolved", 0.5
    is_errand = sentence.has("safety") and health.is_only_an_errand(sentence)
    if is_errand and (wishes.is_reminder(sentence, scene) or wishes.names_a_duty(sentence) and not scene.is_discussed):
        return "todo", 0.8
    is_in_earnest = worth > 0.15 or len(sentence.units) < 12 or is_question(sentence) and health.is_plain(sentence)
    if sentence.has("safety") and health.is_told(sentence) and is_in_earnest:
        return "fact", REMARK if health.is_only_a_subject(sentence, scene) else 1.0
    # "Penicillin closes my throat" names no allergy, but the reply does.
    is_own = sentence.has("self") or scene.is_acknowledged or scene.exchange.heard.has("changed")
    tells = is_own and not sentence.has("forget")
    if scene.exchange.heard.has("safety") and tells and len(scene.exchange.said.units) < 20:
        of_health = (each for each in map(read, sentences(scene.exchange.heard.text)) if each.has("safety"))
        is_about_it = any(each.content & sentence.content for each in of_health) and scene.restatement
        if is_about_it and not is_question(sentence) and not is_request(sentence) and worth > 0.15:
            return "fact", 1.0
    if wishes.is_to_be_forgotten(sentence) and (worth > 0.3 or "forget" in sentence.opening or sentence.has("self")):
        return "resolved", 0.5
    is_brief = len(scene.exchange.said.units) < 10  # then the cue is most of what was said
    if wishes.is_reminder(sentence, scene) and (worth > 0.15 or is_brief and not scene.is_discussed):
        return "todo", 0.8
    is_resolution = scene.is_discussed and ("self" in sentence.opening or is_question(sentence))
    # In the middle of a long anecdote, "never" and "going forward" are seldom addressed to the agent.
    is_buried = len(sentence.units) > _LONG and not sentence.opening & _ORDERS and "please" not in sentence.units
    is_likely = worth > (0.5 if is_buried else 0.15) or is_brief
    if wishes.is_rule(sentence) and not is_resolution and is_likely:
        return "preference", 0.9
    if wishes.is_to_be_remembered(sentence, scene):
        return "fact", 0.9
    return None


def by_score(words: Reading, scene: Scene, verdict: Verdict) -> tuple[Kind, float] | None:
    worth = _worth(words, scene, verdict)
    if scene.settles and worth > 0.2 and not is_correction(words):
        return "resolved", 0.5
    is_ban = "forbid" in words.opening and any(unit.rpartition(" ")[2] == "me" for unit in words.units)
    if is_ban and (worth > 0.3 or scene.is_acknowledged) and not scene.is_discussed:
        return _SORTS["rule"]
    if worth < _NOTED:
        return _aside(words, scene) if worth > 0.04 else None
    is_agreed = verdict.odds["rule"] > 0.15 or scene.is_acknowledged or len(scene.exchange.answer) < 40
    is_wish = wishes.is_ban_or_order(words) and not scene.exchange.tools and len(words.units) <= 2 * _LONG
    if is_wish and is_agreed and verdict.share("todo", "event") < 0.5:
        only_steers = any(each.tools for each in scene.earlier[-4:]) and verdict.odds["rule"] < 0.6
        is_for_now = "request" in words.opening and words.size <= 2 and scene.alone(words).odds["rule"] < 0.1
        is_idle = scene.is_discussed or verdict.worth < 0.4
        return None if only_steers or is_for_now or is_idle else _SORTS["rule"]
    if worth < LASTING:
        is_plain = len(words.units) <= 14 and scene.alone(words).worth > 0.65
        return "fact", REMARK if is_plain or scene.is_acknowledged or scene.revises > 0.3 else ASIDE
    if _is_a_story(words, verdict) and not scene.is_acknowledged:
        return "fact", REMARK
    if scene.is_discussed and verdict.sort == "health" and words.has("condition") and not words.has("medic"):
        return "fact", DOUBTFUL  # it may be only the subject, and `in_passing` keeps one that is plainly somebody's
    is_done = verdict.sort == "todo" and words.has("settled") and not words.has("pending", "remind", "request")
    is_chat = verdict.sort == "health" and verdict.worth < _SURE  # a health fact would stay for good
    least = 0.75 if is_done else 0.9 if is_chat else 0.45
    is_of_sort = verdict.share(verdict.sort) > least and (verdict.sort != "rule" or verdict.odds["rule"] > _MAY_BE_RULE)
    is_of_sort = is_of_sort and not (verdict.sort == "rule" and scene.stands(DROPPED))
    if verdict.sort in _SORTS and is_of_sort and not scene.corrected_by(words):
        if verdict.sort == "event" or not scene.is_discussed or _is_plainly(verdict.sort, words, scene):
            return _SORTS[verdict.sort]
        if verdict.sort != "health":
            return "fact", DOUBTFUL
    if verdict.share("closing") > 0.55 and scene.revises > 0.4 and not words.exact:
        return "resolved", 0.5
    is_adrift = leans_back(words) and scene.revises < 0.3 and (not scene.subject or scene.exchange.tools)
    is_sure = worth >= _SURE and not is_adrift or verdict.odds["health"] > 0.15
    is_sure = is_sure and (not scene.is_discussed or scene.alone(words).worth > _SURE or verdict.sort == "health")
    is_sure = is_sure and (not _leads_to_work(scene) or scene.is_acknowledged)
    weight = round(0.45 + 0.3 * worth * verdict.share("fact", "health"), 2) if is_sure else DOUBTFUL
    return _plain(words), weight


def as_a_part(words: Reading, scene: Scene, verdict: Verdict) -> tuple[Kind, float] | None:
    """`verdict` is on these words as one part of their message."""
    odds, sort = verdict.odds, max(_LASTS, key=verdict.odds.__getitem__)
    # An errand beside a question is often over with the answer.
    most = _worth_of_message(words, scene) if sort in ("fact", "health") else scene.verdict.worth
    lasts = min(sum(odds[sort] for sort in _LASTS), most)
    is_answered = any(map(is_question, scene.exchange.sentences)) and not scene.is_acknowledged
    if words.has("pretend") or sort == "todo" and is_answered and most < LASTING:
        lasts = min(lasts, 0.4)
    elif words.has("safety") and scene.verdict.odds["health"] > HINTS_AT_HEALTH:
        return _SORTS["health"]
    if odds["closing"] > max(lasts, odds[PASSING]):
        return "resolved", 0.5
    if lasts > 0.4 and _is_a_story(words, verdict):
        return "fact", REMARK
    is_medical = words.has("medic", "ailment", "condition") or has_medical_word(words.units)
    if lasts > 0.55 and sort in _SORTS and odds[sort] > (0.4 if sort != "health" or is_medical else 0.65):
        return _SORTS[sort]
    if lasts > 0.55 and scene.verdict.sort == scene.alone(words).sort == "decision":
        return _SORTS["decision"]
    if lasts > 0.4:
        return _plain(words), round(0.45 + 0.3 * lasts, 2) if lasts > 0.65 else DOUBTFUL
    is_of_note = verdict.worth - odds["work"] > (0.5 if scene.revises > 0.3 else _NOTED)
    if is_of_note or words.has("self") and len(words.units) <= 14 and scene.alone(words).worth > 0.65:
        return _plain(words), REMARK
    return _aside(words, scene) if scene.verdict.worth > 0.04 else None


def _worth_of_message(words: Reading, scene: Scene) -> float:
    """A question, or a long reply, drowns what is told beside it."""
    is_beside_a_question = any(map(is_question, scene.exchange.sentences)) and not is_question(words)
    is_drowned = scene.exchange.is_wordy or is_beside_a_question
    return max(scene.verdict.worth, scene.alone(words).worth if is_drowned else 0)


def _is_a_story(words: Reading, verdict: Verdict) -> bool:
    """A rule is brief, and a story that passed for one would be read every morning."""
    return verdict.sort == "rule" and verdict.odds["rule"] < _SURE_RULE and len(words.units) > 2 * _LONG


def _plain(words: Reading) -> Kind:
    return "preference" if words.has("prefers") else "value" if words.exact else "fact"


def _aside(words: Reading, scene: Scene) -> tuple[Kind, float] | None:
    """News of one's own amid a longer message is worth a line in the notes."""
    is_own = words.has("self") or scene.exchange.said.has("self") and words.size >= 5 and not scene.exchange.is_wordy
    is_news = len(scene.exchange.said.units) > _LONG and is_own and words.size >= 3
    is_news = is_news and scene.alone(words).worth > 0.03
    return ("fact", ASIDE) if is_news and (words.names or words.exact or not scene.exchange.is_wordy) else None


def _worth(words: Reading, scene: Scene, verdict: Verdict) -> float:
    if scene.corrected_by(words) or scene.is_answered_by(words):
        return max(verdict.worth, _SURE if scene.is_acknowledged else _NOTED if words.has("yesno") else LASTING)
    odds = verdict.odds["health"]  # people often tell of an illness in passing, or with a joke
    if odds > _MAY_BE_HEALTH or odds > HINTS_AT_HEALTH and has_medical_word(words.units):
        return max(verdict.worth, _SURE)
    own = scene.alone(words).worth
    if scene.is_acknowledged and own <= 0.55 and scene.subject:
        own = max(own, scene.alone(read(f"{scene.subject} {words.text}")).worth)
    if not scene.is_acknowledged:  # a chatty reply does not make a plain fact less of one
        is_plain = (
            own > 0.8 or own > 0.65 and (words.has("self") or names_a_habit(words.text) or _is_ahead(words, scene))
        )
        return max(verdict.worth, _NOTED if is_plain else 0)
    # Some assistants answer everything with "Got it", so the words must also stand alone.
    return (
        max(verdict.worth, _SURE)
        if own > 0.55
        else LASTING
        if own > 0.35
        else _NOTED
        if own > 0.15 or words.has("self")
        else 0
    )


def _is_ahead(words: Reading, scene: Scene) -> bool:
    return any((date.last - scene.at.date()).days > 2 for date in mentions(words.text, scene.at, "future"))


def _is_plainly(sort: str, words: Reading, scene: Scene) -> bool:
    """Whether the words alone leave little doubt of their sort."""
    is_worded_so = {"todo": wishes.names_a_duty(words), "rule": wishes.is_ban_or_order(words)}.get(sort, True)
    return is_worded_so and scene.alone(words).odds[sort] > 0.8


def _leads_to_work(scene: Scene) -> bool:
    return scene.verdict.share("work", "made") >= 0.3 or scene.exchange.looked_outside and scene.revises < 0.3
