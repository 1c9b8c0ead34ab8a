//! Only `loopback` opens a socket. The rest hand messages over themselves, in simulated time.

mod idle;
mod loopback;
mod rooms;

pub(crate) use idle::{Idle, match_content};

use crate::Name;

fn name(text: &str) -> Name {
    text.parse().unwrap()
}
