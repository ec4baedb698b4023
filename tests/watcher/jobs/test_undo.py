import tempfile

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.facts import code, numbered
from tests.support.state import MINUTE, State, noon

PIECES = [
    b"\n",
    b"\r\n",
    b" ",
    b"- a note",
    b"# Day",
    b"---",
    b"```",
    b"<!--",
    b"-->",
    b"\xef\xbb\xbf",
    b"caf\xe9",
    b"\0",
]
markdown = st.lists(st.sampled_from(PIECES), max_size=6).map(b"".join)
whole_lines = st.lists(st.sampled_from([b"- a note\n", b"\n- another\n", b"## Later\n"]), max_size=2).map(b"".join)


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(markdown, st.lists(whole_lines, min_size=3, max_size=3), st.permutations(range(3)))
def test_undoing_in_any_order_leaves_exactly_what_others_wrote(original, appended, order):
    with tempfile.TemporaryDirectory() as home:
        state = State(home)
        state.memory.mkdir()
        state.daily().write_bytes(original)
        for number, theirs in enumerate(appended):
            state.session(at=noon() + number * MINUTE).say(numbered(number)).reset()
            state.cli("run")
            with state.daily().open("ab") as file:
                file.write(theirs)
        for done, number in enumerate(order, 1):
            state.cli("undo", number + 1)
            left = state.daily().read_bytes()
            assert [code(n).encode() in left for n in order] == [False] * done + [True] * (3 - done)
        added = b"".join(appended)
        # Where the original had no final line break, one stays so that two lines do not run together.
        breaks = [b""] if original.endswith(b"\n") or not added else [b"", b"\n", b"\r\n"]
        assert left in [original + line_break + added for line_break in breaks]
