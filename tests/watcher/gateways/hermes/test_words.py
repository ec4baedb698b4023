"""Only what people said is kept as talk."""

import pytest

DOG = "My dog is called Biscotti."


@pytest.mark.parametrize(
    "stored",
    [
        f'<editor_state file="a.py" />\n\n{DOG}',
        f'[SYSTEM: The user has invoked the "sail" skill.]\nSail.\nUser instruction: {DOG}',
        f"{DOG}<|eot_id|>",
        f'"{DOG}"',
    ],
)
def test_only_the_persons_words_are_kept(hermes, stored):
    assert hermes.shown(hermes.session().say(stored).id) == [DOG]


def test_nudges_and_hidden_rows_are_no_talk(hermes):
    hermes.sql("ALTER TABLE messages ADD COLUMN display_kind TEXT")
    session = hermes.session().say(DOG, "You just executed tool calls but returned an empty response.")
    session.add("user", "I own a yacht.", display_kind="hidden")
    assert hermes.shown(session.id) == [DOG]


def test_a_reply_loses_its_thinking_and_tool_markup(hermes):
    session = hermes.session().say(DOG, reply="<reasoning>Hm</reasoning>Noted.\n<tool_call>{}</tool_call>")
    assert hermes.shown(session.id, "assistant") == ["Noted."]
