"""An IRC server on loopback, for the release that cannot be pointed at another Telegram. It is used like `Telegram`."""

import socket
import threading
import time
from contextlib import suppress

from tests.rig.holdover import eventually
from tests.rig.install import RigError

CHANNEL = "#allotment"
PATIENCE = 90  # seconds


class Irc:
    def __init__(self):
        self.answers, self._has_joined = [], threading.Event()
        self._server = socket.create_server(("127.0.0.1", 0))
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown(socket.SHUT_RDWR)
        self._server.close()

    @property
    def settings(self):
        """For `channels.irc` in the gateway's config."""
        address = {"host": "127.0.0.1", "port": self._server.getsockname()[1], "tls": False}
        return {"enabled": True, "nick": "claw", "channels": [CHANNEL], **address}

    @staticmethod
    def id_of(person):
        return f"{person['first_name'].lower()}!u@h"

    def write(self, person, text, chat=None):
        """Send a message as `person`, to the bot or with any `chat` to the channel, and wait for the answer."""
        answered = len(self.answers)
        if not self._has_joined.wait(PATIENCE):
            raise RigError("the bot did not join")
        self._link.sendall(f":{self.id_of(person)} PRIVMSG {CHANNEL if chat else 'claw'} :{text}\r\n".encode())
        if not eventually(lambda: len(self.answers) > answered, PATIENCE):
            raise RigError(f"the bot did not answer {text!r}")
        time.sleep(0.5)  # the gateway writes its bookkeeping just after the answer

    def _accept(self):
        """A busy gateway gives up on a connection, and opens another."""
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._server.accept()[0],), daemon=True).start()

    def _serve(self, link):
        with suppress(OSError), link, link.makefile(encoding="utf-8") as lines:
            for line in lines:
                if line.startswith("USER"):
                    link.sendall(b":srv 001 claw :hi\r\n")
                elif line.startswith("JOIN"):
                    self._link = link
                    self._has_joined.set()
                elif line.startswith("PRIVMSG"):
                    self.answers.append(line)
