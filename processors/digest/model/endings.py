"""Which of the items that a model says its statement replaces really end."""

from collections.abc import Sequence

from processors.digest.model.evidence import Evidence, Origin
from processors.digest.model.grounding import stems_of
from processors.items.health import warns
from processors.language.medicine import has_medical_word
from processors.language.reading import read, words_in
from processors.turns import HEALTH, STANDING_KINDS, Item

_MOST_UNRELATED = 2  # "I moved to Bath" shares no word with "Lives in Bristol", but no news ends everything
_PEOPLE = stems_of(
    "user daughter son child kid baby wife husband partner mother mum mom father dad sister brother friend dog cat"
)


def ended_by(new: Item, named: Sequence[Item], evidence: Evidence, cites_user: bool) -> list[Item]:
    spoken = {stem for record in evidence.exchanges if record.origin <= Origin.REPLY for stem in record.stems}
    has_looked_up = any(record.origin is Origin.LOOKUP for record in evidence.exchanges)
    about = spoken | stems_of(new.text)
    is_sweeping = sum(about.isdisjoint(stems_of(old.text)) for old in named) > _MOST_UNRELATED

    def may_end(old: Item) -> bool:
        """Only the user can take back what the user said, though the assistant may do what was to be done."""
        stems = stems_of(old.text)
        if is_sweeping and about.isdisjoint(stems) and (old.kind, new.kind) != ("todo", "resolved"):
            return False
        is_completed = old.kind == "todo" and new.kind in ("resolved", "outcome") and new.state != "dropped"
        if not old.pinned and (old.speaker or old.kind not in STANDING_KINDS or is_completed):
            return True
        if not cites_user or has_looked_up and spoken.isdisjoint(stems):
            return False
        return not (old.pinned or old.weight >= HEALTH) or not about.isdisjoint(_matter_of(old, new))

    return list(filter(may_end, named))


def _matter_of(item: Item, news: Item) -> frozenset[str]:
    """Not whom it is about: Mila's piano lessons do not end her allergy, and neither does a second allergy."""
    stems = stems_of(item.text)
    is_its_end = news.kind == "resolved" or news.weight >= HEALTH  # "Anna gave birth"
    if item.weight < HEALTH or is_its_end and not warns(item):
        return stems
    names = [word for word in item.text.split() if word[0].isupper() and not has_medical_word(words_in(word))]
    matter = stems - _PEOPLE - stems_of(" ".join(names)) or stems
    general = stems_of(" ".join(word for word in words_in(item.text) if read(word).has("safety")))
    return matter - general or matter if warns(item) and not read(news.text).has("not", "settled") else matter
