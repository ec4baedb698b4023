"""OpenClaw: JSONL stores up to 2026.7, SQLite from 2026.8."""

from watcher.gateways.openclaw.gateway import OpenClaw

__all__ = ["OpenClaw"]
