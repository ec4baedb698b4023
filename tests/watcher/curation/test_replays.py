"""A capable model's real answers, given again. Each file in fixtures/curation/replays is one more test."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from benchmarks.replay import answer_from
from tests.support.curating import Server
from tests.support.state import HOUR

REPLAYS = sorted(Path(__file__).parents[3].glob("fixtures/curation/replays/*.json"))


def say_again(state, turns):
    session = None
    for n, turn in enumerate(turns):
        at = datetime.fromisoformat(turn["at"][-16:]).replace(tzinfo=UTC).timestamp()
        session = session or state.session(at=at)
        if turn["from"] == "tool":
            arguments = {"path": turn["path"]} if turn["path"] else {"command": turn["text"]}
            call = {"type": "toolCall", "id": f"c{n}", "name": turn["tool"], "arguments": arguments}
            messages = [
                {"role": "assistant", "content": [call], "stopReason": "toolUse"},
                {"role": "toolResult", "toolCallId": call["id"], "toolName": turn["tool"], "content": []},
            ]
        else:
            messages = [{"role": turn["from"], "content": [{"type": "text", "text": turn["text"]}]}]
        for message in messages:
            session.at = at + n / 10 - 1  # each entry adds a second
            session.entry("message", message=message)
    return session.reset().at


@pytest.mark.parametrize("path", REPLAYS, ids=lambda path: path.stem)
def test_the_answers_reach_the_notes_and_what_they_end_leaves_the_handoff(state, set_clock, path):
    recorded = json.loads(path.read_text())
    with Server() as server:
        server.script = lambda prompt: answer_from(recorded, prompt)
        state.configure(server.config(min_turns=1, daily_token_cap=5_000_000))
        for prompt in recorded:
            set_clock(say_again(state, prompt["turns"]) + HOUR)
            state.cli("run", "--all")
    notes, handoff = state.notes(), state.hook().split("## Last Messages")[0]
    written = [entry["text"] for prompt in recorded for entry in prompt["items"]]
    assert sum(text in notes for text in written) >= 0.95 * len(written)
    ended = {p["memory"][m - 1]["text"] for p in recorded for entry in p["items"] for m in entry["replaces"] or ()}
    holding = [text for text in written if text not in ended and text in handoff]
    assert ended and len(holding) >= 20
    assert (
        len([text for text in ended if text in handoff and not any(text in other for other in holding)])
        <= len(ended) // 20
    )
