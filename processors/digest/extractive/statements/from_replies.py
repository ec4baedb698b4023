"""Items whose substance stands in a reply: one that is to be remembered, an option that is chosen, a list set out."""

import re
from collections.abc import Sequence

from processors.digest.extractive import replies
from processors.digest.extractive.exchange import ESSAY, changes_files, is_question, is_request
from processors.digest.extractive.scene import Scene
from processors.items.similarity import topic
from processors.language.dates.timing import timing
from processors.language.prose import clip, in_one_line
from processors.language.reading import PICTURE, Reading, read
from processors.turns import FORWARDED, Item

_COMMITS = re.compile(
    r"(?i)\b(?:go(?:ing)? (?:with|for)|(?:i|we)['’]?ll (?:take|use|have|do)|let['’]?s|it is|nehmen?)\b"
)
_IS_DONE = re.compile(
    r"(?i)(?:['’]s|\bis|\bone) (?:done|sorted|finished)\b|\b(?:cross|tick)(?:ed)? .*off\b|^(?:done with|remove) "
)
_NOT_YET = re.compile(r"(?i)\b(?:when|once|if|until)\b")
_POINTER = re.compile(r"(?i)\b(?:(?<!note )that|this|it|these|those|das|es|eso|isso|ça|это)\b|这个|那个")
_PURPOSE = re.compile(r"(?i)\W*(?:\w+ )?(?:for|as|please|für|bitte|para|pour)\b")
_OF_KEEPING = topic("save hold hang write jot keep bear mind make take don't merk merke denk 记住 记一下")
_OFFERS_TO_REMIND = re.compile(
    r"(?i)\b(?:remind you|(?:like|want|add|set(?: you)?) a reminder|erinnern|te (?:lo )?recuerde"
    r"|(?:te|vous) (?:le )?rappelle)\b|提醒你"
)
_AGREES = re.compile(
    r"(?i)(?!thank)(?:(?:ye[sap]?|yeah|sure|ok(?:ay)?|please|pls|do|go on|go ahead|then|thanks|thank you"
    r"|good idea|that would be \w+|ja|bitte|gerne?|sí|vale|por favor|oui|merci|好的?|可以)\W*)++"
)
_TELLS_NOTHING = re.compile(r"(?i)\b(?:I (?:can['’]?t|cannot|couldn['’]t)|cancell?ed)\b")
_OF_OFFERING = topic("shall would like want set reminder")
_CAPTION = re.compile(r"""["“][^"“”]{12,}["”]|(?<= )'.{12,}'(?!\w)""")  # as of a joke
_OWN = re.compile(r"(?i)\b(?:i|i['’]?m|my|we|our|ich|mein\w*)\b")


def kept_reply(lines: Sequence[Sequence[Reading]], scene: Scene) -> Item | None:
    """ "Remember that" means what the assistant has just said, unless the message tells something itself."""
    told = [sentence for line in lines for sentence in line]
    place = next((place for place, each in enumerate(told) if each.has("remember")), None)
    if place is None or not _only_points_back(told[place]):
        return None
    if picture := PICTURE.search(scene.message.text):  # only the reply has words for it
        subject, kept = picture[0], replies.gist(scene.exchange.answer, 300) * (scene.exchange.heard.size > 1)
    elif scene.previous and not any(_tells(each.text) for each in told[:place]):
        restated = scene.restatement if read(scene.restatement).size >= 4 else ""
        subject, kept = scene.previous.said.text, restated or replies.gist(scene.previous.answer, 300)
    else:
        return None
    if not kept:
        return None
    text = f"Asked to remember, on “{clip(subject, 70)}”: {kept}"
    return Item("fact", clip(text), scene.message.at, scene.message.id, 0.9, "assistant", revises=0)


