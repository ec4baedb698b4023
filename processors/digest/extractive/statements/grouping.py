"""Which sentences of a message belong together in one item. It is learned from labelled talk."""

from collections.abc import Iterator, Sequence

from processors.digest.extractive import wishes
from processors.digest.extractive.scene import Scene
from processors.digest.extractive.statements.parts import verdict_on
from processors.items.similarity import topic
from processors.language.dates.words import may_name_a_day
from processors.language.prose import MAX_LINE, in_one_line
from processors.language.reading import Reading, read
from processors.learned import Features, band, model

# A detail that is cut off may be lost, and one that is joined only makes a line longer.
_MAY_GO_ON, _GOES_ON = 0.15, 0.4
_CHATTER, _PLEASANTRY = 0.05, 0.2  # worths; what leads up to a point is less often needed than what follows it


def grouped(line: Sequence[Reading], scene: Scene) -> Iterator[Reading]:
    start = 0
    for place, sentence in enumerate(line):
        is_full = sum(len(each.text) + 2 for each in line[start : place + 1]) > MAX_LINE
        if place and (is_full or not _goes_on(line[:place], sentence, scene)):
            yield joined(line[start:place])
            start = place
    if line:
        yield joined(line[start:])


def joined(group: Sequence[Reading]) -> Reading:
    return group[0] if len(group) == 1 else read(in_one_line([sentence.text for sentence in group]))


def _goes_on(before: Sequence[Reading], sentence: Reading, scene: Scene) -> bool:
    if "back" in sentence.opening:
        return True
    if wishes.is_an_errand_of_its_own(sentence):
        return False  # what came before may still hold when this is done
    last = before[-1]
    is_opening = len(before) == 1 and last.size <= 3
    if _is_chatter(last, scene, _PLEASANTRY if is_opening else _CHATTER) or _is_chatter(sentence, scene, _CHATTER):
        return False
    both_stand = all(scene.alone(each).worth > 0.9 or each.has("safety") for each in (last, sentence))
    return model("seams").odds(features(before, sentence, scene))["yes"] > (_GOES_ON if both_stand else _MAY_GO_ON)


def _is_chatter(sentence: Reading, scene: Scene, below: float) -> bool:
    is_vague = not (sentence.names or sentence.exact or scene.exchange.is_wordy) and scene.alone(sentence).worth < 0.5
    return is_vague and verdict_on(sentence, scene).worth < below


def features(before: Sequence[Reading], sentence: Reading, scene: Scene) -> Features:
    last, own = before[-1], topic(sentence.text)
    then, now = scene.alone(last), scene.alone(sentence)
    named = band("shared", len(own & topic(last.text)), 1, 2) + band("place", len(before), 2, 3)
    named += band("shared with the first", len(own & topic(before[0].text)), 1)
    named += [f"{side} {name}" for side, each in (("last", last), ("next", sentence)) for name in _form(each, scene)]
    named.append(f"{max(then.odds, key=then.odds.__getitem__)} then {max(now.odds, key=now.odds.__getitem__)}")
    named.append(f"days {may_name_a_day(last.text)} {may_name_a_day(sentence.text)}")
    named += band(f"both worth, {then.sort == now.sort}", min(then.worth, now.worth), 0.7, 0.9, 0.97)
    alike = sum(then.odds[sort] * odds for sort, odds in now.odds.items() if sort != "passing")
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
