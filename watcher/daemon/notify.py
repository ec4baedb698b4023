"""Speak to systemd: readiness, the watchdog, and log lines with priorities."""

import functools
import logging
import os
import socket
from contextlib import suppress

_PRIORITIES = {logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3}


def send(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)


class _JournalFormat(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"<{_PRIORITIES.get(record.levelno, 6)}>{record.getMessage()}"


@functools.cache
def logger() -> logging.Logger:
    handler = logging.StreamHandler()
    plain = logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_JournalFormat() if "JOURNAL_STREAM" in os.environ else plain)
    log = logging.getLogger("holdover")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    return log
