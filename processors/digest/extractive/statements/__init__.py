"""What the user told: facts, rules, plans and to-dos, each on a line that reads on its own."""

from collections.abc import Callable, Sequence

from processors.digest.extractive import wishes
from processors.digest.extractive.judging import HINTS_AT_HEALTH, LASTING, as_a_part, as_vital, by_score, is_vital
from processors.digest.extractive.scene import Scene, leans_back
from processors.digest.extractive.scorer import Verdict
from processors.digest.extractive.statements import completing
from processors.digest.extractive.statements.clauses import by_clause
from processors.digest.extractive.statements.dating import dated, with_days_of_reply
from processors.digest.extractive.statements.from_replies import accepted_reminder, choice, kept_reply, restated_list
from processors.digest.extractive.statements.grouping import grouped, joined
from processors.digest.extractive.statements.parts import verdict_on
from processors.digest.extractive.statements.schedules import by_appointment, by_errand
from processors.items.contrasts import cancelled_in
from processors.items.similarity import topic
from processors.language.prose import MAX_LINE, breaths, clip
from processors.language.reading import PLACEHOLDER, Reading, read
from processors.language.sentences import sentences
from processors.turns import ASIDE, REMARK, RETRACTS, TRACE, Item, Kind

Judge = Callable[[Reading, Scene, Verdict], tuple[Kind, float] | None]
_MAY_CLOSE = 0.1


def statements(scene: Scene, lines: Sequence[Sequence[Reading]]) -> list[Item]:
    if matter := wishes.taken_back(scene):
        return [_retraction(matter.text, scene)]
    if reminder := accepted_reminder(scene):
        return [reminder]
    groups = [group for line in lines for group in grouped(line, scene)]
    if special := kept_reply(lines, scene) or choice(lines, scene):
        rest = [group for place, group in enumerate(groups) if place or group.has("safety")]
        return [special, *filter(None, (_item(group, scene, scene.alone(group)) for group in rest))]
    if not groups:
        return []
    if scene.verdict.worth >= LASTING and (listed := restated_list(scene)):
        return listed + [item for group in groups if is_vital(group, scene) and (item := _health(group, scene))]
    has_request = sum(map(len, lines)) < len(scene.exchange.sentences)
    found = _of_parts(groups, scene, has_request) if has_request or groups[1:] else _of_whole(groups[0], scene)
    found = completing.with_subject_of_change(found or _trace(joined(groups), scene), scene)
    found = [part for item in found for each in by_appointment(item, scene) for part in by_errand(each)]
    found = [part for item in found for part in by_clause(item)]
    found = [completing.with_subject_of_plan(item, found, scene) for item in found]
    found = [completing.with_whom_it_is_about(item, found, scene) for item in found]
    return [completing.with_earlier_words(item, scene) for item in found[:1]] + found[1:]


def _of_whole(words: Reading, scene: Scene) -> list[Item]:
    if not (item := _item(words, scene, _blend(scene, words) if scene.exchange.is_wordy else scene.verdict)):
        return []
    item = completing.completed(item, words, scene)
    return [item] if item.speaker or len(words.text) <= MAX_LINE else _of_parts([words], scene)


def _of_parts(groups: Sequence[Reading], scene: Scene, has_request: bool = False) -> list[Item]:
    parts = [group if text == group.text else read(text) for group in groups for text in breaths(group.text)]
    # The parts that were marked for training are sentences of prose, and drew no essay.
    is_like_those = len(scene.exchange.sentences) > 1 and len(scene.exchange.lines) < 3 and not scene.exchange.is_wordy
    judged = [(part, item) for part in parts if is_like_those and (item := _by_itself(part, scene))]
    is_worthy = scene.verdict.worth >= LASTING and not has_request or scene.verdict.odds["health"] > HINTS_AT_HEALTH
    if not is_like_those or is_worthy and all(item.weight <= ASIDE for _, item in judged):
        judged = [(part, item) for part in parts if (item := _item(part, scene, _as_one_of(parts, part, scene)))]
    if len(kept := [item for _, item in judged if item.weight > ASIDE]) == 1:
        return [completing.completed(item, part, scene) if item in kept else item for part, item in judged]
    return with_days_of_reply([item for _, item in judged], scene)


