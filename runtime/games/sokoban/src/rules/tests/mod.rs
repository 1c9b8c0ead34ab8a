//! The rules and the checks, on small projects in memory.

mod checks;
mod orders;
mod quests;
mod room;
mod stages;

use std::path::Path;

use playbench_core::ProjectPath;

use super::*;

const FURNITURE: &str = r#"[
    (id: "desk", name: {}, art: "📚", price: 8),
    (id: "lamp", name: {}, art: "💡", price: 2, requires: ["desk"]),
    (id: "idea", name: {}, art: "💡", price: 0, draft: true),
]"#;

/// A grid from rows of `#` wall, `.` goal, `$` box, `_` outside, `@` player, `*` and `+` on a goal, split by `/`.
fn csv(rows: &str) -> String {
    let row = |row: &str| {
        row.chars()
            .map(|symbol| "# .$_@*+".find(symbol).unwrap().to_string())
            .collect::<Vec<_>>()
            .join(",")
            + "\n"
    };
    rows.split('/').map(row).collect()
}

/// A project of these files under `sokoban/`. Grids are given as [`csv`] takes them.
fn project(files: &[(&str, &str)]) -> Project {
    let file = |&(name, text): &(&str, &str)| {
        let text = if name.ends_with(".csv") {
            csv(text)
        } else {
            format!("#![enable(implicit_some)]\n{text}")
        };
        (
            ProjectPath::new(&format!("sokoban/{name}")).unwrap(),
            text.into(),
        )
    };
    let defaults = [
        ("../playbench.ron", r#"(format: 1, games: ["sokoban"])"#),
        ("furniture.ron", FURNITURE),
        ("settings.ron", r#"(id: "settings")"#),
        ("quests.ron", "[]"),
        ("achievements.ron", "[]"),
    ];
    Project::from_files(
        Path::new(""),
        vec![crate::schema::definition()],
        defaults.iter().chain(files).map(file).collect(),
    )
}

struct TestGame {
    content: Content,
    game: Sokoban,
}

impl TestGame {
    fn of(files: &[(&str, &str)]) -> Self {
        let content = Sokoban::load(&project(files)).unwrap();
        Self {
            game: Sokoban::start(&content, &Start::default(), None).unwrap(),
            content,
        }
    }

    fn on(rows: &str) -> Self {
        Self::of(&[("stages/a.csv", rows)])
    }

    /// Gives commands, separated by commas, and returns the last one's events.
    fn apply(&mut self, commands: &str) -> Vec<Event> {
        let apply = |command: &str| {
            let (command, argument) = command.split_once(' ').unwrap_or((command, ""));
            self.game
                .apply(&self.content, &Sokoban::parse(command, argument).unwrap())
                .unwrap()
        };
        commands
            .split(", ")
            .map(apply)
            .collect::<Vec<_>>()
            .pop()
            .unwrap()
    }

    fn reload(&mut self, files: &[(&str, &str)]) -> Vec<String> {
        let old = std::mem::replace(&mut self.content, Sokoban::load(&project(files)).unwrap());
        self.game.reload(&old, &self.content)
    }

    fn positions(&self) -> (Cell, Vec<Cell>) {
        (self.game.attempt.player, self.game.attempt.boxes.clone())
    }
}
