//! The title: the two cats under the twelve animals, and the kinds of match.

use egui::{Color32, Rect, Vec2, vec2};
use playbench_player::window::Canvas;

use super::{PlayContext, Screen};
use crate::rules::Input;

#[derive(Clone, Copy)]
enum MenuEntry {
    Match { has_bot: bool },
    Online,
    Options,
}

pub(super) fn show(canvas: &Canvas<'_>, context: &mut PlayContext<'_>) -> Option<Screen> {
    let (content, players) = (context.content, &context.content.settings.players);
    let ring = canvas.centred([0.0, -132.0], [0.0; 2]).center();
    for (index, animal) in content.animals.iter().enumerate().take(12) {
        let direction = Vec2::angled(std::f32::consts::PI * (1.0 + index as f32 / 11.0));
        let centre = ring + (direction * vec2(172.0, 76.0) + vec2(0.0, 22.0)) * canvas.unit;
        canvas.art(
            &animal.art,
            Rect::from_center_size(centre, Vec2::splat(30.0 * canvas.unit)),
            Color32::WHITE,
        );
    }
    for (player, side) in players.iter().zip([1.0, -1.0]) {
        let centre = ring + vec2(-46.0 * side, 12.0) * canvas.unit;
        let size = vec2(side, 1.0) * 88.0 * canvas.unit;
        canvas
            .ui
            .painter()
            .add(
                canvas
                    .picture(&player.art, size.y)
                    .shape(centre, size, 0.0, Color32::WHITE),
            );
    }
    canvas.title(&[], &super::TITLE_CARD);
    let mut entries = vec![
        (
            canvas.word("common-play-the-bot"),
            MenuEntry::Match { has_bot: true },
        ),
        (
            canvas.word("duel-two-players"),
            MenuEntry::Match { has_bot: false },
        ),
        (canvas.word("common-online"), MenuEntry::Online),
        (canvas.word("common-options"), MenuEntry::Options),
    ];
    entries.retain(|(_, entry)| context.can_go_online || !matches!(entry, MenuEntry::Online));
    match canvas.menu(42.0, &entries)? {
        MenuEntry::Match { has_bot } => {
            context.apply_all([Input::Bot(has_bot), Input::Match]);
            Some(Screen::Play)
        }
        MenuEntry::Online => {
            context.wants_online = true;
            None
        }
        MenuEntry::Options => Some(Screen::Options),
    }
}
