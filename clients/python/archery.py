"""A game with its own bot: an archer must hit a target often enough before the arrows run out."""

import random

import playbench
from playbench import Content, Record


def run(content: Content, contest: Record, seed: int) -> dict[str, float]:
    dice = random.Random(seed)
    hits = sum(dice.random() < contest["hit_chance"] for _ in range(contest["arrows"]))
    return {"win_rate": hits >= contest["hits_needed"], "hits": hits}


if __name__ == "__main__":
    playbench.serve(run, metrics={"contests": {"win_rate": "rate", "hits": "mean"}})
