"""python -m benchmarks.train

It prints how well each scorer does on talk that it has not seen, leaving out a sixth of the writers at a time.
"""

from benchmarks.train.fitting import fit, install, without_each
from benchmarks.train.follow_ups import follow_up_examples
from benchmarks.train.links import install_spread, link_examples
from benchmarks.train.parts import marked_messages, part_examples, seam_examples
from benchmarks.train.shelf_life import shelf_life_examples
from benchmarks.train.sorts import exchanges_and_endings
from benchmarks.train.standing import standing_examples
from benchmarks.train.talk import LIVES, read_lives
from processors.digest.extractive.scorer import PASSING
from processors.digest.extractive.standing import FAILED
from processors.handoff.shelf_life import MONTHS

FOLDS = 6
STACKED = 0.15  # the strength for a scorer that builds on others, and so has less to learn


class Stack:
    """Scorers that build on each other. In use, those below have not seen the talk, so here they have not either."""

    def __init__(self, writers):
        self.folds = [set(writers[n::FOLDS]) for n in range(FOLDS)]
        self._left_out, self._whole = {}, {}

    def learn(self, name, examples, label, **options):
        self._left_out[name] = without_each(self.folds, name, examples, label, **options)
        self._whole[name] = fit(examples, **options)

    def each_fold(self):
        """With the weights installed that have not seen it."""
        for n, fold in enumerate(self.folds):
            for name, models in self._left_out.items():
                install(name, models[n])
            yield fold

    def install(self):
        for name, model in self._whole.items():
            install(name, model)


def learn_wordy(lives):
    for name, examples in zip(("wordy/exchanges", "wordy/revisions"), exchanges_and_endings(lives), strict=True):
        install(name, fit(examples))


def learn_parts(stack, marked):
    for name, examples_of, label in (("seams", seam_examples, "yes"), ("parts", part_examples, PASSING)):
        unseen = (message for fold in stack.each_fold() for message in marked if message[0] in fold)
        stack.learn(name, [each for message in unseen for each in examples_of(*message)], label, strength=STACKED)


def learn_links(stack, lives):
    links = []
    for fold in stack.each_fold():
        install_spread(life for name, life in lives.items() if name not in fold)
        links += [each for name, life in lives.items() if name in fold for each in link_examples(name, life)]
    stack.learn("links", links, "yes", strength=STACKED)
    install_spread(lives.values())


def learn_alone(name, examples, label):
    alone = Stack(list(dict.fromkeys(each.life for each in examples)))
    alone.learn(name, examples, label)
    alone.install()


def main():
    lives = read_lives(LIVES)
    marked = list(marked_messages(lives))
    stack = Stack(list(dict.fromkeys([*lives, *(message[0] for message in marked)])))
    # The wordy lives call anecdotes passing. With them, the other scorers leave a friendly chat out of the notes.
    learn_wordy(lives | read_lives(LIVES / "wordy"))
    sorts, endings = exchanges_and_endings(lives)
    stack.learn("follow-ups", list(follow_up_examples(lives)), "yes")
    stack.learn("exchanges", sorts, PASSING)
    stack.learn("revisions", endings, "yes")
    learn_parts(stack, marked)
    learn_links(stack, lives)
    stack.install()
    learn_alone("standing", list(standing_examples(lives)), FAILED)
    learn_alone("shelf-life", list(shelf_life_examples()), MONTHS)


if __name__ == "__main__":
    main()
