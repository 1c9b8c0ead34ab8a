//! Stands in for `online` in a build without the feature `network`, whose player is never online.

use std::convert::Infallible;
use std::marker::PhantomData;

use egui::{Context, Ui};
use playbench_core::Project;
use playbench_sim::{Game, Session};

use super::GameWindow;
use crate::window::Keyboard;
use crate::window::screens::Remote;

/// No value of it exists.
pub(super) struct OnlineState<G>(Infallible, PhantomData<G>);

impl<G: Game> OnlineState<G> {
    pub(super) fn seat(&mut self) -> Option<(&mut Session<G>, Remote<'_, G>)> {
        match self.0 {}
    }

    pub(super) fn is_in_match(&self) -> bool {
        match self.0 {}
    }

    pub(super) fn is_moving(&self) -> bool {
        match self.0 {}
    }

    pub(super) fn is_covered(&self) -> bool {
        match self.0 {}
    }

    pub(super) fn tick(&mut self) {
        match self.0 {}
    }

    pub(super) fn defer_project(&mut self, _: &Project) -> bool {
        match self.0 {}
    }
}

impl<G: Game> GameWindow<G> {
    pub(super) fn go_online(&mut self) {}

    pub(super) fn poll_online(&mut self, _: &Context) {}

    pub(super) fn online_summary(&self) -> Option<String> {
        None
    }

    pub(super) fn show_online(&mut self, _: &mut Ui, _: &Keyboard) {}
}
