//! Turns the keyboard and the mouse into what each player holds, by the bindings in content. Touch needs none.

use egui::{PointerButton, Ui, Vec2};
use playbench_player::window::{Keyboard, TouchButton};
use playbench_sim::Seat;
use playbench_ui::Icon;

use super::PlayContext;
use super::arena_view::ArenaView;
use crate::rules::space::degrees_of;
use crate::rules::{Button, Duel, Input, PressedButtons};
use crate::schema::{Key, Player};

const fn touch_button(name: &'static str, icon: Icon, cell: [u8; 2]) -> TouchButton {
    TouchButton { name, icon, cell }
}

/// In the order of [`Button::ALL`].
pub(super) const TOUCH_BUTTONS: [TouchButton; Button::ALL.len()] = [
    touch_button("duel-button-left", Icon::ArrowLeft, [0, 1]),
    touch_button("duel-button-right", Icon::ArrowRight, [2, 1]),
    touch_button("duel-button-up", Icon::ArrowUp, [1, 0]),
    touch_button("duel-button-down", Icon::ArrowDown, [1, 2]),
    touch_button("duel-button-jump", Icon::ChevronsUp, [5, 2]),
    touch_button("duel-button-melee", Icon::HandFist, [4, 2]),
    touch_button("duel-button-ranged", Icon::Crosshair, [4, 1]),
    touch_button("duel-button-dash", Icon::Wind, [5, 1]),
    touch_button("duel-button-card-1", Icon::Dice1, [4, 0]),
    touch_button("duel-button-card-2", Icon::Dice2, [5, 0]),
];

fn mouse_button(key: Key) -> Option<PointerButton> {
    match key {
        Key::MouseLeft => Some(PointerButton::Primary),
        Key::MouseRight => Some(PointerButton::Secondary),
        Key::MouseMiddle => Some(PointerButton::Middle),
        _ => None,
    }
}

pub(super) fn keyboard_key(key: Key) -> Option<egui::Key> {
    egui::Key::from_name(format!("{key:?}").trim_start_matches("Num"))
}

/// The first key of an action, short enough for a key cap.
pub(super) fn key_label(player: &Player, button: Button) -> String {
    let Some(&key) = player.keys.by_action()[button as usize].first() else {
        return String::new();
    };
    match (key, keyboard_key(key)) {
        (Key::Left | Key::Right | Key::Up | Key::Down, _) => [
            Icon::ArrowLeft,
            Icon::ArrowRight,
            Icon::ArrowUp,
            Icon::ArrowDown,
        ][key as usize - Key::Left as usize]
            .unicode()
            .to_string(),
        (_, Some(key)) => key.symbol_or_name().to_owned(),
        (_, None) => format!("{}MB", &format!("{key:?}")["Mouse".len()..][..1]),
    }
}

/// The seat of the one person at this screen, unless there are two. `online` is their seat in an online match.
pub(super) fn only_local_seat(duel: &Duel, online: Option<Seat>) -> Option<Seat> {
    online.or(duel.has_bot.then_some(Seat::One))
}

/// The players whose keys work a seat. For a person who is alone at the screen, either's do.
pub(super) fn players_of(players: &[Player], only_local: Option<Seat>, seat: Seat) -> &[Player] {
    match only_local {
        Some(only_local) if only_local == seat => players,
        Some(_) => &[],
        None => &players[seat as usize..][..1],
    }
}

#[derive(Default)]
pub(super) struct PlayerInput {
    down: [PressedButtons; 2],
    /// What was pressed since the last tick, which counts for one tick however short the press.
    tapped: [PressedButtons; 2],
    uses_mouse: [bool; 2],
}

impl PlayerInput {
    /// `arena_view` is where the arena was last drawn.
    pub(super) fn read_input(
        &mut self,
        ui: &Ui,
        keyboard: &Keyboard,
        arena_view: Option<ArenaView>,
        context: &mut PlayContext<'_>,
    ) {
        let pointer = ui.input(|input| input.pointer.clone());
        let is_pointing = keyboard.has_focus
            && arena_view.is_some_and(|arena_view| ui.rect_contains_pointer(arena_view.rect));
        for seat in Seat::BOTH {
            let only_local = only_local_seat(context.state(), context.online_seat());
            let players = players_of(&context.content.settings.players, only_local, seat);
            if players.is_empty() || context.is_autoplay() {
                continue;
            }
            let is_touched = |button: Button| {
                seat == only_local.unwrap_or(Seat::One)
                    && keyboard.touched.contains(&(button as usize))
            };
            let among =
                |keys: &[egui::Key], clicks: &dyn Fn(PointerButton) -> bool| -> PressedButtons {
                    let is_down = |key: &Key| {
                        mouse_button(*key).map_or_else(
                            || keyboard_key(*key).is_some_and(|key| keys.contains(&key)),
                            |button| is_pointing && clicks(button),
                        )
                    };
                    Button::ALL
                        .into_iter()
                        .filter(|button| {
                            is_touched(*button)
                                || players.iter().any(|player| {
                                    player.keys.by_action()[*button as usize]
                                        .iter()
                                        .any(is_down)
                                })
                        })
                        .collect()
                };
            self.down[seat] = among(&keyboard.held, &|button| pointer.button_down(button));
            self.tapped[seat] = self.tapped[seat]
                .buttons()
                .chain(among(&keyboard.pressed, &|button| pointer.button_pressed(button)).buttons())
                .collect();
            let by_key = among(&keyboard.pressed, &|_| false);
            self.uses_mouse[seat] |=
                is_pointing && (pointer.delta() != Vec2::ZERO || pointer.any_pressed());
            self.uses_mouse[seat] &= players.iter().any(|player| player.aims_with_mouse)
                && keyboard.touched.is_empty()
                && !by_key.has(Button::Melee)
                && !by_key.has(Button::Ranged);

            let fight = &context.state().fight;
            // Whole degrees keep a recording short.
            let aim = arena_view
                .zip(pointer.latest_pos())
                .filter(|_| self.uses_mouse[seat])
                .map(|(arena_view, pointer)| {
                    degrees_of(arena_view.arena_from_screen(pointer) - fight.at(seat)).round() + 0.0
                });
            if aim != fight.controls[seat].aim {
                context.apply(&Input::Aim(seat, aim));
            }
            self.apply(seat, context);
        }
    }

    pub(super) fn tick(&mut self, context: &mut PlayContext<'_>) {
        for seat in Seat::BOTH {
            if std::mem::take(&mut self.tapped[seat]) != PressedButtons::default() {
                self.apply(seat, context);
            }
        }
    }

    fn apply(&self, seat: Seat, context: &mut PlayContext<'_>) {
        let held = self.down[seat]
            .buttons()
            .chain(self.tapped[seat].buttons())
            .collect();
        if held != context.state().fight.controls[seat].held {
            context.apply(&Input::Hold(seat, held));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_that_content_can_name_is_one_of_the_keyboard_or_the_mouse() {
        let schema: serde_json::Value =
            serde_json::from_str(&playbench_core::json_schema::<Key>()).unwrap();
        let keys: Vec<Key> = serde_json::from_value(schema["enum"].clone()).unwrap();
        assert!(keys.len() > 50);
        for key in keys {
            assert!(
                keyboard_key(key).is_some() != mouse_button(key).is_some(),
                "{key:?}"
            );
        }
    }
}
