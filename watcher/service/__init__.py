"""Keep holdover running: as a systemd service where there is a manager, and otherwise from cron."""

from watcher.service.health import problems

__all__ = ["problems"]
