"""The digest that needs no model. It keeps words that were really said, and its unit is the exchange."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, tzinfo

from processors.digest.extractive import entries, referents, standing, sums, work
from processors.digest.extractive.asking import asked_in
from processors.digest.extractive.earnest import unmeant
from processors.digest.extractive.exchange import Exchange, exchanges, is_question
from processors.digest.extractive.in_passing import with_what_lasts
from processors.digest.extractive.scene import Scene, leans_back
from processors.digest.extractive.scorer import WORK
from processors.digest.extractive.settling import Jobs
from processors.digest.extractive.statements import statements
from processors.digest.extractive.statements.from_replies import seen_in_picture
from processors.digest.extractive.texting import bursts, second_thoughts, slips
from processors.digest.extractive.tools import changed_files, last_failure
from processors.digest.privacy import withheld_turns
from processors.language.reading import read
from processors.turns import DOUBTFUL, HEALTH, HOUR, REPLY_CHARS, TRACE, Item, Turn

_ONE_SIDED = 3  # messages


def digest(turns: Sequence[Turn], before: Sequence[Turn] = (), zone: tzinfo = UTC) -> list[Item]:
    """Find the items in `turns`, in the order said. `before` is context, and gives none."""
    withheld = withheld_turns([*before, *turns])
    # A withheld turn keeps its place, so that its neighbours are not taken for question and answer.
    blanked = [turn._replace(text="", path="") if turn.id in withheld else turn for turn in (*before, *turns)]
    talk = exchanges(bursts.knitted(blanked))
    turns = [turn for turn in turns if turn.id not in withheld]
    order = {turn.id: place for place, turn in enumerate(turns)}
    found = [item for own in _of_each(talk, zone) for item in own if item.turn in order]
    if len(blanked) >= _ONE_SIDED and all(turn.role == "user" for turn in blanked):
        # The gateway stored no replies at all, so a missing one says nothing.
        found = [item._replace(kind="task", weight=0.45) if item.kind == "ask" else item for item in found]
    settled = {name for item in found for name in item.supersedes.split()}
    found = [item for item in found if item.kind != "blocker" or item.id not in settled]
    found += changed_files(turns) + last_failure(turns)
    return work.without_the_middle(_last_of_each(sorted(found, key=lambda item: order[item.turn])))


def is_timeless(text: str) -> bool:
    """False if the text leans on the day on which it was said."""
    words = read(text)
    return not words.has("day") and not any(
        word in ("last", "next", "this", "letzten", "nächsten", "diesen") and following.endswith(("day", "tag", "woch"))
        for word, following in zip(words.units, words.units[1:], strict=False)
    )


def _of_each(talk: Sequence[Exchange], zone: tzinfo) -> Iterator[list[Item]]:
    jobs, found, told = Jobs(), list[Item](), defaultdict[str, list[list[Item]]](list)
    for place, exchange in enumerate(talk):
        if exchange.message:
            scene = Scene(talk, place, exchange.message, zone)
            own = told[exchange.message.sender]
            meant = referents.meant(own, exchange.answer)
            found = slips.put_right(meant if found else (), scene) or second_thoughts.changed_plan(meant, scene)
            found = found or entries.with_entry(_of_exchange(scene, talk[place + 1 : place + 12]), scene)
            if found or not _only_thanks(exchange):
                own.append(found)
            yield jobs.settled_by(found, scene)
        elif exchange.tools and exchange.answer:
            has_failed = standing.odds(exchange)[standing.FAILED] > 0.55
            yield list(filter(None, [work.outcome(exchange, "blocker" if has_failed else "outcome")]))


def _only_thanks(exchange: Exchange) -> bool:
    said = exchange.said
    return "welcome" in exchange.heard.units or bool(said.units) and not (said.content or is_question(said))


def _of_exchange(scene: Scene, later: Sequence[Exchange]) -> list[Item]:
    exchange = scene.exchange
    asked = asked_in(scene)
    untold = [*asked, *unmeant(exchange.sentences, scene)]
    told = statements(scene, [[sentence for sentence in line if sentence not in untold] for line in exchange.lines])
    says_it_all = any(item.speaker or item.due or item.kind == "resolved" for item in told if item.weight > TRACE)
    if not says_it_all and (seen := seen_in_picture(scene)):
        return [*(item for item in told if item.weight >= HEALTH or _outlasts_the_picture(item)), *seen]
    if worked_out := sums.worked_out(scene, told):
        return [*(item for item in with_what_lasts(told, scene) if item.weight > DOUBTFUL), *worked_out]
    is_told = any(item.weight > TRACE for item in told)
    is_restated = any(scene.restatement and scene.restatement in item.text for item in told)
    request = work.request_item(asked, scene, later) if asked else None
    is_work = scene.is_amid_work or exchange.has_paste or exchange.looked_outside or work.is_draft(scene)
    is_work = is_work or scene.is_complaint or bool(asked) and scene.is_an_order
    is_work = is_work or bool(asked or exchange.tools or not is_told) and scene.verdict.share(*WORK) > 0.5
    is_answered = bool(request) and not scene.is_acknowledged and (len(exchange.answer) > 200 or not is_told)
    is_kept = any(item.speaker for item in told)  # the reply is in an item already
    adds_a_figure = any(word[0].isdigit() for word in exchange.heard.content - exchange.said.content)
    has_acted = (exchange.tools or scene.reports_action) and (not is_told or adds_a_figure and not is_restated)
    is_reported = (is_work or is_answered or has_acted) and bool(request or not work.is_aside(asked, scene))
    reported = work.outcomes(scene) if is_reported and not is_kept else []
    if any(item.kind == "todo" for item in told):  # "I'll remind you" does not settle it
        reported = [item._replace(revises=0) for item in reported]
    if reported and not request and (request := work.implied_request(told, reported[0], scene)):
        told = [item for item in told if item.kind == "value" and read(item.text).has("self")]  # "I'm a size 44"
    if request and request.kind == "task" and reported:
        request = request._replace(weight=reported[0].weight)  # it lasts as long as what was made for it
    requests = [request] if request and (reported or request.kind == "ask" or not is_told) else []
    reply = next((turn.text[:REPLY_CHARS] for turn in exchange.replies if turn.role == "assistant"), "")
    found = [*with_what_lasts(told, scene), *requests, *reported]
    return [item._replace(reply=reply) if item.turn == scene.message.id else item for item in found]


def _outlasts_the_picture(item: Item) -> bool:
    """ "Put this in my calendar" does not."""
    words = read(item.said)
    return words.has("remind") or item.weight > DOUBTFUL and not leans_back(words)


def _last_of_each(items: list[Item]) -> list[Item]:
    """Of equal lines the last stays, so that a value which was changed and changed back ends up right."""
    latest = {(item.kind, item.text.casefold(), item.at // HOUR): place for place, item in enumerate(items)}
    return [items[place] for place in sorted(latest.values())]
