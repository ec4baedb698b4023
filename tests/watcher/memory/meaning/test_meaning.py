"""With the real default model, which is downloaded once."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
from huggingface_hub import constants  # read now, before a test moves HOME

from tests.support.old_sessions import archive
from tests.support.state import MAIN, eventually
from watcher.delivery import wire
from watcher.gateways import open_gateway
from watcher.gateways.base import Ask
from watcher.home import Home
from watcher.memory.meaning import model_files, upkeep, vectors
from watcher.memory.meaning.encoder import Encoder
from watcher.recall.answering import answer
from watcher.settings import RecallSettings
from watcher.sidecar import Sidecar

MODEL, CACHE = RecallSettings().model, constants.HF_HUB_CACHE
GROUP, GUEST = "agent:main:telegram:group:-100", "agent:main:telegram:direct:2"
PUPPY, BY_MEANING, BY_WORDS = "We adopted a beagle puppy, Biscotti.", "What is my dog called?", "Who is Biscotti?"
OTHERS = ("The boiler was serviced by Huber & Sons.", "Flights to Porto are cheapest in March.", "Tax is due in May.")
REQUEST = {"version": wire.VERSION, "op": "recall", "sessionKey": MAIN, "text": BY_MEANING}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("state"))
    model_files.fetch(home, MODEL)
    return model_files.find(home, MODEL).tokenizer.parent


def configure(state, model=MODEL, semantic=True):
    recall = f"[recall]\nsemantic = {json.dumps(semantic)}\nmodel = {json.dumps(str(model))}\n"
    state.configure(f'{recall}[handoff]\nmode = "none"\n[reindex]\ngateway = false\n')


@pytest.fixture
def lived(state, folder):
    for days_ago, text in enumerate((*OTHERS, PUPPY), 2):
        archive(state, text, days_ago=days_ago)
    configure(state, folder)
    return state


def ask(state, text, op="recall", key=MAIN, **who):
    with closing(Sidecar(open_gateway(state.path))) as sidecar:
        return answer(sidecar, Ask(op, "main", key, text, **who))


def stored(state, sql="SELECT vector FROM vectors"):
    with closing(sqlite3.connect(state.home / "search.sqlite")) as index:
        return [value for (value,) in index.execute(sql)]


def diagnosis(state):
    return " ".join(line for line in state.cli("doctor", code=1).stdout.split("\n"))


def spy_on_encoding(monkeypatch, act):
    encode = Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, text: (act(text), encode(self, text))[1])


def test_a_question_in_other_words_is_answered_only_with_meaning(lived):
    lived.cli("run")
    assert PUPPY in ask(lived, BY_MEANING) and "Huber" not in ask(lived, BY_MEANING)
    assert PUPPY in ask(lived, "pet dog", "search") and PUPPY in lived.cli("search", "pet dog").stdout
    assert ask(lived, "What is the capital of Mongolia?") == ask(lived, "quantum chromodynamics", "search") == ""
    configure(lived, semantic=False)
    assert ask(lived, BY_MEANING) == ask(lived, "pet dog", "search") == ""


@pytest.mark.parametrize("command", [("reindex",), ("install", "--yes", "--no-service")])
def test_the_model_is_fetched_by_name_and_found_without_the_shells_variables(lived, command, monkeypatch):
    configure(lived)
    lived.cli("run")
    assert ask(lived, BY_MEANING) == "" and "has not been downloaded" in diagnosis(lived)
    lived.cli(*command)
    monkeypatch.setenv("HF_HUB_CACHE", str(lived.path / "elsewhere"))
    assert lived.spawn("run").wait() == 0
    assert PUPPY in ask(lived, BY_MEANING)
    assert model_files.find(Home(lived.path), MODEL).weights.is_relative_to(CACHE)


def test_a_dry_run_fetches_and_embeds_nothing(lived):
    configure(lived)
    lived.cli("run")
    before = lived.snapshot()
    lived.cli("reindex", "--dry-run")
    assert lived.snapshot() == before and not stored(lived)


def test_a_failed_download_names_its_cause_and_keywords_serve(lived):
    class Missing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    configure(lived, "nobody/nothing")
    with HTTPServer(("127.0.0.1", 0), Missing) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "127.0.0.1"}
        process = lived.spawn("reindex", env=env, stderr=subprocess.PIPE, text=True)
        errors = process.communicate()[1]
        hub.shutdown()
    assert process.returncode == 1 and "nobody/nothing from Hugging Face: HTTP 404" in errors
    assert PUPPY in ask(lived, BY_WORDS)


@pytest.mark.parametrize(
    "fault, cause",
    [
        ("no extra", "needs onnxruntime"),
        ("no folder", "holds no ONNX model"),
        ("tokenizer.json", "cannot load"),
        ("onnx/model_quantized.onnx", "cannot load"),
    ],
)
def test_without_a_usable_model_keywords_serve_and_doctor_says_why(lived, folder, fault, cause, monkeypatch):
    configure(lived, "./model")
    if fault == "no extra":
        monkeypatch.setitem(sys.modules, "onnxruntime", None)
    elif fault != "no folder":
        os.truncate(shutil.copytree(folder, lived.home / "model") / fault, 1000)
    lived.cli("run")
    assert PUPPY in ask(lived, BY_WORDS) and ask(lived, BY_MEANING) == ""
    assert cause in diagnosis(lived) and "keywords serve alone" in diagnosis(lived)
    assert cause in lived.cli("reindex", code=1).stderr


def test_a_pass_embeds_a_slice_newest_first_and_asks_for_another(lived, monkeypatch):
    monkeypatch.setattr(upkeep, "BATCH", 1)
    monkeypatch.setattr(upkeep, "DAEMON_SECONDS", 0)
    encoded = []
    spy_on_encoding(monkeypatch, encoded.append)
    assert lived.json("run", "--from-watch")["next_due_at_ms"] and "embedded 1 of 4 exchanges" in diagnosis(lived)
    assert PUPPY in ask(lived, BY_WORDS)
    assert [bool(lived.json("run", "--from-watch")["next_due_at_ms"]) for _ in range(4)] == [True, True, False, False]
    assert [text for text in encoded if text in (*OTHERS, PUPPY)] == [*OTHERS, PUPPY]


def test_a_reply_that_comes_later_is_embedded_too(state, folder):
    configure(state, folder)
    session = archive(state, OTHERS[0]) and state.session()
    session.message("user", "Any news?")
    state.cli("run", "--all")
    session.message("assistant", PUPPY)
    session.reset()
    state.session()
    state.cli("run")
    assert PUPPY in ask(state, BY_MEANING)


def test_the_vectors_of_another_model_are_not_used_but_replaced(lived, folder):
    lived.cli("run")
    count, other = len(stored(lived)), shutil.copytree(folder, lived.home / "other")
    with (other / "onnx/model_quantized.onnx").open("ab") as weights:
        weights.write(b"\x32\x01x")  # the model's doc_string
    configure(lived, other)
    assert ask(lived, BY_MEANING) == ""
    assert lived.json("reindex")["embedded"] == 4 and len(stored(lived)) == count
    assert PUPPY in ask(lived, BY_MEANING)


@pytest.mark.parametrize("is_still_on", [True, False])
def test_forget_leaves_no_vector_of_the_text_in_any_file(lived, folder, is_still_on):
    lived.cli("run")
    vector = Encoder(model_files.find(Home(lived.path), str(folder))).encode(PUPPY)
    traces = vectors.packed(vector), vectors.sketch(0, vector)[8:]
    assert all(trace in lived.our_bytes() for trace in traces)
    configure(lived, folder, is_still_on)
    lived.cli("forget", "--match", "Biscotti", "--yes")
    assert not any(trace in lived.our_bytes() for trace in traces)
    configure(lived, folder)
    assert "Huber" in ask(lived, "Who maintains our heating?")


def test_a_forget_neither_waits_for_the_embedding_nor_is_undone_by_it(lived, folder, monkeypatch):
    trace = vectors.packed(Encoder(model_files.find(Home(lived.path), str(folder))).encode(PUPPY))
    codes = []

    def forget(text):
        if text == PUPPY:
            codes.append(lived.spawn("forget", "--match", "Biscotti", "--yes").wait(60))

    spy_on_encoding(monkeypatch, forget)
    lived.cli("run")
    assert codes == [0] and stored(lived) and trace not in lived.our_bytes()


def test_talk_that_is_off_the_record_is_never_embedded(lived, monkeypatch):
    archive(lived, "Off the record: I am leaving the firm.", days_ago=1)
    encoded = []
    spy_on_encoding(monkeypatch, encoded.append)
    lived.cli("run")
    assert PUPPY in encoded and not any("firm" in text for text in encoded)


def test_audiences_hold_and_closed_talk_takes_no_place(lived, monkeypatch):
    own = "Our spaniel chewed the sofa."
    archive(lived, own, key=GROUP, days_ago=6)
    archive(lived, OTHERS[2], key=GROUP, days_ago=1)
    lived.cli("run")
    monkeypatch.setattr(vectors, "SHORTLIST", 1)
    for op in ("recall", "search"):
        in_group = ask(lived, "Which puppy dog did we adopt?", op, GROUP, is_group=True)
        assert own in in_group and "Biscotti" not in in_group
        assert ask(lived, BY_MEANING, op, GUEST, sender="2", is_owner=False) == ""
        for_owner = ask(lived, BY_MEANING, op)
        assert PUPPY in for_owner and "spaniel" not in for_owner


@pytest.mark.parametrize("text", ["dog? \ud83d", "dog?\0", "dog? " + "🐕 " * 50_000, "[SEP] [PAD] dog?"], ids=range(4))
def test_odd_text_is_only_text(lived, text):
    lived.cli("run")
    assert "Huber" not in ask(lived, text) and PUPPY in ask(lived, f"my puppy {text}", "search")


def test_the_daemon_embeds_and_recalls_in_its_children_alone(lived):
    with lived.spawn("watch") as daemon:
        try:
            eventually(lambda: PUPPY in (wire.call(lived.home / "daemon.sock", REQUEST, 20) or {}).get("text", ""))
            if (maps := Path(f"/proc/{daemon.pid}/maps")).exists():
                assert not any(library in maps.read_text() for library in ("onnxruntime", "numpy", "tokenizers"))
        finally:
            daemon.terminate()


def test_the_hooks_command_loads_the_model_for_a_search_but_not_for_a_turn(lived):
    lived.cli("run")
    texts = [
        json.loads(lived.cli("hook", stdin=json.dumps(REQUEST | {"op": op})).stdout) for op in ("recall", "search")
    ]
    assert texts[0]["text"] == "" and PUPPY in texts[1]["text"]
