"""Examples of where a message of several sentences is parted, and of what each part is.

Each sentence has a mark. A letter of `SORTS` opens a part, and says what the whole part is. "+" goes on with the part
before it. "<" after a letter says that the part needs an earlier sentence, which was too rare to be learned.
A passing message has no marks, since all of it is chatter.
"""

from datetime import UTC
from itertools import accumulate, cycle, pairwise
from zoneinfo import ZoneInfo

from benchmarks.train.fitting import Example
from benchmarks.train.talk import LIVES, SINGLES, exchanges_of, labels_of, paragraphs_of, sessions_of
from processors.digest.extractive.asking import asked_in
from processors.digest.extractive.exchange import exchanges
from processors.digest.extractive.scene import Scene
from processors.digest.extractive.statements import grouping, parts

MIXED = LIVES.with_name("parts")
RUNS = (4, 3, 8, 2, 6, 5)
# A part that was joined across marks is of the first of their sorts.
SORTS = {
    "H": "health",
    "R": "rule",
    "O": "todo",
    "D": "event",
    "F": "fact",
    "N": "closing",
    "T": "temporary",
    "Q": "work",
    "C": "passing",
}


def marked_messages(lives):
    """Each as its writer, the talk that ends with it, the zone and the marks."""
    for name, life in lives.items():
        labels = labels_of(life)
        for talk in map(exchanges, sessions_of(life)):
            for place, exchange in enumerate(talk):
                label = labels[exchange.message.id.partition(":")[0]]
                marks = label.get("sentences", "")
                yield from _marked(name, talk[: place + 1], ZoneInfo(life["zone"]), label["kind"], marks)
    for writer, lines in paragraphs_of(*SINGLES.glob("*.txt")):
        for sort, message, reply, *marks in lines:
            yield from _marked(writer, exchanges_of([message, reply]), UTC, sort, "".join(marks))
        for message, marks in _in_one_breath(lines):
            yield from _marked(writer, exchanges_of([message, "Noted."]), UTC, "", marks)
    for writer, lines in paragraphs_of(*MIXED.glob("*.txt")):
        for message, reply, marks in lines:
            yield from _marked(writer, exchanges_of([message, reply]), UTC, "", marks)


def _in_one_breath(lines):
    """Short lasting messages strung together. Few of the written messages are such lists, and people do send them."""
    letters = {sort: letter for letter, sort in SORTS.items() if letter in "HRODF"}
    short = [line for line in lines if line[0] in letters and len(line) == 3 and len(line[1]) < 70]
    for count in cycle(RUNS):
        run, short = short[:count], short[count:]
        if not run:
            return
        message = " ".join(text.rstrip(".。") + "." for _, text, _ in run)
        yield message, " ".join(letters[sort] for sort, *_ in run)


def _marked(writer, talk, zone, sort, marks):
    count = len(talk[-1].sentences)
    marks = ["C"] * count if sort == "passing" else marks.split()
    if len(marks) == count > 1:
        yield writer, talk, zone, marks


def seam_examples(writer, talk, zone, marks):
    scene, told = _told(talk, zone, marks)
    for place, ((_, one), (sentence, other)) in enumerate(pairwise(told), 1):
        if not marks[one] == marks[other] == "C":
            features = grouping.features([each for each, _ in told[:place]], sentence, scene)
            yield Example(writer, features, "yes" if one == other else "no")


def part_examples(writer, talk, zone, marks):
    """Of the parts that the installed weights make, since those are what will be judged."""
    scene, told = _told(talk, zone, marks)
    groups = list(grouping.grouped([each for each, _ in told], scene))
    for group in () if scene.exchange.is_wordy else groups:
        letters = {marks[n][0] for each, n in told if each.text.rstrip(",") in group.text}
        yield Example(writer, parts.features(group, scene), next(SORTS[each] for each in SORTS if each in letters))


def _told(talk, zone, marks):
    """The scene, and each sentence that tells something, with the place of the mark that opens its part."""
    scene = Scene(talk, len(talk) - 1, talk[-1].message, zone)
    openings = accumulate(range(len(marks)), lambda start, place: start if marks[place] == "+" else place)
    asked = asked_in(scene)
    return scene, [(each, n) for each, n in zip(scene.exchange.sentences, openings, strict=True) if each not in asked]
