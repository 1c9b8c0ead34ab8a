"""A turn-based game: take the key, pass the door, beat the monster and reach the stairs. Playbench brings the bots."""

from __future__ import annotations

from typing import TypedDict

import playbench
from playbench import Content, Record, Reply

MOVES = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
# What each blow multiplies damage by, both the hero's and the monster's.
BLOWS = {"strike": 1, "lunge": 2}


class State(TypedDict):
    """All that changes in play. The dice are part of it, so an action always leads to the same state."""

    dungeon: str
    x: int
    y: int
    has_key: bool
    hero_wounds: int
    monster_wounds: int
    dice: int


def start(content: Content, dungeon: Record, seed: int) -> Reply:
    x, y = find(dungeon, "@")
    state = State(dungeon=dungeon["id"], x=x, y=y, has_key=False, hero_wounds=0, monster_wounds=0, dice=seed)
    return turn(dungeon, state)


def act(content: Content, state: State, action: str) -> Reply:
    dungeon = content["dungeons"][state["dungeon"]]
    if action in MOVES:
        state["x"] += MOVES[action][0]
        state["y"] += MOVES[action][1]
        state["has_key"] |= tile(dungeon, state, state["x"], state["y"]) == "k"
    else:
        state["monster_wounds"] += BLOWS[action] * roll(state, 6)
        state["hero_wounds"] += BLOWS[action] * roll(state, dungeon["monster_damage"])
    return turn(dungeon, state)


def roll(state: State, sides: int) -> int:
    state["dice"] = (state["dice"] * 1664525 + 1013904223) % 2**32
    return 1 + state["dice"] * sides // 2**32


def find(dungeon: Record, letter: str) -> tuple[int, int]:
    for y, row in enumerate(dungeon["rows"]):
        if letter in row:
            return row.index(letter), y
    raise ValueError(f"{dungeon['id']} has no {letter}")


def tile(dungeon: Record, state: State, x: int, y: int) -> str:
    """What is at a place by now. Beyond the rows there is wall."""
    rows: list[str] = dungeon["rows"]
    letter = rows[y][x] if 0 <= y < len(rows) and 0 <= x < len(rows[y]) else "#"
    is_beaten = letter == "M" and state["monster_wounds"] >= dungeon["monster_hp"]
    return "." if letter == "@" or is_beaten or (letter in "kD" and state["has_key"]) else letter


def view(dungeon: Record, state: State) -> list[str]:
    rows = [[tile(dungeon, state, x, y) for x in range(len(row))] for y, row in enumerate(dungeon["rows"])]
    rows[state["y"]][state["x"]] = "@"
    return ["".join(row) for row in rows]


def turn(dungeon: Record, state: State) -> Reply:
    x, y = state["x"], state["y"]
    hero_hp = max(0, dungeon["hero_hp"] - state["hero_wounds"])
    monster_hp = max(0, dungeon["monster_hp"] - state["monster_wounds"])
    around = {move: tile(dungeon, state, x + dx, y + dy) for move, (dx, dy) in MOVES.items()}
    # The monster lets no one walk away from it.
    actions = list(BLOWS) if "M" in around.values() else [move for move in MOVES if around[move] not in "#D"]
    result = None
    if hero_hp == 0:
        result = "lost"
    elif tile(dungeon, state, x, y) == ">":
        result = "won"
    stairs_x, stairs_y = find(dungeon, ">")
    return {
        "state": state,
        "actions": [] if result else actions,
        "result": result,
        "score": 100 * state["has_key"] + hero_hp - monster_hp - abs(stairs_x - x) - abs(stairs_y - y),
        "view": [*view(dungeon, state), f"Hero {hero_hp}  Monster {monster_hp}" + "  Key" * state["has_key"]],
        "samples": {"hp_left": hero_hp if result == "won" else None},
    }


if __name__ == "__main__":
    playbench.serve_turns("dungeons", start, act, metrics={"dungeons": {"hp_left": "mean"}})
