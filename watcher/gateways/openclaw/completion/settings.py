"""What the gateway's config says about an agent's model and its memory flush."""

from pathlib import Path

from watcher.gateways.base import Agent
from watcher.gateways.capabilities import MemoryFlush
from watcher.gateways.common.values import Json, as_dict, as_list, as_text, dig
from watcher.gateways.openclaw.agents import configured_agents
from watcher.gateways.openclaw.config import Config


def agent_ids(config: Config) -> list[str]:
    """The default agent comes first."""
    entries = configured_agents(config)
    return sorted(entries, key=lambda name: not entries[name].get("default")) or ["main"]


def section(config: Config, agent: Agent, *keys: str) -> Json:
    """The agent's own settings over the defaults."""
    own = configured_agents(config).get(agent.id)
    return as_dict(config.get("agents", "defaults", *keys)) | as_dict(dig(own, *keys))


def memory_flush(state_dir: Path, agent: Agent) -> MemoryFlush:
    config = Config(state_dir)
    settings = section(config, agent, "compaction", "memoryFlush")
    prompts = filter(None, (config.text(settings.get(name)) for name in ("systemPrompt", "prompt")))
    return MemoryFlush(settings.get("enabled") is not False, config.text(settings.get("model")), "\n".join(prompts))


def cli_backend(config: Config, agent: Agent, model: str) -> str:
    """The command-line program that runs this agent's turns in place of the gateway, if one does."""
    primary = section(config, agent).get("model")
    reference = model or config.text(dig(primary, "primary") or primary)
    models = section(config, agent, "models")
    reference = next((name for name, entry in models.items() if dig(entry, "alias") == reference), reference)
    provider, _, name = reference.partition("/")
    served = as_dict(config.get("models", "providers", provider))
    listed = [entry for entry in as_list(served.get("models")) if dig(entry, "id") == name]
    policies = [models.get(reference), *listed, models.get(f"{provider}/*"), served]
    runtime = next(filter(None, (as_text(dig(policy, "agentRuntime", "id")) for policy in policies)), "")
    backends = section(config, agent, "cliBackends")
    return next((name for name in (runtime, provider) if name.endswith("-cli") or name in backends), "")
