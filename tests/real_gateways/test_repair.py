"""A real gateway's transcript is damaged, repaired, and given back to it."""

import json

import pytest

from tests.rig.holdover import Holdover
from tests.rig.model import Model, text_of
from tests.rig.openclaw import MAIN, OpenClaw
from tests.rig.script import Script, is_chat
from watcher.gateways.openclaw.repair.messages import MISSING_RESULT

pytestmark = pytest.mark.gateway
SAID = ["My dentist is Dr. Okafor.", "Please read the file.", "I play the bassoon.", "Grüße aus Tromsø."]
TORN = "This reply is torn in half."


def damage(data):
    lines = [line for line in data.decode().splitlines()[1:] if '"role":"toolResult"' not in line]
    lines = [line[: len(line) // 2] if TORN in line else line for line in lines]
    return ("\r\n".join(lines[:-1]) + lines[-1]).encode("utf-16")


@pytest.mark.parametrize("release", ["2026.3.13", "2026.7.35"])
def test_a_repaired_transcript_is_resumed(release, tmp_path):
    script = Script("")
    with Model(script) as model, OpenClaw(release, tmp_path, model) as gateway:
        script.expect("Noted.", ("read", {"path": "AGENTS.md"}), "I read it.", TORN)
        for text in SAID:
            gateway.say(text)
        sessions = gateway.state / "agents/main/sessions"
        session_id = json.loads((sessions / "sessions.json").read_text())[MAIN]["sessionId"]
        live = sessions / f"{session_id}.jsonl"
        live.write_bytes(damage(live.read_bytes()))
        [result] = json.loads(Holdover(gateway).run("repair", "--json", live))["files"]
        live.with_name(f"{live.name}.repaired").replace(live)
        request = next(filter(is_chat, gateway.say("Where were we?")))
        checked = Holdover(gateway).run("repair", "--check", live)

    assert {finding["kind"] for finding in result["findings"]} == {"encoding", "header", "line", "link", "tool"}
    assert [text for text in [*SAID, "I read it."] if text not in text_of(request)] == []
    assert MISSING_RESULT in text_of(request, "tool")
    assert "is sound" in checked
    assert json.loads(live.read_text().splitlines()[0])["id"] == session_id
    assert "Where were we?" in live.read_text()
