"""What the user told: facts, rules, plans and to-dos, each on a line that reads on its own."""

import re
from collections.abc import Iterator, Sequence

from processors.digest.extractive import replies, wishes
from processors.digest.extractive.exchange import is_request
from processors.digest.extractive.judging import LASTING, by_rule, by_score, is_vital
from processors.digest.extractive.scene import Scene, is_correction, leans_back
from processors.digest.extractive.scorer import Verdict
from processors.digest.extractive.timing import adds_a_date, last_named_day, names_today, timing
from processors.items.similarity import topic
from processors.language.dates.words import names_a_habit, weekdays
from processors.language.prose import MAX_LINE, breaths, clip, in_one_line
from processors.language.reading import PLACEHOLDER, Reading, read, size_of
from processors.language.sentences import sentences
from processors.turns import ASIDE, DOUBTFUL, GLOSS, RETRACTS, TRACE, Item

_NEW_SUBJECT = re.compile(r"(?i)(?:my|our|the|i|we|also|mein\w*|unser\w*|ich|wir|mis?|mon|ma|minha|meu)\b|我")
MAY_REVISE = 0.12
_ONE_BREATH = 160  # characters
_DICTATED = 170  # characters with no stop


def statements(scene: Scene, lines: Sequence[Sequence[Reading]]) -> list[Item]:
    groups = [group for line in lines for group in _groups(line, scene)]
    if not groups:
        return []
    if special := _kept_reply(groups[0], scene) or _choice(lines, scene):
        return [special, *filter(None, (_item(group, scene, scene.alone(group)) for group in groups[1:]))]
    if scene.verdict.worth >= LASTING and (listed := _restated_list(scene)):
        return listed + [item for group in groups if is_vital(group, scene) and (item := _health(group, scene))]
    found: list[Item] = []
    if len(groups) == 1:
        only = _item(groups[0], scene, _blend(scene, groups[0]) if scene.exchange.is_wordy else scene.verdict)
        found = [_completed(only, groups[0], scene)] if only else []
    if len(groups) > 1 or found and not found[0].speaker and len(groups[0].text) > MAX_LINE:
        parts = [group if text == group.text else read(text) for group in groups for text in breaths(group.text)]
        found = list(filter(None, (_item(part, scene, _as_one_of(parts, part, scene)) for part in parts)))
        found = _with_days_of_reply(found, scene)
    found = _with_subject_of_change(found or _trace(_joined(groups), scene), scene)
    return [_with_subject_of_plan(item, found, scene) for item in found]


def _with_subject_of_plan(item: Item, others: Sequence[Item], scene: Scene) -> Item:
    """A date or a to-do is read weeks later and by itself, where "I pick it up on Monday" says nothing."""
    if item.kind not in ("event", "todo") or item.speaker or GLOSS in item.text:
        return item
    words, named = read(item.text), topic(item.text)
    is_entered = item.kind == "todo" and scene.is_entered
    if len(named) > (5 if words.has("back") else 2) and not is_entered:
        return item
    of_others = {word for other in others if other.kind == "todo" for word in topic(other.text)} - named
    for heard in map(read, sentences(scene.restatement)):
        is_entry = heard.has("noted") and not heard.has("self") and (heard.size > 2 or ": " in heard.text)
        is_about_it = heard.content & words.content or is_entry
        is_about_it = is_about_it or is_entered and ": " in heard.text
        new = topic(heard.text) - named
        if is_about_it and new and new.isdisjoint(of_others) and not is_request(heard):
            return item._replace(text=clip(f"{item.text}{GLOSS}{heard.text})"))
    return item


