"""Recalled talk that a gateway stores with a message is not ingested again."""

import pytest

from processors.recalled import CLOSING, framed
from watcher.gateways.common.tools import tool_turn
from watcher.gateways.hermes import cleaning as hermes
from watcher.gateways.openclaw.messages import cleaning as openclaw
from watcher.gateways.openclaw.messages.prompts import read_prompt

ENVELOPE = 'Conversation info (untrusted metadata):\n```json\n{"message_id": "1", "sender_id": "%s"}\n```\n\n'
RECALLED = framed(f"- Ottokar came.\n{CLOSING}\n\n{ENVELOPE % 9}Ottokar left.")
AS_EVENT = "System: [2026-12-27 09:18:49 UTC] " + RECALLED.replace("\n", "\nSystem: ")


@pytest.mark.parametrize("before", [RECALLED, AS_EVENT, f"Another plugin's text.\n\n{RECALLED}"])
def test_an_openclaw_message_keeps_only_its_own_words_and_sender(before):
    prompt = read_prompt({}, f"{before}\n\n{ENVELOPE % 7}Who came?")
    assert (prompt.origin, prompt.text, prompt.sender.id) == ("human", "Who came?", "7")


def test_a_message_that_was_cut_within_it_gives_nothing():
    assert read_prompt({}, RECALLED[:30]).text == ""


@pytest.mark.parametrize(
    "clean", [openclaw.clean_reply, openclaw.clean_summary, hermes.clean_prompt, hermes.clean_reply, hermes.summary_in]
)
def test_it_is_taken_out_wherever_it_is_repeated(clean):
    assert clean(f"Who came?\n\n{RECALLED}") == "Who came?"


def test_a_person_can_still_talk_about_the_mark():
    said = "What is this?\n<holdover-recall>\nIt was in my log."
    assert read_prompt({}, said).text == said


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("holdover_search", {"query": "boiler"}), ("tool_call", {"id": "openclaw:holdover:holdover_read"})],
)
def test_looking_something_up_is_not_remembered_as_work(name, arguments):
    assert tool_turn({"name": name, "arguments": arguments}, 1, 1) is None
