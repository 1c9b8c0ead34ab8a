//! The rules and the checks, on the sample's content with changes made in memory.

mod checks;
mod merging;
mod plays;
mod scores;

use playbench_authoring::EditError;
use playbench_sim::Session;
use playbench_testing::try_changing;

use super::*;
use crate::testing::sample;

/// The sample with these changes. A place that is no address is a field of the settings.
fn changed(changes: &[(&str, &str)]) -> Result<Project, EditError> {
    let address = |place: &str| {
        if place.contains('/') {
            place.to_owned()
        } else {
            format!("fruit_settings/settings.{place}")
        }
    };
    let addresses = Vec::from_iter(changes.iter().map(|(place, _)| address(place)));
    try_changing(
        &sample(),
        &Vec::from_iter(
            addresses
                .iter()
                .zip(changes)
                .map(|(address, (_, ron))| (address.as_str(), *ron)),
        ),
    )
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
fn assert_contained(fruit_box: &FruitBox, content: &Content) {
    for piece in fruit_box.pile.pieces() {
        let Motion { x, y, .. } = piece.motion;
        let least = piece.radius * 0.6;
        assert!(
            x.abs() + least <= content.half_width() && y >= least,
            "{piece:?}"
        );
    }
}

type Play = playbench_testing::Play<FruitMerge>;

trait FruitPlay {
    fn of(changes: &[(&str, &str)]) -> Self;
    fn change(&mut self, changes: &[(&str, &str)]) -> Vec<String>;
    fn pieces(&self) -> &[Piece];
    /// The serial number and the level of each fruit in the player's box.
    fn levels(&self) -> Vec<(u32, u8)>;
}

impl FruitPlay for Play {
    fn of(changes: &[(&str, &str)]) -> Self {
        Self::on(&project(changes), 1)
    }

    fn change(&mut self, changes: &[(&str, &str)]) -> Vec<String> {
        self.reload(&project(changes))
    }

    fn pieces(&self) -> &[Piece] {
        self.game.player.pile.pieces()
    }

    fn levels(&self) -> Vec<(u32, u8)> {
        self.pieces()
            .iter()
            .map(|piece| (piece.serial, piece.level))
            .collect()
    }
}
