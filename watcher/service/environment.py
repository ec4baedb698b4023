"""What the service and cron inherit from the shell that installs them. Only listed names, so never a secret."""

import os
from pathlib import Path

from watcher.gateways import kinds
from watcher.home import Home

_WORDS = ("TZ", *(name for kind in kinds() for name in kind.word_variables))
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS")
_PLACES = ("HOME", *_CERTIFICATES, *(name for kind in kinds() for name in kind.path_variables))


def inherited() -> dict[str, str]:
    values = {name: value for name in (*_WORDS, *_PLACES) if (value := os.environ.get(name, "").strip())}
    for name in values.keys() & _PLACES:
        if not values[name].startswith("~"):
            values[name] = str(Path(values[name]).absolute())
    folders = dict.fromkeys(folder for folder in os.get_exec_path() if folder.startswith("/"))
    return {"PATH": os.pathsep.join(folders), **values}


def secrets_file(state_dir: Path) -> Path:
    """The user writes it; only systemd reads it."""
    return Home(state_dir).path / "service.env"
