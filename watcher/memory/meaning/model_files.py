"""Where the embedding model is. Only `fetch` uses the network."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import orjson

from watcher.errors import HoldoverError
from watcher.files import publish
from watcher.home import Home

TOKENIZER = "tokenizer.json"
# The first that exists is taken. The quantised ones are a quarter of the size, and faster.
WEIGHTS = tuple(f"{folder}model{kind}.onnx" for kind in ("_quantized", "_quint8_avx2", "") for folder in ("onnx/", ""))
INSTALL_EXTRA = "Install holdover again with its extra, as holdover[semantic], then run `holdover reindex`."
CHOOSE_ANOTHER = f"Set recall.model to a sentence embedding model that has {TOKENIZER} and onnx/model.onnx."
_SAMPLED_BYTES = 1 << 16
_LIBRARIES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")


class ModelFiles(NamedTuple):
    tokenizer: Path
    weights: Path
    changed_at: tuple[int, int]  # so that a process that has loaded them notices new ones


def find(home: Home, name: str) -> ModelFiles:
    _require_extra()
    if folder := _folder(home, name):
        if files := _files_in(folder):
            return files
        raise HoldoverError(
            f"recall.model names {folder}, which holds no ONNX model with a {TOKENIZER}", CHOOSE_ANOTHER
        )
    if (fetched := _fetched(home).get(name)) and (files := _files_in(Path(fetched))):
        return files
    raise HoldoverError(f"the embedding model {name} has not been downloaded", "Run `holdover reindex`.")


def identity(files: ModelFiles) -> int:
    """The same wherever the files are put. Hashing all of the weights would hold up a turn."""
    size = total = files.weights.stat().st_size
    with files.weights.open("rb") as file:
        for eighth in range(8):
            file.seek(size * eighth // 8)
            total = crc32(file.read(_SAMPLED_BYTES), total)
    return total


def fetch(home: Home, name: str) -> bool:
    """Whether there was anything to do. The place is noted, as the service may not know of the user's HF_HOME."""
    _require_extra()
    try:
        find(home, name)
        return False
    except HoldoverError:
        if _folder(home, name):
            raise
    folder = _download(name)
    home.prepare()
    with home.lock():
        publish(_record(home), orjson.dumps(_fetched(home) | {name: str(folder.absolute())}))
    return True


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, TOKENIZER)
        if isinstance(cached, str) and _files_in(Path(cached).parent):
            return Path(cached).parent
        offered = list_repo_files(name)
        if weights := TOKENIZER in offered and next((file for file in WEIGHTS if file in offered), None):
            folder = Path(hf_hub_download(name, TOKENIZER)).parent
            hf_hub_download(name, weights, revision=folder.name)
            return folder
    except Exception as error:  # of many libraries, and a message may hold a proxy's password
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else getattr(error, "strerror", None) or type(error).__name__
        raise HoldoverError(
            f"cannot download the embedding model {name} from Hugging Face: {cause}",
            "Check recall.model and the network, then run `holdover reindex`. recall.model may also name a folder.",
        ) from error
    raise HoldoverError(f"{name} on Hugging Face has no ONNX model with a {TOKENIZER}", CHOOSE_ANOTHER)


def _require_extra() -> None:
    if missing := [library for library in _LIBRARIES if not find_spec(library)]:
        raise HoldoverError(f"recall.semantic needs {', '.join(missing)}, which Python cannot find", INSTALL_EXTRA)


def _folder(home: Home, name: str) -> Path | None:
    """None for a name on Hugging Face."""
    if name.startswith("~/"):
        return Path(name).expanduser()
    return home.path / name if name.startswith(("/", ".")) or name and (home.path / name).is_dir() else None


def _files_in(folder: Path) -> ModelFiles | None:
    for weights in (folder / name for name in WEIGHTS):
        with suppress(OSError, ValueError):
            times = (folder / TOKENIZER).stat().st_mtime_ns, weights.stat().st_mtime_ns
            return ModelFiles(folder / TOKENIZER, weights, times)
    return None


def _record(home: Home) -> Path:
    return home.path / "models.json"


def _fetched(home: Home) -> dict[str, str]:
    with suppress(OSError, ValueError, AttributeError):
        return {name: str(folder) for name, folder in orjson.loads(_record(home).read_bytes()).items()}
    return {}
