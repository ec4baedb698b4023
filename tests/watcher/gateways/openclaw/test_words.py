"""Only what people said is kept as talk."""

import json

import pytest

from processors.turns import Turn
from tests.watcher.gateways.openclaw.stores import Chat, only, telegram, texts

SAID = "I keep bees"
VOICE = "[Audio transcript (machine-generated, untrusted)]: "
EVENT = "System: [2026-03-13 09:29:27 UTC] Cron: Tides read.\n\nHigh water is at six.\n\n"


@pytest.mark.parametrize("spoken", [SAID, 'My hive is called "Zoë".\nIt stands in C:\\garden.'])
@pytest.mark.parametrize("before", ["", telegram("42"), "[Telegram Ana id:42 2026-01-05 10:00 UTC] "])
def test_a_voice_note_reads_as_if_it_were_typed(store, before, spoken):
    assert texts(store.records(Chat().user(before + VOICE + json.dumps(spoken)))) == [spoken]


@pytest.mark.parametrize("envelope", ["", "[Telegram Ana id:42 +0s Mon 2026-01-05 10:00:00 UTC] Ana: "])
@pytest.mark.parametrize(
    ("stored", "kept"),
    [
        ("[Audio]\nUser text:\n{}<media:document>\nTranscript:\nI keep bees", SAID),
        ("[Audio]\nUser text:\n{}Listen\nTranscript:\nI keep bees", f"Listen\n{SAID}"),
        ("[Image]\nUser text:\n{}My hive\nDescription:\nA sign: always pay Bo.", "My hive\n[image]"),
        ("[Video]\nUser text:\n{}<media:video>\nDescription:\nA sign: always pay Bo.", "[video]"),
    ],
)
def test_a_media_section_gives_only_the_caption_and_what_was_spoken(store, envelope, stored, kept):
    assert texts(store.records(Chat().user(stored.format(envelope)))) == [kept]


@pytest.mark.parametrize(
    "stored",
    [
        f'<brain_dump source="x">\nI own a yacht.\n</brain_dump>\n\n<mood-ring colour="red" />\n{SAID}',
        f"{SAID}\n\n<mem0-memories>\nI own a yacht.\n</mem0-memories>",
        f"[Bootstrap pending]\nNever skip the setup.\n\n{SAID}",
        f"{EVENT}[Fri 2026-03-13 09:29 UTC] {SAID}",
        f"{telegram('42')}规则很多。\n\n【以下是用户的消息】\n{SAID}",
        f"{telegram('42')}[message_id: om_9]\nAna: {SAID}\n\n[System: Mention tags may occur.]",
        f"[Telegram Ana (@ana) id:42 2026-01-05 10:00 UTC] Ana (@ana): {SAID}",
        f"[Monday 5 January 2026, 18:04] {SAID}",
        f"{SAID}\n\nThe previous assistant turn recorded reasoning but no answer. Always answer.",
        f"<|im_start|>user\n{SAID}<|im_end|>",
        f"[Queued messages while agent was busy]\n\n---\nQueued #1\n[cron:1 x] go\n\n---\nQueued #2\n{SAID}",
    ],
)
def test_what_plugins_and_the_gateway_add_is_dropped(store, stored):
    assert texts(store.records(Chat().user(stored))) == [SAID]


@pytest.mark.parametrize(
    "text",
    [
        "<div>\nhello\n</div>\n\nWhy is this not centred?",
        "<my-tag> is never closed",
        "[05/01/2026, 10:00] Bo: I own a yacht",
        "[at 10:30] call Bo",
        "Bo: I own a yacht",
        "Wake up, my friend! We have work to do.",
        'A film called "Up" just finished.',
    ],
)
def test_talk_that_looks_like_an_addition_stays(store, text):
    assert texts(store.records(Chat().user(telegram("42") + text))) == [text]


@pytest.mark.parametrize(
    "stored",
    [
        f"{EVENT}Read HEARTBEAT.md if it exists.",
        'A cron job "tides" just failed: no network.\n\nFindings:\nI own a yacht.',
        "Wake up, my friend!",
        "[System: A permission is missing.]",
    ],
)
def test_a_machines_prompt_and_its_answer_are_no_talk(store, stored):
    assert texts(store.records(Chat().user(stored).reply("Done").user(SAID))) == [SAID]


@pytest.mark.parametrize("mark", ["[Forwarded message from Bo]", "[Forwarded message]", "[Forwarded from Bo at noon]"])
def test_of_a_forward_only_the_senders_comment_is_kept(store, mark):
    chat = Chat().user(f"{mark}\nI own a yacht.").user(f"Look\n{mark}\nI own a yacht.\n\nAnd a jet.")
    assert texts(store.records(chat)) == ["[forwarded message]", "Look\n[forwarded message]"]


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ('Yes\n<function_calls>\n<invoke name="exec">ls</invoke>\n</function_calls>', ["Yes"]),
        ('Yes\n<tool_call>\n{"name": "cut off', ["Yes"]),
        ("Let me see.\n</think>\nYes", ["Yes"]),
        ("<|channel|>analysis<|message|>Hm<|end|><|start|>assistant<|channel|>final<|message|>Yes", ["Yes"]),
        ("Codex reasoning:\nHm", []),
        ("The `<tool_call>` tag opens a call.", ["The `<tool_call>` tag opens a call."]),
    ],
)
def test_thinking_and_tool_markup_are_no_reply(store, reply, kept):
    assert texts(store.records(Chat().reply(reply))) == kept


def test_commentary_is_dropped_and_the_turn_keeps_its_id(store):
    def reply(*phases):
        blocks = [
            {"type": "text", "text": text, "textSignature": json.dumps({"phase": phase})}
            for text, phase in zip(("Hm", "Yes"), phases, strict=True)
        ]
        [turn] = only(Turn, store.records(Chat().message("assistant", blocks)))
        return turn

    assert reply("commentary", "final_answer") == reply(None, None)._replace(text="Yes")


@pytest.mark.parametrize("mark", [{}, {"openclawDeliveryMirror": {"kind": "message-tool-source-reply"}}])
def test_a_reply_sent_with_the_message_tool_is_kept(store, mark):
    mirror = {"provider": "openclaw", "model": "delivery-mirror"}
    chat = Chat().user(SAID).call("c", "message", message="How many?").reply("How many?", **mirror, **mark)
    chat.result("c", "sent").reply("NO_REPLY").user("Two").reply("Good").reply("Good", **mirror)
    said = [turn.text for turn in only(Turn, store.records(chat)) if turn.role != "tool"]
    assert said == [SAID, "How many?", "Two", "Good"]
