//! The rules and the checks, on the sample's content with changes made in memory.

mod checks;
mod merging;
mod plays;
mod scores;

use std::path::Path;

use playbench_core::tooling::{EditError, Transaction};
use playbench_core::{Address, ProjectPath};

use super::*;
use crate::Session;

/// The sample with these values set, each as an address and RON. No RON deletes the record. Sounds are left out.
fn changed(changes: &[(&str, &str)]) -> Result<Project, EditError> {
    let settings = include_str!("../../../../../content/fruit/settings.ron");
    let settings: String = settings
        .split_inclusive('\n')
        .filter(|line| !line.contains(".wav"))
        .collect();
    let files = [
        (
            "playbench.ron",
            r#"(format: 1, languages: ["en", "ko"], games: ["fruit"])"#,
        ),
        (
            "fruit/fruits.ron",
            include_str!("../../../../../content/fruit/fruits.ron"),
        ),
        ("fruit/settings.ron", &settings),
    ];
    let files = files.map(|(name, text)| (ProjectPath::new(name).unwrap(), text.to_owned().into()));
    let sample = Project::from_files(
        Path::new(""),
        playbench_schemas::games(),
        files.into_iter().collect(),
    );
    let mut edit = Transaction::new(&sample, "Test");
    for &(place, value) in changes {
        let address: Address = if place.contains('/') {
            place.parse().unwrap()
        } else {
            format!("fruit_settings/settings.{place}").parse().unwrap()
        };
        if value.is_empty() {
            edit.delete(&address)
        } else {
            edit.set_ron(&address, value)
        }?;
    }
    Ok(edit.project().clone())
}

fn project(changes: &[(&str, &str)]) -> Project {
    changed(changes).unwrap()
}

fn content(changes: &[(&str, &str)]) -> Content {
    FruitMerge::load(&project(changes)).unwrap()
}

fn seeded(seed: u64) -> Start {
    Start { at: None, seed }
}

/// Every fruit is between the walls and over the floor, but for what it is pressed into them.
#[track_caller]
fn assert_contained(basket: &Basket, content: &Content) {
    for piece in basket.pile.pieces() {
        let (Motion { x, y, .. }, least) = (piece.motion, piece.radius * 0.6);
        assert!(
            x.abs() + least <= content.half_width() && y >= least,
            "{piece:?}"
        );
    }
}

type Play = crate::testing::Play<FruitMerge>;

impl Play {
    fn of(changes: &[(&str, &str)]) -> Self {
        Self::on(&project(changes), 1)
    }

    fn change(&mut self, changes: &[(&str, &str)]) -> Vec<String> {
        self.reload(&project(changes))
    }

    fn pieces(&self) -> &[Piece] {
        self.game.player.pile.pieces()
    }

    /// The serial number and the level of each fruit in the player's box.
    fn levels(&self) -> Vec<(u32, u8)> {
        self.pieces()
            .iter()
            .map(|piece| (piece.serial, piece.level))
            .collect()
    }
}
