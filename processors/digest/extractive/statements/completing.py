"""Add to an item what it needs in order to read on its own."""

from collections.abc import Sequence
from itertools import takewhile

from processors.digest.extractive.exchange import is_request
from processors.digest.extractive.scene import Scene, leans_back
from processors.digest.extractive.statements.dating import dated
from processors.items.pronouns import names_nobody
from processors.items.similarity import topic
from processors.items.wording import CORRECTS
from processors.language.dates.timing import adds_a_date
from processors.language.prose import MAX_LINE, clip
from processors.language.reading import Reading, read, size_of
from processors.language.sentences import sentences
from processors.turns import ASIDE, DOUBTFUL, GLOSS, REMARK, SAID_AFTER, TRACE, Item

MAY_REVISE = 0.12
_DICTATED = 170  # characters with no stop


def completed(item: Item, words: Reading, scene: Scene) -> Item:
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
    is_picked = "one" in words.units and scene.subject and scene.previous and new & scene.previous.heard.content
    adds_date = adds_a_date(text, restated, scene.at)
    if len(text) > _DICTATED and ". " not in text and 2 * len(heard.content & words.content) >= len(heard.content) > 1:
        is_summary = heard.exact or scene.exchange.heard.has("noted")  # and no greeting or word of comfort
        if item.weight < 0.9 and is_summary or heard.has("safety"):
            item = item._replace(speaker="assistant")
            text = restated
    elif scene.is_answered_by(words):
        text = f"{scene.question} → {text}"
    elif not adds_date and (old := scene.corrected_by(words)):
        item, text = item._replace(revises=max(item.revises, 0.9)), f"{text}{CORRECTS}{old})"
    elif adds_date or is_picked or adds_subject and not scene.is_acknowledged:
        text = f"{text}{GLOSS}{restated})"
    if restated and (adds_date or is_about_it) and item.kind != "preference":
        is_event = scene.verdict.sort == "event" and item.weight < 0.9 and item.kind in ("fact", "value")
        item = dated(item._replace(kind="event") if is_event else item, restated, scene, scene.verdict)
        item = item._replace(kind="fact") if item.kind == "event" and not item.due else item
    return item._replace(text=clip(text))


def with_subject_of_change(found: list[Item], scene: Scene) -> list[Item]:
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


def with_subject_of_plan(item: Item, others: Sequence[Item], scene: Scene) -> Item:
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


def with_earlier_words(item: Item, scene: Scene) -> Item:
    if item.weight <= REMARK or item.state == "dropped" or CORRECTS in item.text or not scene.subject:
        return item
    said, _, gloss = item.text.partition(GLOSS)
    added, heard = topic(gloss) - topic(said), read(gloss)
    is_named_by_reply = added & topic(f"{scene.subject} {' '.join(heard.names)}") or len(added) > 1 and ": " in gloss
    is_named = bool(is_named_by_reply or topic(" ".join(read(said).names)) & topic(scene.subject))
    is_named = is_named or len(topic(scene.question)) > 2 and said.startswith(scene.question)
    return item if is_named else _after(scene.subject, item)


def with_whom_it_is_about(item: Item, others: Sequence[Item], scene: Scene) -> Item:
    """The sentence that names the "him" of "I promised him a quote" is often not worth an item."""
    if item.weight <= DOUBTFUL or item.speaker or item.state == "dropped":
        return item
    last_clause = item.text.partition(", ")[2] if scene.question else ""  # "good point, I must text her"
    is_unnamed = names_nobody(item.text) or names_nobody(last_clause) and not _has_a_name(read(item.text))
    if not is_unnamed:
        return item
    ahead = list(takewhile(lambda each: each.text[:40] not in item.said, scene.exchange.sentences))
    if ahead and any(ahead[-1].text[:40] in other.said for other in others if other.weight > DOUBTFUL):
        return item  # the notes have them together, and the handoff joins them
    naming = next(filter(_has_a_name, reversed([read(scene.question), *ahead[-2:]])), None)
    return _after(clip(naming.text, 90), item) if naming else item


def _has_a_name(words: Reading) -> bool:
    return bool(topic(" ".join(words.names)))


def _after(quoted: str, item: Item) -> Item:
    said, mark, gloss = item.text.partition(GLOSS)
    text = f"{said}{SAID_AFTER}{quoted}){mark}{gloss}"
    return item if len(text) > MAX_LINE or SAID_AFTER in item.text else item._replace(text=text)
