"""aish: one log for each run of the shell, and one memory file."""

from watcher.gateways.aish.gateway import Aish

__all__ = ["Aish"]
