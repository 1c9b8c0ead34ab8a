//! What this crate's tests share, and the tests that every game must pass.

use playbench_core::Project;
use playbench_sim::{Games, Rules};

use crate::rules::Twenty48;

pub(crate) fn games() -> Games {
    Games::from_iter([Rules::with_playtest::<Twenty48>()])
}

pub(crate) fn sample() -> Project {
    playbench_testing::sample_of::<Twenty48>()
}

#[test]
fn rewinding_and_replaying_reaches_the_same_hashes() {
    playbench_testing::assert_rewinds::<Twenty48>();
}

#[test]
fn whatever_passes_check_survives_bot_play() {
    playbench_testing::assert_survives_extremes::<Twenty48>();
}
