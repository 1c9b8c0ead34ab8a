//! The lobby: a map with a block for each battle, which the player walks over.

use egui::{Align2, Color32, Pos2, Rect, Vec2, pos2, vec2};
use playbench_player::window::cells::step_of;
use playbench_player::window::{ButtonStyle, CONFIRM, Canvas, CanvasPalette};
use playbench_ui::Icon;
use playbench_ui::widgets::with_icon;

use super::{PlayContext, Screen};
use crate::rules::Input;
use crate::schema::Battle;

/// The blocks lie in rows of this many, each row running back from where the last one ended.
const COLUMNS: usize = 4;
/// How many units apart they are.
const SPACING: Vec2 = vec2(96.0, 108.0);
/// How many blocks the player walks in a tick.
const WALK_SPEED: f32 = 0.075;

fn place_of(position: usize) -> Pos2 {
    let (row, column) = (position / COLUMNS, position % COLUMNS);
    pos2(
        (if row % 2 == 0 {
            column
        } else {
            COLUMNS - 1 - column
        }) as f32,
        row as f32,
    )
}

#[derive(Default)]
pub(super) struct BattleSelect {
    pub(super) is_all_unlocked: bool,
    /// The block that the player stands on or is walking to, and where they are.
    walker: Option<(usize, Pos2)>,
}

impl BattleSelect {
    pub(super) fn tick(&mut self) {
        if let Some((goal, at)) = &mut self.walker {
            let offset = place_of(*goal) - *at;
            // A long way is covered more quickly.
            *at = if offset.length() <= WALK_SPEED {
                place_of(*goal)
            } else {
                *at + offset.normalized() * WALK_SPEED * offset.length().max(1.0)
            };
        }
    }

    pub(super) fn is_moving(&self) -> bool {
        self.walker.is_some_and(|(goal, at)| at != place_of(goal))
    }

    pub(super) fn show(
        &mut self,
        canvas: &Canvas<'_>,
        context: &mut PlayContext<'_>,
    ) -> Option<Screen> {
        let content = context.content;
        let progress = &context.state().progress;
        let is_all_unlocked = self.is_all_unlocked;
        let battles = if is_all_unlocked || content.progression().is_empty() {
            &content.battles
        } else {
            content.progression()
        };
        let is_open = |battle: &Battle| is_all_unlocked || progress.is_unlocked(content, battle);
        let first = battles
            .iter()
            .position(|battle| battle.id == context.state().fight.battle(content).id)
            .unwrap_or(0);
        let (goal, at) = self.walker.get_or_insert((first, place_of(first)));
        let before = std::mem::replace(goal, (*goal).min(battles.len() - 1));
        for direction in canvas.directions() {
            let next = place_of(*goal) + step_of(direction);
            *goal = (0..battles.len())
                .find(|position| place_of(*position) == next)
                .unwrap_or(*goal);
        }

        let (map, footer) = canvas
            .rect
            .with_min_y(canvas.rect.top() + 54.0 * canvas.unit)
            .split_top_bottom_at_y(canvas.rect.bottom() - 132.0 * canvas.unit);
        // A map that is too long for the screen moves with the player.
        let last_row = place_of(battles.len() - 1).y;
        let rows_shown = map.height() / canvas.unit / SPACING.y;
        let spare = ((last_row + 1.0 - rows_shown) / 2.0).max(0.0);
        let middle = pos2(
            (COLUMNS - 1) as f32 / 2.0,
            at.y.clamp(last_row / 2.0 - spare, last_row / 2.0 + spare),
        );
        let screen_from_map = |at: Pos2| map.center() + (at - middle) * SPACING * canvas.unit;
        for (position, battle) in battles.iter().enumerate() {
            if let Some(from) = battles.iter().position(|other| {
                battle
                    .after
                    .as_ref()
                    .is_some_and(|after| after.id() == other.id)
            }) {
                let color = if is_open(battle) {
                    canvas.palette.accent
                } else {
                    canvas.palette.card
                };
                canvas.ui.painter().line_segment(
                    [from, position].map(|own| screen_from_map(place_of(own))),
                    (8.0 * canvas.unit, color),
                );
            }
        }
        for (position, battle) in battles.iter().enumerate() {
            let rect = Rect::from_center_size(
                screen_from_map(place_of(position)),
                Vec2::splat(72.0 * canvas.unit),
            );
            if rect.intersects(map) && block(canvas, context, rect, battle, is_open(battle)) {
                *goal = position;
            }
        }
        let hop = ((at.x + at.y) * 2.0 * std::f32::consts::TAU).sin().abs() * 7.0;
        let hero = Rect::from_center_size(
            screen_from_map(*at) + vec2(-24.0, -32.0 - hop) * canvas.unit,
            Vec2::splat(44.0 * canvas.unit),
        );
        canvas.art(&content.settings.pictures.hero, hero, Color32::WHITE);

        for edge in [canvas.rect.with_max_y(map.top()), footer] {
            canvas.fill(edge, 0.0, canvas.palette.background);
        }
        let top = canvas.top_bar(canvas.word("defense-choose-a-battle"));
        let battle = &battles[*goal];
        let has_walked = *goal != before;
        let is_begun = details(canvas, context, footer, battle, is_open(battle));
        if has_walked {
            context.play_sound(&content.settings.sounds.slide);
        }
        if is_begun {
            context.apply(&Input::Battle(battle.id.clone()));
            return Some(Screen::Battle);
        }
        top.is_leaving.then_some(Screen::Title)
    }
}

