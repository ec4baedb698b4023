"""Hermes Agent: one home folder, with every session in `state.db`."""

from watcher.gateways.hermes.gateway import Hermes

__all__ = ["Hermes"]
