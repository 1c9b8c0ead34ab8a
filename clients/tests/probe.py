"""The game that test_clients.py plays through the Python client."""

from __future__ import annotations

import os
import sys
from typing import Any

import playbench
from playbench import Content, Record, Reply

BIG = 2**63 - 1
live = playbench.LiveContent(os.environ["PROBE_EXPORT"])


def run(content: Content, record: Record, seed: int) -> dict[str, float]:
    print('{"printed": "한"}', flush=True)
    os.write(1, b'{"printed": "past sys.stdout"}\n')
    return {"value": record["value"], "seed": seed}


def start(content: Content, record: Record, seed: int) -> Reply:
    return {"state": {"seed": seed, "big": BIG, "third": 1 / 3}, "actions": ["go"], "result": None}


def act(content: Content, state: Any, action: Any) -> Reply:
    seen = action
    if action == "fail":
        seen = state["missing"]
    elif action == "infinity":
        seen = float("inf")
    elif action == "state":
        seen = [state["seed"], state["big"] == BIG, state["third"] == 1 / 3]
    elif action == "poll":
        seen = [live.poll(), live.error is not None, live.content["named"]["plain"]["value"]]
    elif action == "content":
        seen = {name: list(records) for name, records in content.items()}
    return {"state": state, "actions": [], "seen": seen}


if os.environ["PROBE_KIND"] == "turns":
    playbench.serve_turns("named", start, act)
else:
    sys.stdout.write("a line that is not ended")
    sys.stdout.flush()
    playbench.serve(run, metrics={"named": {"value": "mean"}, "numbered": {"value": "rate"}})
