"""Set a key in `config.toml`, keeping the user's comments."""

from collections.abc import Sequence

import tomlkit

from watcher import files, shared_files
from watcher.encoding import decode
from watcher.home import Home


def set_value(home: Home, names: Sequence[str], value: object) -> None:
    home.prepare()
    document = tomlkit.parse(decode(shared_files.read(home.config)))
    table = document
    for name in names[:-1]:
        table = table.setdefault(name, tomlkit.table(is_super_table=name != names[-2]))
    table[names[-1]] = value
    files.publish(home.config.resolve(), tomlkit.dumps(document).encode())
