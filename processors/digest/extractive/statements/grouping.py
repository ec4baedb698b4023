"""Which sentences of a message belong together in one item."""

import re
from collections.abc import Iterator, Sequence

from processors.digest.extractive import wishes
from processors.digest.extractive.judging import is_vital
from processors.digest.extractive.scene import Scene, leans_back
from processors.language.prose import MAX_LINE, in_one_line
from processors.language.reading import Reading, read

_NEW_SUBJECT = re.compile(r"(?i)(?:my|our|the|i|we|also|mein\w*|unser\w*|ich|wir|mis?|mon|ma|minha|meu)\b|我")
_ONE_BREATH = 160  # characters


def grouped(line: Sequence[Reading], scene: Scene) -> Iterator[Reading]:
    """A sentence joins the one before it unless it has a subject of its own."""
    group: list[Reading] = []
    is_one_change = scene.revises > 0.3 and len(line) > 1 and sum(len(each.text) for each in line) < _ONE_BREATH
    if is_one_change and not any(each.has("remind", "safety") for each in line):
        yield joined(line)  # one sentence names the old thing, and the next gives the news
        return
    is_asked_to_keep = any(each.has("remember") and each.size < 2 for each in line)
    for sentence in line:
        has_subject = _NEW_SUBJECT.match(sentence.text) and sentence.size >= 2 or wishes.is_rule(sentence)
        has_subject = has_subject or sentence.has("remind") and sentence.size >= 2 and not leans_back(sentence)
        is_apart = has_subject and "back" not in sentence.opening and sum(each.size for each in group) >= 2
        is_apart = is_apart and not _only_adds(sentence, scene)
        if group and (is_apart or sum(len(each.text) + 2 for each in (*group, sentence)) > MAX_LINE):
            yield joined(group)
            group = []
        if not group and not is_asked_to_keep and sentence is not line[-1] and _is_pleasantry(sentence, scene):
            continue
        if sentence.content or group and sentence.has("not") or len(line) == 1:
            group.append(sentence)
    if group:
        yield joined(group)


def _only_adds(sentence: Reading, scene: Scene) -> bool:
    """ "I have promised to be there" is worth keeping, and would say nothing on a line of its own."""
    is_slight = sentence.text.startswith(("I ", "I'", "We ")) and sentence.size < 4 and _is_vague(sentence, scene)
    return is_slight and scene.alone(sentence).worth > 0.2


def _is_pleasantry(sentence: Reading, scene: Scene) -> bool:
    is_slight = sentence.text.endswith((".", "!")) and sentence.size <= 3 and _is_vague(sentence, scene)
    return is_slight and (scene.alone(sentence).worth < 0.3 or sentence.units[-1:] == ["list"])  # "two for the list"


def _is_vague(sentence: Reading, scene: Scene) -> bool:
    return not (sentence.names or sentence.exact or is_vital(sentence, scene))


def joined(group: Sequence[Reading]) -> Reading:
    return group[0] if len(group) == 1 else read(in_one_line([sentence.text for sentence in group]))
