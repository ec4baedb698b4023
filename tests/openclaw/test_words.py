"""Only what people said is kept as talk."""

import json

import pytest

from tests.openclaw.stores import Chat, telegram, texts

SAID = "I keep bees"
VOICE = "[Audio transcript (machine-generated, untrusted)]: "


@pytest.mark.parametrize("spoken", [SAID, 'My hive is called "Zoë".\nIt stands in C:\\garden.'])
@pytest.mark.parametrize("before", ["", telegram("42"), "[Telegram Ana id:42 2026-01-05 10:00 UTC] "])
def test_a_voice_note_reads_as_if_it_were_typed(store, before, spoken):
    assert texts(store.records(Chat().user(before + VOICE + json.dumps(spoken)))) == [spoken]
