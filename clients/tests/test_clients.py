"""Holds every client to the protocol, in the place of Playbench. `.ci/clients` builds what it needs, and runs it."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
TOKEN = "0123456789abcdef"
LARGEST_SEED = 2**32 - 1
TIMEOUT_SECONDS = 60
MANIFEST = """(format: 1, collections: {
    "named": (files: "named.ron", schema: "value.json", id: MapKey),
    "numbered": (files: "numbered.ron", schema: "with-id.json"),
    "keyed": (files: "keyed.ron", schema: "with-id.json", id: MapKey),
    "paired": (files: "paired.ron", schema: "pair.json", id: Fields(["kind", "level"])),
})"""
VALUE = {"value": {"type": "number"}}
SCHEMAS = {
    "value.json": VALUE,
    "with-id.json": {"id": {"type": "integer"}, **VALUE},
    "pair.json": {"kind": {"type": "string"}, "level": {"type": "integer"}, **VALUE},
}
RECORDS = {
    "numbered.ron": "[(id: 4294967296, value: 0.000123456789)]",
    "keyed.ron": '{"key": (id: 7, value: -2.5)}',
    "paired.ron": '[(kind: "orc", level: 1, value: 3.0), (kind: "orc", level: 2, value: 4.0)]',
}


class Cases(unittest.TestCase):
    command: tuple[str, ...]
    is_tcp = False

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.project = Path(scratch.name)
        self.folder = self.project / ".내보내기"
        self.whole = self.folder / ".playbench-content.json"
        self.log = self.project / ".log"
        schemas = {name: json.dumps({"properties": own, "required": list(own)}) for name, own in SCHEMAS.items()}
        for name, text in {"playbench.ron": MANIFEST, **schemas, **RECORDS}.items():
            (self.project / name).write_text(text, encoding="utf-8")
        self.export(1)

    def export(self, value: int) -> None:
        named = f'{{"plain": (value: {value}.0), "a/b.한😀": (value: 9.0)}}'
        (self.project / "named.ron").write_text(named, encoding="utf-8")
        command = [os.environ["PLAYBENCH"], "-C", str(self.project), "export", "--all", str(self.folder), "--force"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def launch(self, kind: str) -> dict[str, Any]:
        """Starts the probe, and returns its reply to `hello`."""
        # Godot 3 reads only ASCII from its environment.
        (self.project / ".live").symlink_to(self.folder)
        variables = {
            **os.environ,
            "LC_ALL": "C",
            "PYTHONIOENCODING": "ascii",
            "PROBE_KIND": kind,
            "PROBE_EXPORT": str(self.project / ".live"),
        }
        with socket.create_server(("127.0.0.1", 0)) as server, self.log.open("wb") as log:
            if self.is_tcp:
                variables.update(PLAYBENCH_ADDRESS=f"127.0.0.1:{server.getsockname()[1]}", PLAYBENCH_TOKEN=TOKEN)
            # Standard input and output are a socket too, which gives both transports a timeout.
            self.socket, theirs = socket.socketpair()
            with theirs:
                output = log if self.is_tcp else theirs
                self.game = subprocess.Popen(
                    self.command, cwd=HERE, env=variables, stdin=theirs, stdout=output, stderr=log
                )
            self.addCleanup(self.game.wait)
            self.addCleanup(self.game.kill)
            if self.is_tcp:
                self.socket.close()
                server.settimeout(TIMEOUT_SECONDS)
                self.socket = server.accept()[0]
                self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.settimeout(TIMEOUT_SECONDS)
        self.replies = self.socket.makefile("rb")
        self.addCleanup(self.socket.close)
        self.addCleanup(self.replies.close)
        if self.is_tcp:
            self.assertEqual(self.replies.readline().decode(), TOKEN + "\n")
        reply = self.hello()
        if kind == "turns":
            self.state = self.ask(type="start", subject="named/plain", seed=LARGEST_SEED)["state"]
        return reply

    def receive(self) -> dict[str, Any]:
        for line in self.replies:
            if line.startswith(b"{"):
                return json.loads(line)
        self.fail(self.log.read_text(encoding="utf-8"))

    def ask(self, **request: Any) -> dict[str, Any]:
        self.socket.sendall(line_of(**request))
        return self.receive()

    def hello(self) -> dict[str, Any]:
        return self.ask(type="hello", protocol=1, content=str(self.folder))

    def play(self, subject: str) -> dict[str, Any]:
        return self.ask(type="run", subject=subject, seed=LARGEST_SEED)

    def act(self, action: Any) -> dict[str, Any]:
        return self.ask(type="act", state=self.state, action=action)

    def test_a_bot_declares_its_metrics(self) -> None:
        metrics = [
            {"name": "value", "collection": "named", "kind": "mean"},
            {"name": "value", "collection": "numbered", "kind": "rate"},
        ]
        self.assertEqual(self.launch("bot"), {"metrics": metrics})

    def test_a_turn_based_game_declares_its_levels(self) -> None:
        self.assertEqual(self.launch("turns"), {"turns": "named", "metrics": []})

    def test_a_run_gets_its_record_and_its_seed(self) -> None:
        self.launch("bot")
        values = {"named/a/b.한😀": 9, "numbered/4294967296": 0.000123456789, "keyed/key": -2.5, "paired/orc+2": 4}
        for subject, value in values.items():
            self.assertEqual(self.play(subject), {"samples": {"value": value, "seed": LARGEST_SEED}})

    def test_the_content_has_each_record_by_its_id(self) -> None:
        self.launch("turns")
        ids = {
            "named": {"plain", "a/b.한😀"},
            "numbered": {"4294967296"},
            "keyed": {"key"},
            "paired": {"orc+1", "orc+2"},
        }
        self.assertEqual({name: set(own) for name, own in self.act("content")["seen"].items()}, ids)
        self.assertIn("named/gone", self.ask(type="start", subject="named/gone", seed=1)["error"])

    def test_a_later_hello_replaces_the_content(self) -> None:
        self.launch("bot")
        self.export(2)
        self.assertEqual(self.play("named/plain")["samples"]["value"], 1)
        self.hello()
        self.assertEqual(self.play("named/plain")["samples"]["value"], 2)

    def test_a_hello_that_fails_leaves_no_content(self) -> None:
        self.launch("bot")
        for protocol, folder, word in [(2, self.folder, "protocol"), (1, self.project, self.whole.name)]:
            self.hello()
            self.assertIn(word, self.ask(type="hello", protocol=protocol, content=str(folder))["error"])
            self.assertIn("error", self.play("named/plain"))

    def test_a_state_comes_back_exactly(self) -> None:
        self.launch("turns")
        reply = self.act("state")
        self.assertEqual((reply["state"], reply["seen"]), (self.state, [LARGEST_SEED, True, True]))

    def test_an_action_may_be_any_json(self) -> None:
        self.launch("turns")
        action = {"text": 'é한😀\u2028 "\\/\b\f\n\r\t\x01\x0b', "list": [-3, 0.5, True, False, None, [], {}]}
        self.assertEqual(json.dumps(self.act(action)["seen"]), json.dumps(action))

    def test_requests_may_come_ahead_in_any_chunks(self) -> None:
        self.launch("turns")
        actions = ["한😀" * length for length in (1, 2, 20_000, 3)]
        first, second, *others = (line_of(type="act", state=self.state, action=action) for action in actions)
        inside_a_letter = second.index("😀".encode()) + 2
        self.socket.sendall(first + second[:inside_a_letter])
        self.assertEqual(self.receive()["seen"], actions[0])
        self.socket.sendall(second[inside_a_letter:] + b"".join(others))
        self.assertEqual([self.receive()["seen"] for _ in actions[1:]], actions[1:])

    def test_a_failure_is_a_reply_with_a_trace_in_the_log(self) -> None:
        self.launch("turns")
        self.assertEqual(list(self.act("fail")), ["error"])
        self.assertRegex(self.log.read_text(encoding="utf-8"), r"(?i)probe\.(py|cs|gd)\D+\d")
        self.assertIn("JSON", self.act("infinity")["error"])
        self.assertEqual(self.act("go")["seen"], "go")

    def test_prints_go_to_the_log_and_it_ends_with_its_input(self) -> None:
        self.launch("bot")
        self.assertIn("samples", self.play("named/plain"))
        self.socket.shutdown(socket.SHUT_WR)
        self.assertEqual(self.game.wait(TIMEOUT_SECONDS), 0)
        self.assertEqual(self.replies.read(), b"")
        self.assertIn('{"printed": "한"}', self.log.read_text(encoding="utf-8"))

    def test_live_content_follows_the_export(self) -> None:
        def poll() -> list[Any]:
            """Whether there is a new version, whether there is an error, and the value."""
            return self.act("poll")["seen"]

        self.launch("turns")
        self.assertEqual(poll(), [False, False, 1])
        # The next version has the same size and the same time.
        before = self.whole.stat()
        self.export(2)
        os.utime(self.whole, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual([poll(), poll()], [[True, False, 2], [False, False, 2]])

        good = self.whole.read_bytes()
        for broken in (good[:-9], b"", b"[]", b"{}"):
            self.whole.write_bytes(broken)
            self.assertEqual([poll(), poll()], [[False, True, 2]] * 2)
        self.whole.unlink()
        self.assertEqual(poll(), [False, True, 2])
        self.export(2)
        self.assertEqual(poll(), [False, False, 2])

        # By then it looks only at the time.
        time.sleep(2.1)
        self.assertEqual(poll(), [False, False, 2])
        self.export(3)
        self.assertEqual(poll(), [True, False, 3])


def line_of(**request: Any) -> bytes:
    return json.dumps(request, ensure_ascii=False).encode() + b"\n"


class Python(Cases):
    command = (sys.executable, "probe.py")


class PythonOverTcp(Python):
    is_tcp = True


class CSharp(Cases):
    command = ("dotnet", "bin/Probe.dll")


class CSharpOverTcp(CSharp):
    is_tcp = True


class Godot3(Cases):
    command = ("godot3-server", "--script", "probe.gd")
    is_tcp = True


# It has no client of its own to run.
del Cases
