"""Lets Playbench play a game, and reloads the game's content as it is saved. Copy this file into your game.

It needs Python 3.9 or later, and nothing else. Playbench's docs/clients.md is its manual.
"""

from __future__ import annotations

import io
import json
import os
import socket
import sys
import time
import traceback
from pathlib import Path
from typing import Any, BinaryIO, Callable

Record = dict[str, Any]
Content = dict[str, dict[str, Record]]
Reply = dict[str, Any]
Metrics = dict[str, dict[str, str]]

_PROTOCOL = 1
_CONTENT_FILE = ".playbench-content.json"
# On some disks, versions that are written within so many seconds have the same time of modification.
_TIME_RESOLUTION = 2.0


def serve(run: Callable[[Content, Record, int], dict[str, Any]], metrics: Metrics) -> None:
    """Serves a game that has its own bot, until Playbench is done.

    `run(content, record, seed)` plays once, and returns a sample of each metric.
    `metrics` has each metric's kind by collection, as in `{"dungeons": {"win_rate": "rate", "turns": "mean"}}`.
    """

    def answer(content: Content, request: dict[str, Any]) -> Reply:
        return {"samples": run(content, _subject(content, request), request["seed"])}

    _serve({"metrics": _declared(metrics)}, answer)


def serve_turns(
    collection: str,
    start: Callable[[Content, Record, int], Reply],
    act: Callable[[Content, Any, Any], Reply],
    metrics: Metrics | None = None,
) -> None:
    """Serves a turn-based game whose levels are the records of `collection`, until Playbench is done.

    `start(content, record, seed)` and `act(content, state, action)` return `state`, `actions` and `result`,
    and may add `score`, `view` and `samples`. Each `state` that `act` gets is a copy, which it may change.
    """

    def answer(content: Content, request: dict[str, Any]) -> Reply:
        if request["type"] == "act":
            return act(content, request["state"], request["action"])
        return start(content, _subject(content, request), request["seed"])

    _serve({"turns": collection, "metrics": _declared(metrics or {})}, answer)


class LiveContent:
    """The export in a folder. Making one raises OSError or ValueError if the export does not load."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        #: The last version that loaded: each collection by its name, and in it each record by its id.
        self.content: Content = {}
        #: Why the last poll could not load the export, if it could not.
        self.error: Exception | None = None
        self._file = Path(folder, _CONTENT_FILE)
        self._bytes: bytes | None = None
        self._modified: int | None = None
        self._settles_at: float | None = None
        self._reload()

    def poll(self) -> bool:
        """Takes a new version if there is one, and says whether there was. Call it once a frame."""
        try:
            return self._reload()
        except (OSError, ValueError) as error:
            self.error = error
            return False

    def _reload(self) -> bool:
        now, modified = time.monotonic(), self._file.stat().st_mtime_ns
        if modified != self._modified:
            self._modified, self._settles_at = modified, now + _TIME_RESOLUTION
        if self._settles_at is None and self.error is None:
            return False
        if self._settles_at is not None and now > self._settles_at:
            self._settles_at = None
        data = self._file.read_bytes()
        is_new = data != self._bytes
        if is_new:
            self.content, self._bytes = _parse_content(data), data
        self.error = None
        return is_new


def _parse_content(data: bytes) -> Content:
    whole = json.loads(data)
    try:
        return {name: dict(zip(whole["ids"][name], rows)) for name, rows in whole["collections"].items()}
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"{_CONTENT_FILE} is not as Playbench writes it") from error


def _declared(metrics: Metrics) -> list[dict[str, str]]:
    return [
        {"name": name, "collection": collection, "kind": kind}
        for collection, kinds in metrics.items()
        for name, kind in kinds.items()
    ]


def _subject(content: Content, request: dict[str, Any]) -> Record:
    collection, key = request["subject"].split("/", 1)
    if key not in content.get(collection, {}):
        raise LookupError(f"the export has no record {request['subject']}")
    return content[collection][key]


def _serve(declaration: Reply, answer: Callable[[Content, dict[str, Any]], Reply]) -> None:
    content: Content = {}
    requests, replies = _connect()
    with requests, replies:
        for line in requests:
            try:
                request = json.loads(line)
                if request["type"] == "hello":
                    content = {}
                    if request["protocol"] != _PROTOCOL:
                        raise ValueError(f"this client speaks only protocol {_PROTOCOL}")
                    content, reply = LiveContent(request["content"]).content, declaration
                else:
                    reply = answer(content, request)
                if not isinstance(reply, dict):
                    raise TypeError(f"the game returned {reply!r}, which is no dict")
                text = json.dumps(reply, allow_nan=False, separators=(",", ":"))
            except Exception as error:  # noqa: BLE001
                traceback.print_exc()
                text = json.dumps({"error": f"{type(error).__name__}: {error}"})
            replies.write(text.encode() + b"\n")
            replies.flush()


def _connect() -> tuple[BinaryIO, BinaryIO]:
    """Returns the streams of requests and of replies. Whatever else is printed from now on goes to the log."""
    address = os.environ.get("PLAYBENCH_ADDRESS")
    requests: BinaryIO
    replies: BinaryIO
    if address:
        host, port = address.rsplit(":", 1)
        with socket.create_connection((host, int(port))) as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            requests, replies = connection.makefile("rb"), connection.makefile("wb")
        replies.write(os.environ["PLAYBENCH_TOKEN"].encode())
    else:
        requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
    # This ends the token, or a line that the game has begun.
    replies.write(b"\n")
    replies.flush()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    return requests, replies
