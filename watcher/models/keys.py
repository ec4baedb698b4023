"""Find an API key. No message here holds the key, nor a setting that someone may have pasted it into."""

import os
from pathlib import Path

from watcher.encoding import decode
from watcher.errors import ConfigError, explain
from watcher.models.apis import Api
from watcher.settings import FlushSettings


def find_key(settings: FlushSettings, api: Api, folder: Path) -> str:
    """The provider's usual variable is used only with the provider's own address. Other servers may need no key."""
    if settings.api_key_file:
        return _checked(_read(folder / Path(settings.api_key_file).expanduser()), "the file flush.api_key_file")
    if settings.api_key_env:
        return _checked(os.environ.get(settings.api_key_env, ""), "the variable that flush.api_key_env names")
    if settings.base_url.rstrip("/") in ("", api.base_url):
        return _checked(os.environ.get(api.key_variable, ""), f"the variable {api.key_variable}")
    return ""


def _read(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise ConfigError(*explain(error, "read", "the file flush.api_key_file").args) from None


def _checked(key: str, place: str) -> str:
    key = key.strip()
    if not key:
        next_step = "A service does not see your shell's variables: put the key in a file, and set flush.api_key_file."
        raise ConfigError(f"there is no API key in {place}", next_step)
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise ConfigError(f"{place} holds more than an API key", "Put the key there alone, on one line.")
    return key
