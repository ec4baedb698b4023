"""How often `holdover search` puts an episode with the evidence first.

    python benchmarks/search.py locomo10.json [--only conv-26 ...]

The data is LoCoMo (Maharana et al., "Evaluating Very Long-Term Conversational Memory of LLM Agents", 2024;
github.com/snap-research/locomo, CC BY-NC 4.0), which you supply.
docs/explanation/measurements.md describes the measure.
"""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from click.testing import CliRunner
from survival import ADVERSARIAL, FILE, sittings_of, write_state

from watcher.cli import holdover

DEPTHS = (1, 3, 10)


def ranks(sample: dict[str, Any]) -> Iterator[int | None]:
    """For each question, where the first episode with one of its evidence turns stands."""
    conversation = sample["conversation"]
    sittings = sittings_of(conversation)
    with tempfile.TemporaryDirectory() as scratch:
        state = Path(scratch, ".openclaw")
        write_state(state, conversation["speaker_a"], sittings, None)
        index = json.loads((state / "agents/main/sessions/sessions.json").read_bytes())
        sessions = zip(index["agent:main:main"]["usageFamilySessionIds"], sittings, strict=False)
        session_of = {turn["dia_id"]: session for session, sitting in sessions for turn in sitting.turns}
        for question in sample["qa"]:
            named = re.findall(r"D\d+:\d+", " ".join(question["evidence"]))
            evidence = {session_of[turn] for turn in named if turn in session_of}
            if question["category"] != ADVERSARIAL and evidence:
                found = search(state, question["question"])
                yield next((place for place, session in enumerate(found, 1) if session in evidence), None)


def search(state: Path, query: str) -> list[str]:
    """The real command, in this process."""
    result = CliRunner().invoke(holdover, ["search", "--state-dir", str(state), "--json", "--", query])
    if result.exit_code:
        raise click.ClickException(f"holdover search exited with {result.exit_code}:\n{result.output}")
    return [hit["session"] for hit in json.loads(result.stdout)["hits"]]


def describe(name: str, found: list[int | None]) -> str:
    shares = (sum(bool(rank and rank <= depth) for rank in found) / len(found) for depth in DEPTHS)
    return f"{name}: {len(found)} questions; " + ", ".join(map("top {}: {:.1%}".format, DEPTHS, shares))


@click.command(help="Measure holdover's search on the questions of categories 1 to 4 in LoCoMo's DATA file.")
@click.argument("data", type=FILE)
@click.option("--only", multiple=True, metavar="SAMPLE_ID", help="Only this conversation. May be repeated.")
def main(data: Path, only: tuple[str, ...]) -> None:
    everything = []
    try:
        for sample in json.loads(data.read_bytes()):
            if (not only or sample["sample_id"] in only) and (found := list(ranks(sample))):
                click.echo(describe(sample["sample_id"], found))
                everything += found
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise click.UsageError(f"{data} is not in LoCoMo's format ({error!r}). Pass its locomo10.json.") from error
    if not everything:
        raise click.UsageError(f"{data} holds no question to ask. Pass LoCoMo's locomo10.json, and check --only.")
    click.echo(describe("all", everything))


if __name__ == "__main__":
    main()
