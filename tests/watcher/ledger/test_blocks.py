from contextlib import closing
from itertools import product

from watcher.home import Home
from watcher.ledger import Ledger, blocks
from watcher.ledger.blocks import Block


def test_a_block_comes_back_as_it_was_saved_and_equal_texts_are_stored_once(tmp_path):
    with closing(Ledger(Home(tmp_path))) as ledger:
        for wanted, written, seen in product(("", "- One", "- Two"), repeat=3):
            block = Block("a", 1, "main", "memory/a.md", wanted=wanted, written=written, seen=seen)
            assert blocks.get(ledger, blocks.save(ledger, block).id) == block
        assert ledger.rows("SELECT wanted || written || seen FROM blocks") == [("- Two",)]
