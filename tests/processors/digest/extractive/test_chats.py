"""Invented chats, model-labelled, through the whole pipeline to the notes and the handoff after /new.

In the text file, U is the user, A the assistant ("Noted." between two U lines), and T a tool call with its path.
Then come strings, parted by bars, under the labels of `EXPECTED`.
Under `unmet` stand those that the learned scorer is known to get wrong. It is not trained on these chats,
though it is on other lines of the sorts that it once got wrong here.
"""

import re
from itertools import pairwise
from pathlib import Path

import pytest

CHATS = dict(chat.split("\n", 1) for chat in Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n\n"))
EXPECTED = {
    "standing": lambda text, notes, handoff: text in notes and text in handoff,
    "noted": lambda text, notes, handoff: text in notes,
    "passing": lambda text, notes, handoff: text not in handoff,
    "dropped": lambda text, notes, handoff: text not in notes + handoff,
}


def call_tool(session, call_id, name, path=""):
    call = {"type": "toolCall", "id": call_id, "name": name, "arguments": {"path": path} if path else {}}
    session.entry("message", message={"role": "assistant", "content": [call], "timestamp": int(session.at * 1000)})
    session.message("toolResult", "ok", toolCallId=call_id, toolName=name, isError=False)


@pytest.mark.parametrize("name", CHATS)
def test_a_chat_keeps_its_facts_and_results_and_loses_its_chatter(state, name):
    lines = [line.replace("\\n", "\n").split(" ", 1) for line in CHATS[name].splitlines()]
    session = state.session()
    for number, ((label, text), (following, _)) in enumerate(pairwise(lines)):
        if label == "U":
            session.say(text, reply="Noted." if following == "U" else None)
        elif label == "A":
            session.message("assistant", text, stopReason="stop")
        elif label == "T":
            call_tool(session, f"call{number}", *text.split())
    session.reset(manual=True)
    state.cli("run")
    # A random id may happen to hold a number that is looked for.
    notes, handoff = re.sub("<!--.*?-->", "", state.notes()), state.hook().replace(session.id, "")
    checks = [(label, text) for label, texts in lines if label in EXPECTED for text in texts.split(" | ")]
    unmet = [text for label, texts in lines if label == "unmet" for text in texts.split(" | ")]
    assert checks
    assert [text for label, text in checks if not EXPECTED[label](text, notes, handoff)] == unmet, notes