def _with_days_of_reply(found: list[Item], scene: Scene) -> list[Item]:
    """The reply says which Friday "friday week" is, or "on the Friday" after talk of an appointment."""
    found = list(found)
    for heard in sentences(scene.restatement):
        shared = [len(topic(item.text) & topic(heard)) * bool(weekdays(item.text) & weekdays(heard)) for item in found]
        if "remind" in heard.lower():
            shared = [item.kind == "todo" and read(item.text).has("remind") for item in found]
        if any(shared) and shared.count(max(shared)) == 1:
            item = found[place := shared.index(max(shared))]
            if item.kind in ("event", "todo") and adds_a_date(item.text, heard, scene.at):
                dated = _dated(item, heard, scene, scene.verdict)
                found[place] = dated._replace(text=clip(f"{item.text}{GLOSS}{heard})"))
    return found


def _with_subject_of_change(found: list[Item], scene: Scene) -> list[Item]:
    """People say "venmoed Tom", and it is the reply that names the debt."""
    least = MAY_REVISE / 3 if scene.exchange.heard.has("settled", "changed") else MAY_REVISE
    may_revise = scene.revises > least or all(item.weight == TRACE for item in found)
    is_complete = any(item.speaker or item.state == "dropped" or GLOSS in item.text for item in found)
    if not found or not may_revise or is_complete:
        return found
    # An offer or an instruction that follows would be out of date long before the item is.
    telling = (each for each in map(read, sentences(scene.restatement)) if not (each.has("self") or is_request(each)))
    restated = next((each.text for each in telling if each.size > 1 or each.exact), "")
    heard, named = read(restated), topic(restated)
    item = max(found, key=lambda item: (len(topic(item.text) & named), item.weight))
    own = read(item.text)
    tells_of_a_change = heard.exact or heard.has("settled", "changed") or scene.revises > 0.3
    is_about_it = heard.content & own.content or tells_of_a_change and not heard.has("noted")
    adds_a_figure = any(word[0].isdigit() for word in heard.content - own.content)
    if not is_about_it or not (adds_a_figure or named - topic(item.text) and heard.size > 1):
        return found
    fuller = item._replace(text=clip(f"{item.text}{GLOSS}{restated})"))
    return [fuller if each is item else each for each in found]


def _trace(words: Reading, scene: Scene) -> list[Item]:
    """ "The books are back" is not worth a note, but it ends the to-do about the books."""
    may_settle = scene.verdict.odds["closing"] >= 0.02 or scene.revises >= 0.05 or words.has("settled")
    is_hollow = not words.content or words.text.endswith((":", "：")) or words.has("you") and words.size < 3
    if not may_settle or is_hollow or words.has("pretend"):
        return []
    return [Item("resolved", clip(words.text, 200), scene.message.at, scene.message.id, TRACE, revises=scene.revises)]


def _groups(line: Sequence[Reading], scene: Scene) -> Iterator[Reading]:
    """A sentence joins the one before it unless it has a subject of its own."""
    group: list[Reading] = []
    is_one_change = scene.revises > 0.3 and len(line) > 1 and sum(len(each.text) for each in line) < _ONE_BREATH
    if is_one_change and not any(each.has("remind", "safety") for each in line):
        yield _joined(line)  # one sentence names the old thing, and the next gives the news
        return
    for sentence in line:
        has_subject = _NEW_SUBJECT.match(sentence.text) and sentence.size >= 2 or wishes.is_rule(sentence)
        has_subject = has_subject or sentence.has("remind") and sentence.size >= 2 and not leans_back(sentence)
        is_apart = has_subject and "back" not in sentence.opening and sum(each.size for each in group) >= 2
        is_apart = is_apart and not _only_adds(sentence, scene)
        if group and (is_apart or sum(len(each.text) + 2 for each in (*group, sentence)) > MAX_LINE):
            yield _joined(group)
            group = []
        if not group and sentence is not line[-1] and _is_pleasantry(sentence, scene):
            continue
        if sentence.content or group and sentence.has("not") or len(line) == 1:
            group.append(sentence)
    if group:
        yield _joined(group)


