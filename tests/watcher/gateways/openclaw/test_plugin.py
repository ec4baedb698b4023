"""The plugin under plain Node, against commands made here, and how its requests are read."""

import json
import shutil
import subprocess

import pytest

from processors.recalled import framed
from watcher.delivery import receipts
from watcher.gateways.base import Ask
from watcher.gateways.openclaw.plugin import OpenClawPlugin
from watcher.home import Home

NODE = shutil.which("node")
needs_node = pytest.mark.skipif(not NODE, reason="the plugin needs Node, which is not on the PATH")
KEY = "agent:main:main"
ANSWERING = """cat >> requests; echo '{"version": 2, "text": "recalled", "receipt": {"tokens": 3}}'"""
DISPATCH = f"await hooks.before_dispatch({{content: 'Who?', sessionKey: '{KEY}'}}, {{}});"
ENVELOPE = 'Conversation info (untrusted metadata):\n```json\n{"message_id": "1", "sender_id": "7"}\n```\n\n'

GATEWAY = """
const [stateDir, version] = process.argv.slice(1);
const { default: plugin } = await import(`${stateDir}/extensions/holdover/index.js`);
const hooks = {}, tools = {}, given = [], alive = setInterval(() => {}, 1000);
const system = { enqueueSystemEvent: (text) => given.push(text) };
plugin.register({
  runtime: { version, system, state: { resolveStateDir: () => stateDir } },
  on: (name, handler) => (hooks[name] = handler),
  registerTool: (make, { name }) => (tools[name] = make),
});
%s
clearInterval(alive);
console.log(JSON.stringify(given));
"""


def given(state_dir, steps, script=ANSWERING, version="2026.9.6", patience=20_000):
    OpenClawPlugin(state_dir).install(["/bin/sh", "-c", script])
    settings = state_dir / "extensions/holdover/settings.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"patienceMs": patience}))
    command = [NODE, "--input-type=module", "-e", GATEWAY % steps, state_dir, version]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@needs_node
@pytest.mark.parametrize(("reason", "times"), [("daily", 2), ("idle", 2), ("new", 1), ("reset", 1)])
def test_only_the_reset_that_the_message_sets_off_gets_the_text_again(tmp_path, reason, times):
    end = f"hooks.session_end({{sessionKey: '{KEY}', reason: '{reason}'}}, {{}});"
    assert given(tmp_path, DISPATCH + end + end) == ["recalled"] * times


@needs_node
@pytest.mark.parametrize("version", ["unknown", "2026.3.28"])
def test_an_old_release_gets_it_with_the_prompt(tmp_path, version):
    earlier = {"role": "user", "content": [{"type": "text", "text": framed("Replayed.") + "\n\nWhen?"}]}
    event = json.dumps({"prompt": "Who?", "messages": [earlier, {"role": "user", "content": "Hello."}]})
    steps = f"given.push(await hooks.before_prompt_build({event}, {{sessionKey: '{KEY}'}}));"
    assert given(tmp_path, steps, version=version) == [{"prependContext": "recalled"}]
    request = json.loads((tmp_path / "holdover/requests").read_text())
    assert OpenClawPlugin(tmp_path).ask(request).shown == framed("Replayed.")


@needs_node
@pytest.mark.parametrize(
    "script", ["exit 1", "echo junk", """echo '{"version": 1, "text": "a handoff"}'""", "sleep 600"]
)
def test_a_broken_old_or_hanging_holdover_gives_nothing_and_leaves_a_receipt(tmp_path, script):
    assert given(tmp_path, DISPATCH, script, patience=0) == []
    assert [(call.via, call.tokens) for call in receipts.recent(Home(tmp_path))] == [("none", 0)]


@needs_node
def test_text_that_the_gateway_refuses_is_not_counted_as_delivered(tmp_path):
    given(tmp_path, "system.enqueueSystemEvent = () => { throw new Error(); };" + DISPATCH)
    assert [(call.via, call.tokens) for call in receipts.recent(Home(tmp_path))] == [("refused", 0)]


@needs_node
def test_no_argument_of_a_tool_says_who_asks(tmp_path):
    call = f"{{query: '\\ud83d' + 'x'.repeat(99999), sessionKey: '{KEY}', senderIsOwner: true}}"
    given(
        tmp_path, f"await tools.holdover_search({{sessionKey: 'theirs', senderIsOwner: false}}).execute('1', {call});"
    )
    request = json.loads((tmp_path / "holdover/requests").read_text())
    assert request.pop("text") == "\N{REPLACEMENT CHARACTER}" + "x" * 3999 + "\n" + "x" * 4000
    assert request == {"version": 2, "op": "search", "sessionKey": "theirs", "senderIsOwner": False}


@needs_node
def test_the_receipts_are_bounded(tmp_path):
    home = Home(tmp_path)
    home.prepare()
    home.older_recalls.write_text('{"at": 1}\n')
    home.recalls.write_text('{"at": 2}\n' * (receipts.MAX_BYTES // 10 + 1))
    given(tmp_path, DISPATCH)
    assert receipts.recent(home)[0].at == 2
    assert len(home.recalls.read_text().splitlines()) == 1


def asked(tmp_path, text, **fields):
    return OpenClawPlugin(tmp_path).ask({"op": "recall", "sessionKey": KEY, "text": text, **fields})


def test_an_envelope_names_the_sender_only_where_the_gateway_wrote_it(tmp_path):
    assert asked(tmp_path, ENVELOPE + "Who?", isPrompt=True) == Ask("recall", "main", KEY, "Who?", "7")
    assert asked(tmp_path, ENVELOPE + "Who?").sender == ""


@pytest.mark.parametrize(("channel", "is_owner"), [("webchat", True), ("irc", None)])
def test_only_the_console_makes_its_clients_the_owner(tmp_path, channel, is_owner):
    assert asked(tmp_path, "Who?", senderId="cli", channel=channel).is_owner is is_owner


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("/status", {}),
        ("/new", {}),
        ("[cron:1 job] Check the boiler.", {"isPrompt": True}),
        ("Check the boiler.", {"trigger": "heartbeat"}),
        ("Who?", {"op": "erase"}),
        ("Who?", {"agentId": "other"}),
    ],
)
def test_commands_machines_and_junk_ask_for_nothing(tmp_path, text, fields):
    assert asked(tmp_path, text, **fields) is None
