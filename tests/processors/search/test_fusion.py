from itertools import islice

from processors.search import fusion, ranking
from processors.search.addresses import EPISODE_SHIFT, KINDS, SIZES


def passage(episode, kind="user"):
    return (episode << EPISODE_SHIFT) + KINDS.index(kind) * SIZES + 3


def best(count, with_the_word, likeness):
    scores = ranking.score_words([ranking.Match(1, with_the_word)], 1000, "either")
    return [each.address for each in islice(ranking.varied(fusion.fused(scores, likeness), {}), count)]


def test_much_talk_of_like_meaning_leaves_room_for_each_mention_of_the_word():
    mentions = [passage(n) for n in range(1, 4)]
    alike = {passage(n): 0.4 for n in range(10, 30)}
    assert set(mentions) <= set(best(8, mentions, alike))


def test_the_user_s_words_come_before_a_long_reply_that_is_somewhat_more_alike():
    said, essay = passage(1), passage(2, "essay")
    assert best(1, [], {said: 0.5, essay: 0.65}) == [said]
