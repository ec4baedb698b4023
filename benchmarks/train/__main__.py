"""Learn the weights in processors/weights/ from training/, exchanges/ and follow-ups/ in benchmarks/lives/.

    python -m benchmarks.train

Four logistic regressions: the sort of an exchange, whether it revises something, which earlier item that is, and
whether it needs the exchange before it. It prints how each does on every life when a sixth of the lives, that one among
them, are left out. The first two are fitted again with the lives in training/wordy/, for exchanges with a long reply.
"""

from benchmarks.train.fitting import fit, install, without_each
from benchmarks.train.follow_ups import follow_up_examples
from benchmarks.train.links import install_spread, link_examples
from benchmarks.train.sorts import exchanges_and_endings
from benchmarks.train.talk import LIVES, read_lives
from processors.digest.extractive import scorer

FOLDS = 6


def learn_wordy(lives):
    for name, examples in zip(("wordy/exchanges", "wordy/revisions"), exchanges_and_endings(lives), strict=True):
        install(name, fit(examples))


def main():
    lives = read_lives(LIVES)
    folds = [list(lives)[n::FOLDS] for n in range(FOLDS)]
    without_each(folds, "follow-ups", examples := list(follow_up_examples(lives)), "yes")
    install("follow-ups", fit(examples))
    # The wordy lives call anecdotes passing. With them, the other scorers leave a friendly chat out of the notes.
    learn_wordy(lives | read_lives(LIVES / "wordy"))
    sorts, endings = exchanges_and_endings(lives)
    sorters = without_each(folds, "exchanges", sorts, scorer.PASSING)
    links = []
    for fold, sorter, reviser in zip(folds, sorters, without_each(folds, "revisions", endings, "yes"), strict=True):
        # In use, the items that are linked come from weights that have not seen their talk.
        install("exchanges", sorter)
        install("revisions", reviser)
        install_spread(life for name, life in lives.items() if name not in fold)
        links += [each for name in fold for each in link_examples(name, lives[name])]
    without_each(folds, "links", links, "yes")
    for name, examples in {"exchanges": sorts, "revisions": endings, "links": links}.items():
        install(name, fit(examples))
    install_spread(lives.values())


if __name__ == "__main__":
    main()
