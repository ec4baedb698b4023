"""What one part of a message is, where the verdict on the whole may be owed to another. It is learned."""

from processors.digest.extractive.scene import Scene
from processors.digest.extractive.scorer import Verdict, of_words
from processors.items.similarity import topic
from processors.language.dates.words import may_name_a_day
from processors.language.reading import Reading
from processors.learned import Features, band, model


def verdict_on(part: Reading, scene: Scene) -> Verdict:
    return Verdict(model("parts").odds(features(part, scene)))


def features(part: Reading, scene: Scene) -> Features:
    exchange, own, heard = scene.exchange, topic(part.text), topic(scene.exchange.heard.text)
    others = [each for each in exchange.sentences if each.text.rstrip(",") not in part.text]
    shared, rival = len(own & heard), max((len(topic(other.text) & heard) for other in others), default=0)
    named = band("taken up", shared, 1, 2, 3, 5) + band("share taken up", shared / (len(own) or 1), 0.2, 0.4, 0.7)
    named += band("lead", shared - rival, -2, 0, 1, 3) + band("others", len(others), 1, 2, 3)
    named += band("words", len(own), 1, 2, 3, 5)
    named += band("share", len(part.text) / len(exchange.said.text), 0.15, 0.3, 0.5, 0.75)
    flags = {
        "first": exchange.sentences[0] not in others,
        "last": exchange.sentences[-1] not in others,
        "a day": may_name_a_day(part.text),
        "acknowledged": scene.is_acknowledged,
        "tools": bool(exchange.tools),
        "figure taken up": any(word[0].isdigit() for word in part.content & exchange.heard.content),
    }
    named += [name for name, holds in flags.items() if holds]
    alone, rest = scene.alone(part), [scene.alone(other) for other in others]
    worth = sum(each.worth for each in (alone, *rest)) / (len(rest) + 1)
    named += band(f"all worth, {scene.is_acknowledged} and {len(rest) > 1}", worth, 0.5, 0.65, 0.8, 0.9)
    named += band("own worth", alone.worth, 0.7, 0.9, 0.97)
    named += band(f"own {alone.sort}", alone.odds[alone.sort], 0.7, 0.9)
    # How much of each of the message's sorts is this part's doing.
    claims: Features = [
        (2 * odds * alone.odds[sort] / sum(each.odds[sort] for each in (alone, *rest)), [f"claims {sort}"])
        for sort, odds in scene.verdict.odds.items()
        if odds > 0.01
    ]
    words = [(0.7 * value, names) for value, names in of_words("said", part, 40)]
    verdicts = [*alone.as_features("own"), *scene.verdict.as_features("whole")]
    return [(1, named), (2 * scene.revises, ["revises"]), *claims, *verdicts, *words]
