"""Keep a model's answers so that they can be given again, to prompts that are cut or numbered differently.

    python -m benchmarks.replay FOLDER > fixtures/curation/replays/NAME.json

FOLDER holds the prompts of one run and their answers, as 1.prompt, 1.answer, 2.prompt and so on. The result is also
an input for benchmarks.falsify.
"""

import json
import sys
from pathlib import Path
from typing import Any

from processors.digest.model.parsing import BadAnswer, entries_of, places

Record = dict[str, Any]


def records(prompt: str, heading: str) -> list[Record]:
    return [json.loads(line) for line in prompt.split(f"\n\n{heading} (")[1].split("\n\n")[0].split("\n")[1:]]


def recording(folder: Path) -> list[Record]:
    found = []
    for path in sorted(folder.glob("*.answer"), key=lambda path: int(path.stem)):
        prompt = path.with_suffix(".prompt").read_text()
        try:
            items = entries_of(path.read_text())
        except BadAnswer as error:
            print(f"{path} is left out: {error}", file=sys.stderr)
            continue
        if "\n\nTURNS (" in prompt:
            found.append({"memory": records(prompt, "MEMORY"), "turns": records(prompt, "TURNS"), "items": items})
    return found


def answer_from(recorded: list[Record], prompt: str) -> str:
    """The recorded items whose turns are in this prompt, with its numbers."""

    def identity(turn: Record) -> tuple[str, ...]:
        return turn["at"], turn["from"], turn["text"], turn.get("path", "")

    turns = {identity(turn): turn["n"] for turn in records(prompt, "TURNS")}
    memory = {known["text"]: known["m"] for known in records(prompt, "MEMORY")}
    items = []
    for old in recorded:
        for entry in old["items"]:
            cited = [old["turns"][n] for n in places(entry.get("turns") or entry.get("turn"), len(old["turns"]))]
            ended = [old["memory"][m]["text"] for m in places(entry.get("replaces"), len(old["memory"]))]
            if numbers := [turns[name] for name in map(identity, cited) if name in turns]:
                items.append(entry | {"turns": numbers, "replaces": [memory[t] for t in ended if t in memory]})
    return json.dumps({"items": items})


def main() -> None:
    lines = (json.dumps(prompt, ensure_ascii=False) for prompt in recording(Path(sys.argv[1])))
    print("[\n" + ",\n".join(lines) + "\n]")


if __name__ == "__main__":
    main()
