"""The chat command and the agent's tools. The caller has made sure that the chat is the owner's."""

import re
from functools import cached_property
from typing import cast, get_args

from watcher.errors import ConfigError
from watcher.gateways.base import Agent
from watcher.ledger import changes
from watcher.ledger.decisions import Action
from watcher.report import Report
from watcher.sidecar import Sidecar
from watcher.steering import adding, listing, marking, undoing
from watcher.steering.chat import wording
from watcher.steering.listing import Entry

_ACTIONS = get_args(Action)
_NUMBER = re.compile(r"[1-9][0-9]{0,8}")
_ALSO_IN_CHAT = re.compile(r"`holdover (?=(?:remember|pin|unpin|done|retire) )")


class Chat:
    """Make one for each request."""

    def __init__(self, sidecar: Sidecar, agent: Agent, command: str, by_agent: bool) -> None:
        self._sidecar, self._agent, self._command, self._by_agent = sidecar, agent, command, by_agent

    def typed(self, text: str) -> str:
        """The answer to what follows the command. Words that begin with no verb of ours are a search."""
        first, rest = [*text.split(maxsplit=1), "", ""][:2]
        verb, rest = first.lower(), rest.strip()
        if verb in ("", "list", "all") and (not rest or _NUMBER.fullmatch(rest)):
            shown = [entry for entry in self._current() if entry.is_listed]
            return wording.page(shown, int(rest or 1), self._command)
        if verb == "help" or (verb in ("search", "list") and not rest):
            return wording.HELP.format(command=self._command)
        if verb in ("forget", "delete", "erase"):
            return wording.NO_FORGETTING.format(command=self._command)
        if verb == "undo":
            return self._undo(rest)
        if verb in ("remember", *_ACTIONS):
            return self.act(verb, rest)
        found = listing.matching(self._current(), rest if verb in ("search", "list") else text)
        return wording.matches(found) if found else f"Nothing matches. `{self._command} help` lists what you can do."

    def act(self, verb: str, text: str) -> str:
        if not text.strip():
            raise ConfigError("nothing was changed", "Give the fact." if verb == "remember" else wording.NAME_IT)
        report = Report()
        if verb == "remember":
            outcome = adding.remember(self._sidecar, self._agent, text, report, self._by_agent)
        else:
            entry = self._meant(text, verb)
            outcome = marking.mark_entry(self._sidecar, entry, self._entries, cast(Action, verb), self._by_agent)
        lines = [wording.outcome(verb, outcome), *report.notices, *report.errors]
        if outcome.change and verb != "remember":
            undo = f"`{self._command} undo {outcome.change}`"
            lines.append(f"The user can reverse this with {undo}." if self._by_agent else f"{undo} reverses this.")
        return "\n".join(lines)

    def explain(self, error: Exception) -> str:
        problem, _, next_step = str(error).partition("\n")
        next_step = _ALSO_IN_CHAT.sub(f"`{self._command} ", next_step)
        return f"{problem[:1].upper()}{problem[1:]}. {next_step}".rstrip()

    @cached_property
    def _entries(self) -> list[Entry]:
        return listing.entries(self._sidecar, self._agent)

    def _current(self) -> list[Entry]:
        return [entry for entry in self._entries if entry.item.state == "current"]

    def _meant(self, text: str, verb: str) -> Entry:
        """By id, whatever its state, or by words. "2026" could be either."""
        entries, name = self._entries, text.strip(" `").lower()
        named = [entry for entry in entries if len(name) >= listing.FEWEST_ID_CHARS and entry.item.id.startswith(name)]
        current = [entry for entry in entries if entry.item.state == "current" and entry not in named]
        found = listing.matching(current, text)
        # Words never close a fact by mistake for the to-do that was meant.
        fits = {"done": wording.is_open, "unpin": lambda entry: entry.item.pinned}.get(verb, lambda _: True)
        if len(meant := named + list(filter(fits, found))) == 1:
            return meant[0]
        if not (choices := meant or found):
            raise ConfigError("nothing was changed, because no item matches", wording.NAME_IT)
        why = "several items match" if meant else f"nothing that matches is {'open' if verb == 'done' else 'pinned'}"
        raise ConfigError(f"nothing was changed, because {why}", f"Give an id.\n\n{wording.matches(choices)}")

    def _undo(self, number: str) -> str:
        """Only a decision. Any other change rewrites files, and is left to the command line."""
        ledger = self._sidecar.ledger
        with ledger.lock():
            change_id = int(number) if _NUMBER.fullmatch(number) else 0
            found = changes.find(ledger, id=change_id, agent=self._agent.id, kind="decision")
            if not found:
                raise ConfigError("nothing was undone", "Give the number that pin, unpin, done or retire showed.")
            if found[0].undone:
                return f"Already undone: {found[0].summary}."
            undoing.undo(self._sidecar, self._agent, found[0], Report())
        return f"Undone, so this no longer holds: {found[0].summary}."
