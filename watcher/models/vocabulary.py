"""Count tokens with tiktoken. Left alone, it would download its vocabulary with no time-out, so `install` does."""

import os
from collections.abc import Callable
from functools import cache
from hashlib import sha1, sha256
from pathlib import Path

from processors.tokens import estimate
from watcher.errors import HoldoverError, explain
from watcher.files import publish
from watcher.home import Home

_URL = "https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken"
_SHA256 = "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"
_SLICE = 20_000  # tiktoken panics on a very long run of spaces
_WITHOUT_IT = "Tokens are estimated until `holdover install` can fetch it. HOLDOVER_VOCABULARY_URL may name a mirror."


def is_present(home: Home) -> bool:
    try:
        return sha256(_path(home).read_bytes()).hexdigest() == _SHA256
    except OSError:
        return False


def fetch(home: Home, timeout_seconds: float = 20) -> None:
    if is_present(home):
        return
    data = _download(os.environ.get("HOLDOVER_VOCABULARY_URL") or _URL, timeout_seconds)
    home.prepare()
    try:
        _path(home).parent.mkdir(exist_ok=True)
        publish(_path(home), data)
    except OSError as error:
        raise explain(error, "write", _path(home)) from error


def counter(home: Home) -> Callable[[str], int]:
    return _exact_counter(_path(home).parent) if is_present(home) else estimate


def _download(url: str, timeout_seconds: float) -> bytes:
    import httpx

    from watcher.models.transport import exchange

    try:
        response = exchange("GET", url, timeout_seconds, follow_redirects=True)
    except (TimeoutError, ImportError, httpx.HTTPError, httpx.InvalidURL) as error:
        cause = type(error).__name__
    else:
        if sha256(response.content).hexdigest() == _SHA256:
            return response.content
        cause = "its hash is wrong" if response.status == 200 else f"HTTP {response.status}"
    raise HoldoverError(f"cannot fetch tiktoken's vocabulary: {cause}", _WITHOUT_IT)


@cache
def _exact_counter(folder: Path) -> Callable[[str], int]:
    import tiktoken

    before = os.environ.get("TIKTOKEN_CACHE_DIR")
    os.environ["TIKTOKEN_CACHE_DIR"] = str(folder)
    try:
        encode = tiktoken.get_encoding("o200k_base").encode_ordinary
    finally:
        del os.environ["TIKTOKEN_CACHE_DIR"]
        os.environ.update({"TIKTOKEN_CACHE_DIR": before} if before else {})
    return lambda text: sum(len(encode(text[start : start + _SLICE])) for start in range(0, len(text), _SLICE))


def _path(home: Home) -> Path:
    """Where tiktoken looks for its cached copy."""
    return home.path / "vocabulary" / sha1(_URL.encode(), usedforsecurity=False).hexdigest()