def _only_adds(sentence: Reading, scene: Scene) -> bool:
    """ "I have promised to be there" is worth keeping, and would say nothing on a line of its own."""
    is_slight = sentence.text.startswith(("I ", "I'", "We ")) and sentence.size < 4 and _is_vague(sentence, scene)
    return is_slight and scene.alone(sentence).worth > 0.2


def _is_pleasantry(sentence: Reading, scene: Scene) -> bool:
    is_slight = sentence.text.endswith((".", "!")) and sentence.size <= 3 and _is_vague(sentence, scene)
    return is_slight and (scene.alone(sentence).worth < 0.3 or sentence.units[-1:] == ["list"])  # "two for the list"


def _is_vague(sentence: Reading, scene: Scene) -> bool:
    return not (sentence.names or sentence.exact or is_vital(sentence, scene))


def _joined(group: Sequence[Reading]) -> Reading:
    return group[0] if len(group) == 1 else read(in_one_line([sentence.text for sentence in group]))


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


def _item(words: Reading, scene: Scene, verdict: Verdict) -> Item | None:
    is_hollow = bool(PLACEHOLDER.search(words.text) or "“…”" in words.text) and not words.exact and words.size < 4
    is_empty = not (words.exact or topic(words.text) or scene.is_answered_by(words) or is_vital(words, scene))
    is_hollow = is_hollow or scene.exchange.has_paste and not words.exact and leans_back(words)  # "pasting this"
    puts_off = scene.question and len(words.units) == 1 and not (words.exact or scene.is_answered_by(words))
    if is_hollow or is_empty or puts_off or words.text.endswith((":", "：")):
        return None
    ruled = by_rule(words, scene) if is_vital(words, scene) else None
    if not (judged := ruled or by_score(words, scene, verdict)):
        return None
    kind, weight = judged
    item = Item(kind, clip(words.text), scene.message.at, scene.message.id, weight, revises=scene.revises_by(words))
    if ruled and kind == "resolved":
        wish = next((part for part in sentences(words.text) if read(part).has("forget")), words.text)
        return item._replace(text=clip(wish), state="dropped", revises=RETRACTS)
    return _dated(item, "", scene, verdict)


def _dated(item: Item, restated: str, scene: Scene, verdict: Verdict) -> Item:
    if item.kind == "resolved" or item.weight == ASIDE:
        return item
    if item.kind == "preference":
        is_for_today = read(item.text).has("day") and names_today(item.text, scene.at)
        return item._replace(until=str(scene.at.date())) if is_for_today else item
    when = timing(item.text, restated, scene.at)
    if item.kind == "todo" and "T" in when.due and wishes.only_asks_for_notice(item.text):
        return item._replace(kind="event", due=when.due, until=when.until)
    if item.kind == "todo":
        return item._replace(due=when.due if when.due.startswith(when.soonest) else when.soonest)
    if names_a_habit(item.text.partition(GLOSS)[0]):
        return item._replace(kind="fact") if item.kind == "event" else item
    is_under_way = when.until and when.due == str(scene.at.date()) and not when.is_fixed  # "this month"
    is_event = not is_under_way and (item.kind == "event" or when.is_fixed or verdict.share("event") > 0.3)
    if when.due and item.weight < 0.9 and is_event:
        return item._replace(kind="event", due=when.due, until=when.until, weight=max(item.weight, 0.45))
    if restated:
        return item
    if when.due and DOUBTFUL < item.weight < 0.85:  # "the book is due on 13 April" says nothing in May
        item = item._replace(until=last_named_day(item.text, scene.at))
    return item._replace(kind="fact", weight=min(item.weight, 0.5)) if item.kind == "event" else item


