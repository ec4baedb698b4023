"""The last messages of the previous episode, quoted."""

from collections.abc import Sequence

from processors.handoff.inputs import Occasion
from processors.handoff.text import clip, moment, size
from processors.inert import inert_line
from processors.turns import Turn

_HEADING = "\n\n## Last Messages (oldest first)"
_SHORTEST_EXCERPT = 200


def render_exchanges(turns: Sequence[Turn], occasion: Occasion, count: int, longest: int, room: int) -> str:
    """Up to `count` messages within `room`. Long ones are cut before old ones are left out."""
    spoken = [turn for turn in turns if turn.role != "tool" and turn.text.strip()]
    spoken.sort(key=lambda turn: (turn.at, turn.role != "user", turn.id), reverse=True)
    del spoken[max(0, count) :]
    while spoken:
        text = _HEADING + "".join(_line(turn, occasion, longest) for turn in reversed(spoken))
        if size(text) <= room:
            return text
        if longest > _SHORTEST_EXCERPT:
            longest = max(_SHORTEST_EXCERPT, longest * 3 // 4)
        else:
            spoken.pop()
    return ""


def _line(turn: Turn, occasion: Occasion, longest: int) -> str:
    # The role stays beside the name, so that nobody can pass for the assistant by calling themselves that.
    name = turn.sender_name[:40] or ("not the owner" if turn.is_owner is False else "")
    who = f"user ({name})" if name and turn.role == "user" else turn.role
    return "\n- " + inert_line(f"{moment(turn.at, occasion)}, {who}: {clip(turn.text, longest)}")
