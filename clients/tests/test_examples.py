"""Has Playbench play each example in its real runtime. `.ci/clients` builds what it needs, and runs it."""

from __future__ import annotations

import json
import os
import subprocess
import unittest
from pathlib import Path

CLIENTS = Path(__file__).parent.parent


class Examples(unittest.TestCase):
    def playbench(self, project: str, *arguments: str) -> str:
        command = [os.environ["PLAYBENCH"], "-C", str(CLIENTS / project), *arguments]
        ended = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(ended.returncode, 0, ended.stdout + ended.stderr)
        return ended.stdout

    def test_each_passes_check(self) -> None:
        for project in ("python", "csharp", "gdscript"):
            self.assertIn("0 errors", self.playbench(project, "check", "--deny-warnings"))

    def test_each_meets_its_targets(self) -> None:
        games = [("python", "dungeon", 4), ("python", "archery", 2), ("csharp", "siege", 2), ("gdscript", "jugs", 4)]
        for project, game, targets in games:
            # A turn-based game's runs are searches, and take longer.
            runs = {"dungeon": 100, "jugs": 40}.get(game, 400)
            report = json.loads(self.playbench(project, "playtest", game, f"--runs={runs}", "--format=json"))
            self.assertEqual([target["verdict"] for target in report["targets"]], ["met"] * targets, game)

    def test_a_rate_is_what_the_rules_make_it(self) -> None:
        arguments = ["playtest", "archery", "--only=village-fair", "--runs=4000", "--format=json"]
        values = {own["metric"]: own["value"] for own in json.loads(self.playbench("python", *arguments))["results"]}
        # Three or more of five arrows, at 65% each.
        self.assertAlmostEqual(values["win_rate"], 0.7648, delta=0.02)
        self.assertAlmostEqual(values["hits"], 3.25, delta=0.05)

    def solutions(self, project: str, game: str) -> dict[str, list[str]]:
        proofs = [json.loads(line) for line in self.playbench(project, "prove", game, "--format=json").splitlines()]
        return {proof["subject"]: proof["actions"] for proof in proofs if proof["verdict"] == "solved"}

    def test_each_dungeon_is_won_at_the_stairs(self) -> None:
        last_actions = {subject: actions[-1] for subject, actions in self.solutions("python", "dungeon").items()}
        self.assertEqual(last_actions, {"dungeons/cellar": "up", "dungeons/crypt": "right"})

    def test_each_puzzle_takes_its_fewest_moves(self) -> None:
        moves = {subject: len(actions) for subject, actions in self.solutions("gdscript", "jugs").items()}
        self.assertEqual(moves, {"puzzles/four-litres": 6, "puzzles/six-litres": 8})