/// Returns whether it was clicked.
fn block(
    canvas: &Canvas<'_>,
    context: &PlayContext<'_>,
    rect: Rect,
    battle: &Battle,
    is_open: bool,
) -> bool {
    let is_clicked = canvas
        .card(
            rect,
            canvas.text_of(&battle.name, &battle.id),
            ButtonStyle::Plain,
        )
        .clicked();
    let picture = canvas.row(rect, 9.0, [38.0; 2]);
    let footer = canvas.place(rect, Align2::CENTER_BOTTOM, [0.0, -7.0], [46.0, 14.0]);
    if is_open {
        canvas.fill(
            rect.shrink(3.0 * canvas.unit),
            7.0,
            battle
                .ground
                .map_or(canvas.palette.floor, CanvasPalette::color),
        );
        canvas.stars(
            footer,
            context
                .state()
                .progress
                .best(context.content, battle)
                .map_or(0, |best| context.content.stars(best)),
        );
    } else {
        canvas.icon(footer, Icon::Lock, 14.0, canvas.palette.faint());
    }
    canvas.art(
        &battle.art,
        picture,
        Color32::WHITE.gamma_multiply(if is_open { 1.0 } else { 0.3 }),
    );
    is_clicked
}

/// The card about the battle that the player stands on. Returns whether it is to begin.
fn details(
    canvas: &Canvas<'_>,
    context: &PlayContext<'_>,
    footer: Rect,
    battle: &Battle,
    is_open: bool,
) -> bool {
    let (content, card) = (context.content, canvas.row(footer, 2.0, [380.0, 104.0]));
    canvas.fill(card, 12.0, canvas.palette.card);
    let line = |down, width| canvas.place(card, Align2::LEFT_TOP, [14.0, down], [width, 22.0]);
    canvas.text(
        line(10.0, 230.0),
        Align2::LEFT_CENTER,
        canvas.text_of(&battle.name, &battle.id),
        20.0,
        canvas.palette.text,
    );
    let (waves, gold) = (battle.waves.len(), battle.gold);
    let key = if waves == 1 {
        "defense-battle-one-wave"
    } else {
        "defense-battle-waves"
    };
    canvas.text(
        line(35.0, 230.0),
        Align2::LEFT_CENTER,
        &canvas.format_word(key, &[("waves", &waves), ("gold", &gold)]),
        13.0,
        canvas.palette.faint(),
    );
    let groups = || battle.waves.iter().flat_map(|wave| &wave.groups);
    for (monster, index) in content
        .monsters
        .iter()
        .filter(|monster| groups().any(|group| group.monster.id() == monster.id))
        .zip(0..8_u8)
    {
        let rect = canvas.place(
            card,
            Align2::LEFT_BOTTOM,
            [14.0 + 28.0 * f32::from(index), -13.0],
            [25.0; 2],
        );
        canvas.fill(rect, 6.0, canvas.palette.text.gamma_multiply(0.6));
        canvas.art(&monster.art, rect.shrink(2.0 * canvas.unit), Color32::WHITE);
        let name = canvas.text_of(&monster.name, &monster.id);
        canvas.name(rect, name).on_hover_text(canvas.format_word(
            "defense-monster",
            &[("name", &name), ("hp", &battle.hp_of(monster))],
        ));
    }
    let before = battle
        .after
        .as_ref()
        .and_then(|after| content.battle(after.id()).ok())
        .map_or("", |before| canvas.text_of(&before.name, &before.id));
    let status = match context.state().progress.best(content, battle) {
        Some(best) => canvas.format_word("defense-best-score", &[("score", &best)]),
        None if is_open => canvas.word("defense-not-won-yet").to_owned(),
        None => with_icon(
            Icon::Lock,
            &canvas.format_word("defense-win-first", &[("before", &before)]),
        ),
    };
    canvas.label(
        canvas.place(card, Align2::RIGHT_TOP, [-12.0, 14.0], [120.0, 20.0]),
        Align2::CENTER_CENTER,
        &status,
        13.0,
        canvas.palette.accent,
    );
    canvas.hint(
        canvas.place(footer, Align2::CENTER_BOTTOM, [0.0, -5.0], [380.0, 16.0]),
        canvas.word_or_touch("defense-map-hint", "defense-map-hint-touch"),
    );
    let button = canvas.place(card, Align2::RIGHT_BOTTOM, [-12.0, -16.0], [120.0, 40.0]);
    canvas.button(
        button,
        canvas.word("defense-fight"),
        ButtonStyle::Main.only_if(is_open),
    ) || is_open && canvas.is_pressed(&CONFIRM)
}
