import os
import sys
import time

import pytest

from watcher.daemon import warm

# It answers with its process id, unless it is told to die or to hang.
CHILD = """import os, sys, time
for line in sys.stdin:
    line == "die\\n" and sys.exit()
    line == "hang\\n" and time.sleep(600)
    print(os.getpid(), flush=True)"""


@pytest.fixture
def worker():
    yield (worker := warm.WarmWorker([sys.executable, "-c", CHILD]))
    worker.stop()


def test_it_stays_while_it_is_used_and_leaves_when_idle(worker):
    first = worker.answer(b"hello\n")
    worker.dismiss_if_idle(time.monotonic() + warm.IDLE_SECONDS / 2)
    assert worker.answer(b"hello\n") == first
    worker.dismiss_if_idle(time.monotonic() + warm.IDLE_SECONDS)
    with pytest.raises(ProcessLookupError):
        os.kill(int(first), 0)
    assert worker.answer(b"hello\n") not in (b"", first)


@pytest.mark.parametrize("fault", [b"die\n", b"hang\n"])
def test_one_that_dies_or_hangs_is_replaced(worker, monkeypatch, fault):
    first = worker.answer(b"hello\n")
    with monkeypatch.context() as patch:
        patch.setattr(warm, "ANSWER_SECONDS", 0.2)
        assert worker.answer(fault) == b""
    assert worker.answer(b"hello\n") not in (b"", first)
