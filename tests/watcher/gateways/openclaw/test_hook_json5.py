import json

import pyjson5
import pytest
from hypothesis import given
from hypothesis import strategies as st

from watcher.gateways.openclaw.hook.json5_edit import assign, remove

GAPS = st.lists(
    st.sampled_from([" ", "\t", "\n", "\r\n", "\n  ", '// a "{" note,\n', "/* } , \n */", "/**/"]), max_size=3
)
SCALARS = st.sampled_from(["1", "0x1F", "-.5", "true", "null", "'it\\'s // {'", '"/* \\" }"', "[1, {a: []},]"])


@st.composite
def objects(draw, depth=2):
    def padded(text):
        return "".join(draw(GAPS)) + text + "".join(draw(GAPS))

    members = []
    for key in draw(st.lists(st.sampled_from(["a", "b", "c"]), unique=True)):
        value = draw(objects(depth - 1) if depth and key != "c" else SCALARS)
        members.append(padded(draw(st.sampled_from([key, f'"{key}"', f"'{key}'"]))) + ":" + padded(value))
    trailing = "," if members and draw(st.booleans()) else ""
    return "{" + ",".join(members) + padded(trailing) + "}"


@given(objects(), st.lists(st.sampled_from("ab"), max_size=2))
def test_adding_a_key_changes_only_that_key_and_removing_it_gives_the_same_text(text, parents):
    expected = inner = pyjson5.decode(text)
    path = [*parents, "new"]
    first_added = None
    for length, key in enumerate(path, 1):
        first_added = first_added or (key not in inner and length)
        inner = inner.setdefault(key, True if key == "new" else {})

    edited = assign(text, path, True)

    assert pyjson5.decode(edited) == expected
    for length in range(len(path), first_added - 1, -1):
        edited = remove(edited, path[:length])
    assert edited == text


@given(objects(), st.sampled_from("abc"))
def test_removing_any_key_keeps_the_others(text, key):
    expected = pyjson5.decode(text)
    expected.pop(key, None)
    assert pyjson5.decode(remove(text, [key])) == expected


@pytest.mark.parametrize("text", ["{}", '{"a":1}', '{\n  "a": 1\n}', "{\n}"])
def test_strict_json_stays_strict(text):
    edited = assign(text, ["x", "y"], True)
    assert json.loads(edited)["x"] == {"y": True}
    assert json.loads(remove(edited, ["a"])) == {"x": {"y": True}}


def test_a_new_key_follows_the_indentation_and_line_ends():
    edited = assign("{ // mine\r\n\ta: 1\r\n}", ["x", "y"], True)
    assert edited == '{ // mine\r\n\t"x": {\r\n\t\t"y": true\r\n\t},\r\n\ta: 1\r\n}'


def test_of_repeated_keys_the_last_is_edited():
    assert assign("{a: 1, \\u0061: 2}", ["a"], 3) == "{a: 1, \\u0061: 3}"
