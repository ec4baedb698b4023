import pytest
from hypothesis import given
from hypothesis import strategies as st

from processors.inert import inert_line, inert_text

LIVE = ["<!--", "-->", "--!>", "<|im_start|>", "<｜User｜>", "[INST]", "[/INST]", "<<SYS>>", "<start_of_turn>"]
LIVE += ["<<<BEGIN_OPENCLAW", "NO_REPLY", "HEARTBEAT_OK", "\x00", "\x1b", "\u202e", "\U000e0041", "\ud83e"]
PIECES = [*LIVE, *"<>!-|[]#`~_ \n\r\u200b\u2028\\", "NO", "REPLY", "INST", "```", "a"]
mixtures = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize("make_inert", [inert_line, inert_text])
@given(text=mixtures)
def test_no_marker_token_or_control_phrase_survives_and_a_second_pass_changes_nothing(make_inert, text):
    inert = make_inert(text)
    assert [live for live in LIVE if live in inert] == []
    assert make_inert(inert) == inert


@given(mixtures | st.text())
def test_a_line_is_one_line(text):
    assert len(inert_line(text).splitlines()) <= 1


@pytest.mark.parametrize("text", ["# Title", "```sh", "~~~", "---", "***", "> quote", "- item", "<div>", "[a]: /url"])
def test_a_line_cannot_start_a_markdown_block(text):
    assert inert_line(text) == "\\" + text


@pytest.mark.parametrize(
    "text",
    [
        "run `git log --oneline | head -3 > /tmp/a_b.txt` in C:\\Users\\kim",
        "https://a.example/x?a=1&b=2#top",
        "-5 °C, #42, List<int>, a -> b, x |> f",
        "--force is needed",
        "mail no_reply@a.example",
        "我对花生过敏 👨‍👩‍👧 می‌خواهم",
    ],
)
def test_paths_code_urls_and_numbers_stay_exact(text):
    assert inert_line(text) == text


def test_text_keeps_its_headings_and_indentation():
    assert inert_text("## Goal\r\n- ship\r\n  - today <!-- x -->") == "## Goal\n- ship\n  - today ‹!-- x --›"


def test_only_a_fence_left_open_is_closed():
    assert inert_text("````\n```\ncode") == "````\n```\ncode\n````"
    assert inert_text("```\ncode\n```") == "```\ncode\n```"