def _by_itself(words: Reading, scene: Scene) -> Item | None:
    verdict = verdict_on(words, scene)
    if (item := _item(words, scene, verdict, as_a_part)) or verdict.odds["closing"] < _MAY_CLOSE:
        return item
    return next(iter(_trace(words, scene)), None)


def _item(words: Reading, scene: Scene, verdict: Verdict, judge: Judge = by_score) -> Item | None:
    is_hollow = bool(PLACEHOLDER.search(words.text) or "“…”" in words.text) and not words.exact and words.size < 4
    is_empty = not (words.exact or topic(words.text) and words.start < len(words.units))
    is_empty = is_empty and not (scene.is_answered_by(words) or is_vital(words, scene))
    is_empty = is_empty and not (verdict.worth > LASTING and (scene.subject or verdict.sort == "todo"))
    hands_over = words.text.endswith((":", "：")) or scene.exchange.has_paste and not words.exact and leans_back(words)
    is_hollow = is_hollow or hands_over and not (scene.exchange.has_paste and words.has("remind"))
    puts_off = scene.question and len(words.units) == 1 and not (words.exact or scene.is_answered_by(words))
    if is_hollow or is_empty or puts_off:
        return None
    ruled = as_vital(words, scene)
    if not (judged := ruled or judge(words, scene, verdict)):
        return None
    kind, weight = judged
    if ruled and kind == "resolved":
        wish = next((part for part in sentences(words.text) if read(part).has("forget")), words.text)
        return _retraction(wish, scene)
    item = Item(kind, clip(words.text), scene.message.at, scene.message.id, weight, revises=scene.revises_by(words))
    return dated(item, "", scene, verdict)


def _retraction(wish: str, scene: Scene) -> Item:
    return Item("resolved", clip(wish), scene.message.at, scene.message.id, 0.5, state="dropped", revises=RETRACTS)


def _health(words: Reading, scene: Scene) -> Item | None:
    return _item(words, scene, scene.verdict) if words.has("safety") else None


def _trace(words: Reading, scene: Scene) -> list[Item]:
    """ "The books are back" is not worth a note, but it ends the to-do about the books."""
    may_settle = scene.verdict.odds["closing"] >= 0.02 or scene.revises >= 0.05 or words.has("settled")
    is_hollow = not words.content or words.text.endswith((":", "：")) or words.has("you") and words.size < 3
    if not may_settle or is_hollow or words.has("pretend"):
        return []
    trace = Item("resolved", clip(words.text, 200), scene.message.at, scene.message.id, TRACE, revises=scene.revises)
    if cancelled_in(words.text):
        return [trace._replace(weight=0.5)]
    # A new value takes the old one's place and weight, and a trace would only remove it.
    is_value = words.exact and scene.revises > 0.6 and scene.verdict.sort == "fact"
    return [trace._replace(kind="value", weight=REMARK) if is_value else trace]


def _blend(scene: Scene, words: Reading) -> Verdict:
    """One part of a message is worth little more than the whole, unless it is a name or a figure amid chat."""
    whole, part = scene.verdict, scene.alone(words)
    share = 0.4 if part.worth < whole.worth or scene.exchange.is_wordy and (words.names or words.exact) else 0.1
    return Verdict({sort: (1 - share) * whole.odds[sort] + share * part.odds[sort] for sort in whole.odds})


def _as_one_of(parts: Sequence[Reading], words: Reading, scene: Scene) -> Verdict:
    """A message is of the sort of its main part. A part that is plainly not of that sort is a fact beside it."""
    verdict = _blend(scene, words)
    if (sort := verdict.sort) not in ("health", "rule", "todo"):
        return verdict
    own, best = scene.alone(words).share(sort), max(scene.alone(part).share(sort) for part in parts)
    if own > min(0.2, best / 2):
        return verdict
    return Verdict(verdict.odds | {sort: 0, "fact": verdict.odds["fact"] + verdict.odds[sort]})
