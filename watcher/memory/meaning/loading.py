"""Load a model once in a process, without making a turn wait for it."""

from functools import lru_cache
from threading import Thread
from typing import TYPE_CHECKING

from watcher.errors import HoldoverError
from watcher.home import Home
from watcher.memory.meaning import model_files
from watcher.memory.meaning.model_files import CHOOSE_ANOTHER, INSTALL_EXTRA, ModelFiles

if TYPE_CHECKING:
    from concurrent.futures import Future

    from watcher.memory.meaning.encoder import Encoder


def encoder(home: Home, name: str, patience: float | None = None) -> "Encoder":
    """After `patience` seconds it raises TimeoutError, and the loading goes on for the next call."""
    return _loading(model_files.find(home, name)).result(patience)


@lru_cache(maxsize=2)
def _loading(files: ModelFiles) -> "Future[Encoder]":
    from concurrent.futures import Future  # it brings in logging, which a search by keywords can do without

    future: Future[Encoder] = Future()

    def load() -> None:
        try:
            from watcher.memory.meaning.encoder import Encoder

            future.set_result(Encoder(files))
        except ImportError as error:
            future.set_exception(HoldoverError(f"recall.semantic cannot use its libraries: {error}", INSTALL_EXTRA))
        except Exception as error:  # those of onnxruntime have no other common base
            problem = (
                f"cannot load the embedding model in {files.tokenizer.parent}: {' '.join(str(error).split())[:300]}"
            )
            remedy = f"If it is damaged, delete it and run `holdover reindex`. Otherwise: {CHOOSE_ANOTHER}"
            future.set_exception(HoldoverError(problem, remedy))

    Thread(target=load).start()
    return future