def _completed(item: Item, words: Reading, scene: Scene) -> Item:
    """Add what the line needs: the question that it answers, the assistant's reading of it, or its subject."""
    if item.weight <= ASIDE or item.state == "dropped":
        return item
    restated, text = scene.restatement, item.text
    heard = read(restated)
    new = heard.content - words.content
    is_about_it = bool(heard.content & words.content) or words.size <= 2 or leans_back(words)
    is_news = item.revises > 0.25 and (size_of(new) >= 2 or bool(heard.names & new))
    adds_subject = (
        is_about_it
        and bool(new)
        and len(heard.units) > 1
        and leans_back(words)
        or is_news
        and (is_about_it or heard.exact)
    )
    adds_date = adds_a_date(text, restated, scene.at)
    if len(text) > _DICTATED and ". " not in text and 2 * len(heard.content & words.content) >= len(heard.content) > 1:
        is_summary = heard.exact or scene.exchange.heard.has("noted")  # and no greeting or word of comfort
        if item.weight < 0.9 and is_summary or heard.has("safety"):
            item = item._replace(speaker="assistant")
            text = restated
    elif scene.is_answered_by(words):
        text = f"{scene.question} → {text}"
    elif not adds_date and (old := scene.corrected_by(words)):
        item, text = item._replace(revises=max(item.revises, 0.9)), f"{text} (corrects: {old})"
    elif adds_date or adds_subject and not scene.is_acknowledged:
        subject = scene.subject() if leans_back(words) and not topic(restated) - topic(text) else ""
        text = f"{text}{GLOSS}{restated})" + (f" (about: {subject})" if subject else "")
    elif leans_back(words) and not is_correction(words) and (subject := scene.subject()):
        text = f"{text} (about: {subject})"
    if restated and (adds_date or is_about_it) and item.kind != "preference":
        is_event = scene.verdict.sort == "event" and item.weight < 0.9 and item.kind in ("fact", "value")
        item = _dated(item._replace(kind="event") if is_event else item, restated, scene, scene.verdict)
        item = item._replace(kind="fact") if item.kind == "event" and not item.due else item
    return item._replace(text=clip(text))


def _health(words: Reading, scene: Scene) -> Item | None:
    return _item(words, scene, scene.verdict) if words.has("safety") else None


def _kept_reply(words: Reading, scene: Scene) -> Item | None:
    """ "Remember that" means what the assistant has just said."""
    if not (words.has("remember") and words.has("back") and words.size <= 3 and scene.previous):
        return None
    restated = scene.restatement if read(scene.restatement).size >= 4 else ""
    if not (kept := restated or replies.gist(scene.previous.answer, 300)):
        return None
    text = f"Asked to remember, on “{clip(scene.previous.said.text, 70)}”: {kept}"
    return Item("fact", clip(text), scene.message.at, scene.message.id, 0.9, "assistant", revises=0)


def _choice(lines: Sequence[Sequence[Reading]], scene: Scene) -> Item | None:
    first = next((sentence for line in lines for sentence in line), None)
    if not (first and scene.previous and (option := replies.chosen_option(first, scene.previous.answer))):
        return None
    if scene.verdict.worth < 0.2 and not scene.is_acknowledged:
        return None
    said = in_one_line([sentence.text for sentence in next(filter(None, lines))])
    text = f"{clip(scene.previous.said.text, 70)} → {clip(said, 100)} ({option})"
    return Item("decision", clip(text), scene.message.at, scene.message.id, 0.65, revises=0)


def _restated_list(scene: Scene) -> list[Item]:
    """Several errands in one breath, which the assistant has set out one by one."""
    exchange = scene.exchange
    if not scene.restatement or scene.verdict.share("todo", "event") < 0.4:
        return []
    listed = [read(entry.text) for entry in replies.entries(exchange.answer) if entry.is_listed]
    if len(listed) < 2 or not all(entry.content & exchange.said.content for entry in listed):
        return []
    found = []
    for entry in listed:
        when = timing(entry.text, "", scene.at)
        item = Item("todo", clip(entry.text), scene.message.at, scene.message.id, 0.7, "assistant", due=when.due)
        is_event = "T" in when.due or when.until and when.is_fixed
        found.append(item._replace(kind="event", until=when.until) if is_event else item)
    return [item._replace(revises=scene.revises) for item in found]
