//! A match in which nothing happens, for tests of the lobby and the connection.

use std::path::Path;

use playbench_core::Project;
use playbench_core::files::Files;
use playbench_sim::Seat;
use playbench_sim::testing::{Addend, Sum};

use crate::{MatchContent, Netcode, NetcodeError, ProtocolViolation};

pub(crate) struct Idle;

pub(crate) fn match_content() -> MatchContent<Sum> {
    MatchContent::new(
        &Project::from_files(Path::new(""), Vec::new(), Files::default()),
        &(),
    )
}

impl Netcode for Idle {
    type Game = Sum;
    type Message = ();

    fn is_reliable((): &()) -> bool {
        true
    }

    fn begin((): &(), _: u64, _: Seat, _: bool) -> Self {
        Self
    }

    fn receive(&mut self, (): &(), (): ()) -> Result<(), ProtocolViolation> {
        Ok(())
    }

    fn tick(
        &mut self,
        (): &(),
        _: &[Addend],
        outbox: &mut Vec<()>,
    ) -> Result<Vec<()>, NetcodeError> {
        outbox.push(());
        Ok(Vec::new())
    }

    fn state(&self, (): &()) -> Sum {
        Sum(0)
    }

    fn score(&self) -> [u64; 2] {
        [0, 0]
    }

    fn is_decided(&self) -> bool {
        false
    }
}