def _only_points_back(words: Reading) -> bool:
    """As "remember that number" does, and "remember that mum is deaf" does not."""
    if words.size > 3 or words.exact or not (pointer := _POINTER.search(words.text)):
        return False
    before, after = words.text[: pointer.start()], words.text[pointer.end() :]
    tells = _tells(after.partition(",")[0]) and not _PURPOSE.match(after)
    return not tells and (topic(before) <= _OF_KEEPING or "remember" in words.opening)


def _tells(text: str) -> bool:
    """With "I", one word is enough: "I'm deaf"."""
    return len(topic(text)) > (0 if _OWN.search(text) else 1) or read(text).exact


def choice(lines: Sequence[Sequence[Reading]], scene: Scene) -> Item | None:
    first = next((sentence for line in lines for sentence in line), None)
    if not (first and scene.previous and (option := replies.chosen_option(first, scene.previous.answer))):
        return None
    said = in_one_line([sentence.text for sentence in next(filter(None, lines))])
    if first.has("not", "safety", "remind") or _NOT_YET.search(first.text):
        return None
    if _IS_DONE.search(first.text):  # it was a list of errands
        return Item("resolved", clip(f"{said} ({option})"), scene.message.at, scene.message.id, 0.5, revises=0.905)
    if scene.verdict.worth < 0.2 and not scene.is_acknowledged and not _COMMITS.search(said):
        return None
    text = f"{clip(scene.previous.said.text, 70)} → {clip(said, 100)} ({option})"
    return Item("decision", clip(text), scene.message.at, scene.message.id, 0.65, revises=0)


def only_agrees(text: str) -> bool:
    return bool(_AGREES.fullmatch(text))


def accepted_reminder(scene: Scene) -> Item | None:
    """ "Yes please" to "Shall I remind you on Friday to renew it?"."""
    exchange = scene.exchange
    if not only_agrees(exchange.said.text) or not _OFFERS_TO_REMIND.search(offer := scene.question):
        return None
    due = timing(offer, scene.restatement, scene.at).due
    text = clip(f"{offer} → {exchange.said.text}")
    item = Item("todo", text, scene.message.at, scene.message.id, 0.75, due=due, revises=0)
    return item if len(topic(offer) - _OF_OFFERING) >= 2 else None


def seen_in_picture(scene: Scene) -> list[Item]:
    """Of a ticket, a label or a forward, only the reply is kept. It is the assistant's report, and unseats nothing."""
    exchange = scene.exchange
    if not (source := _source(scene)) or not exchange.heard.exact or len(exchange.answer) > ESSAY:
        return []
    if scene.is_amid_work or any(map(changes_files, exchange.replies)):  # it only shows what is to be fixed
        return []
    if scene.previous and scene.previous.message and not scene.previous.message.text:  # it was off the record
        return []
    seen, reply = read(replies.gist(exchange.answer, 300)), exchange.replies[-1]
    item = Item("fact", clip(f"From {source}: {seen.text}"), reply.at, reply.id, 0.6, "assistant", revises=0)
    if _TELLS_NOTHING.search(seen.text):
        return []
    if (when := timing(_CAPTION.sub(" ", seen.text), "", scene.at)).due:
        return [item._replace(kind="event", due=when.due, until=when.until)]
    own = scene.alone(seen)
    is_asked = any(map(is_question, exchange.sentences))
    return [item] if own.worth * own.share("fact", "health") > (0.6 if is_asked else 0.3) else []


def _source(scene: Scene) -> str:
    """With a caption such as "parked here", which is too slight for an item and says what the figures mean."""
    if FORWARDED in scene.message.text:
        return "a forwarded message"
    if not PICTURE.search(scene.message.text):
        return ""
    caption = read(PICTURE.sub("", scene.exchange.said.text).strip())
    is_label = 0 < caption.size <= 3 and len(caption.units) <= 6 and not (is_question(caption) or is_request(caption))
    return f"a picture or a file, sent with “{caption.text}”" if is_label else "a picture or a file"


def restated_list(scene: Scene) -> list[Item]:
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
