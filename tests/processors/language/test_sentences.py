import random

import pytest

from processors.language.sentences import sentences, spans


@pytest.mark.parametrize(
    "marked",
    [
        "I see Dr. Adeyemi on Fridays.|Mrs. Lund drives me.",
        "i see dr. adeyemi on fridays.|mrs. lund drives me.|ok?|bye",
        "We read J. R. R. Tolkien and Ursula K. Le Guin.|Both were good.",
        "She takes vitamin D.|Tom takes none.",
        "It costs 3.50 euros, i.e. too much.|Pay at https://shop.example/a.b?c=1.|Mail jo.b@example.org.|Thanks.",
        "We live at 12 Elm St.|The office is on St. Mark's Ave. near Apt. 4.",
        "Come at 5 p.m. on Monday.|Leave by 9 p.m.|Nora locks up.",
        "Add `COPY . .` to the file.|Then run `echo a. B`.|Done.",
        "put COPY . . before the build and cd .. after it",
        "Wir wohnen in der Hauptstr. 5 im 3. Stock.|Am 4. Mai kommt z. B. Hr. Weber.",
        "La Sra. Ruiz llega hoy.|M. Dupont aussi.",
        "I am 42.|Maia is 7.|The answer is no.|Ask again.",
        "1. Buy milk.|It took 20 ms.|Fine.",
        "我住在北京。|他说：「好！」|你呢？",
        'He asked "why?" and left.|She said "Go."|We went.',
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    expected = marked.split("|")
    assert sentences(("" if "。" in marked else " ").join(expected)) == expected


def test_a_line_break_ends_a_sentence():
    assert sentences("ask the Dr.\r\n\n- buy  milk\nand eggs") == ["ask the Dr.", "- buy milk", "and eggs"]


def test_spans_leave_out_nothing_but_white_space():
    chance = random.Random(5)
    pieces = ["Dr", ".", ". ", "`", " ", "\n", "。", "A", "3", "?", '"', "word", "…", "\u00a0"]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(20)))
        found = [text[start:end] for start, end in spans(text)]
        assert all(piece and piece == piece.strip() for piece in found)
        assert "".join("".join(found).split()) == "".join(text.split())
