"""Which sentences of a message belong together in one item. It is learned from labelled talk."""

import re
from collections.abc import Iterator, Sequence

from processors.digest.extractive import wishes
from processors.digest.extractive.judging import is_vital
from processors.digest.extractive.scene import Scene
from processors.digest.extractive.scorer import PASSING
from processors.items.similarity import topic
from processors.language.dates.words import may_name_a_day
from processors.language.prose import MAX_LINE, in_one_line
from processors.language.reading import Reading, read
from processors.learned import Features, band, model

_OWN_SUBJECT = re.compile(
    r"(?i)(?:my|our|the|i|we|also|mein\w*|unser\w*|der|die|ich|wir|mis?|el|la|le|je|j|mon|ma|minha|meu)\b|我"
)
# A detail that is cut off may be lost, and one that is joined only makes a line longer. But two matters that are
# joined end together.
_MAY_GO_ON, _GOES_ON, _SURELY_GOES_ON = 0.15, 0.4, 0.7
_PLEASANTRY = 0.3


def grouped(line: Sequence[Reading], scene: Scene) -> Iterator[Reading]:
    """Less the pleasantries that open the line, and the sentences that say nothing."""
    start, line = 0, [each for each in line if each.content or each.has("not") and each is not line[0]] or line
    for place, sentence in enumerate(line[1:], 1):
        is_full = sum(len(each.text) + 2 for each in line[start : place + 1]) > MAX_LINE
        if start == place - 1 and _only_leads_up(line[start], sentence, scene):
            start = place
        elif is_full or not _goes_on(line[:place], sentence, scene):
            yield joined(line[start:place])
            start = place
    if line:
        yield joined(line[start:])


def joined(group: Sequence[Reading]) -> Reading:
    return group[0] if len(group) == 1 else read(in_one_line([sentence.text for sentence in group]))


def _only_leads_up(sentence: Reading, following: Reading, scene: Scene) -> bool:
    """As "Good morning" does. "My poor aunt" is as slight, but "Allergic to penicillin, it turns out" needs it."""
    if sentence.size > 3 or sentence.names or sentence.exact or is_vital(sentence, scene):
        return False
    has_subject = bool(_has_own_subject(following) or topic(" ".join(following.names)) or scene.question)
    has_subject = has_subject and scene.revises < 0.3  # in "Bloom rang. The total is 4,600 now" it says whose
    stands_alone = has_subject and "back" not in following.opening or not topic(sentence.text)
    return stands_alone and scene.alone(sentence).worth < _PLEASANTRY


def _goes_on(before: Sequence[Reading], sentence: Reading, scene: Scene) -> bool:
    if "back" in sentence.opening or "safety" in sentence.opening:  # it does not say whom it is about
        return True
    if wishes.is_an_errand_of_its_own(sentence) or wishes.is_said_to_be_listed(sentence, scene):
        return False
    return model("seams").odds(features(before, sentence, scene))["yes"] > _least_to_go_on(before[-1], sentence, scene)


def _least_to_go_on(last: Reading, sentence: Reading, scene: Scene) -> float:
    has_subject = _has_own_subject(sentence)
    both_stand = all(scene.alone(each).worth > 0.9 or each.has("safety") for each in (last, sentence))
    if not (both_stand or has_subject and sentence.has("safety")):
        return _MAY_GO_ON
    are_plans = {scene.alone(last).sort, scene.alone(sentence).sort} <= {"event", "todo"}
    return _SURELY_GOES_ON if are_plans and has_subject and not sentence.has("back") else _GOES_ON


def _has_own_subject(sentence: Reading) -> bool:
    return sentence.size >= 2 and bool(_OWN_SUBJECT.match(sentence.text) or sentence.opening & {"request", "forbid"})


def features(before: Sequence[Reading], sentence: Reading, scene: Scene) -> Features:
    last, own = before[-1], topic(sentence.text)
    then, now = scene.alone(last), scene.alone(sentence)
    named = band("shared", len(own & topic(last.text)), 1, 2) + band("place", len(before), 2, 3)
    named += band("shared with the first", len(own & topic(before[0].text)), 1)
    named += [f"{side} {name}" for side, each in (("last", last), ("next", sentence)) for name in _form(each, scene)]
    named.append(f"{max(then.odds, key=then.odds.__getitem__)} then {max(now.odds, key=now.odds.__getitem__)}")
    named.append(f"days {may_name_a_day(last.text)} {may_name_a_day(sentence.text)}")
    named += band(f"both worth, {then.sort == now.sort}", min(then.worth, now.worth), 0.7, 0.9, 0.97)
    alike = sum(then.odds[sort] * odds for sort, odds in now.odds.items() if sort != PASSING)
    words, earlier = {f"'{unit}" for unit in sentence.units[:14]}, {f"last '{unit}" for unit in last.units[:14]}
    return [
        (1, named),
        (2 * alike, ["alike"]),
        (2 / (len(words) or 1) ** 0.5, words),
        (1.5 / (len(earlier) or 1) ** 0.5, earlier),
        *then.as_features("last"),
        *now.as_features("next"),
        *scene.verdict.as_features("whole"),
    ]


def _form(words: Reading, scene: Scene) -> list[str]:
    own = topic(words.text)
    form = band("words", len(own), 1, 2, 3, 4, 6, 9) + band("names", len(words.names), 1, 2) + ["exact"] * words.exact
    form += band("taken up", len(own & topic(scene.exchange.heard.text)), 1, 2)
    form += [f"opens {cue}" for cue in words.opening] + [f"has {cue}" for cue in words.cues]
    return [*form, *(f"^{' '.join(words.units[:count])}" for count in (1, 2)), f"ends {words.text[-1:]}"]
