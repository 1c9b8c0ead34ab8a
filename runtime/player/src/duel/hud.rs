//! What stands round the arena: hit points, the score, the clock, the gimmick, and each player's slots with their keys.

use egui::{Align2, Color32, Rect, StrokeKind};
use playbench_games::duel::space::seconds_of;
use playbench_games::duel::{Button, Content, Duel, Phase, Seat, Slot, Source};

use super::face::Face;
use super::fighters::hp_share;
use super::input::{cap_of, lone_seat, players_of};
use super::scene::Scene;
use crate::window::{Canvas, Palette};

/// In units.
pub(super) const FOOT_HEIGHT: f32 = 60.0;
const SLOT: f32 = 33.0;

/// The first player's things stand at the left, and the second's mirror them.
fn side_of(seat: Seat) -> (Align2, f32) {
    [(Align2::LEFT_TOP, 1.0), (Align2::RIGHT_TOP, -1.0)][seat]
}

pub(super) fn name_of<'a>(canvas: &Canvas<'a>, content: &'a Content, seat: Seat) -> &'a str {
    if let Some(online) = canvas.online {
        return online.name_in(seat).as_str();
    }
    canvas.text_of(
        &content.settings.players[seat as usize].name,
        ["1", "2"][seat],
    )
}

pub(super) fn color_of(content: &Content, seat: Seat) -> Color32 {
    Palette::color(content.settings.players[seat as usize].color)
}

pub(super) fn head(canvas: &Canvas<'_>, bar: Rect, content: &Content, duel: &Duel, scene: &Scene) {
    let (palette, width) = (
        canvas.palette,
        (bar.width() / canvas.unit / 2.0 - 104.0).min(230.0),
    );
    for seat in Seat::BOTH {
        let (fighter, (align, way), color) = (
            &duel.fight.fighters[seat],
            side_of(seat),
            color_of(content, seat),
        );
        let row = |down: f32, height: f32| {
            canvas.place(
                bar,
                Align2::CENTER_TOP,
                [-way * (48.0 + width / 2.0), down],
                [width, height],
            )
        };
        let (name, meter) = (name_of(canvas, content, seat), row(27.0, 14.0));
        let is_bot = duel.has_bot && seat == Seat::Two;
        // The hit points stand at the other end of the same row.
        let name_row = row(9.0, 16.0);
        canvas.text(
            align.align_size_within_rect(
                name_row.size() - egui::Vec2::X * 26.0 * canvas.unit,
                name_row,
            ),
            align,
            &if is_bot {
                format!("{name} {}", canvas.say("(bot)", "(봇)"))
            } else if canvas.online.is_some_and(|online| online.seat == seat) {
                format!("{name} {}", canvas.say("(you)", "(나)"))
            } else {
                name.to_owned()
            },
            13.0,
            color,
        );
        canvas.fill(meter, 4.0, Color32::from_black_alpha(120));
        for (share, color) in [
            (scene.cats[seat].lagging_hp, Color32::WHITE),
            (hp_share(fighter), color),
        ] {
            canvas.fill(
                align.align_size_within_rect(meter.size() * egui::vec2(share.min(1.0), 1.0), meter),
                4.0,
                color,
            );
        }
        canvas.text(
            row(9.0, 16.0),
            side_of(seat.other()).0,
            &fighter.hp.to_string(),
            13.0,
            palette.text,
        );
        canvas.name(meter, &format!("{name} {}/{}", fighter.hp, fighter.max_hp));
    }
    let score = if duel.is_practice {
        canvas.say("Practice", "연습").to_owned()
    } else {
        format!("{} : {}", duel.score[0], duel.score[1])
    };
    canvas.label(
        canvas.place(bar, Align2::CENTER_TOP, [0.0, 4.0], [92.0, 28.0]),
        Align2::CENTER_CENTER,
        &score,
        if duel.is_practice { 17.0 } else { 24.0 },
        palette.text,
    );
    let left = (content.settings.round_seconds - seconds_of(duel.fight.clock))
        .max(0.0)
        .ceil();
    let color = if left <= 10.0 && duel.phase == Phase::Fight {
        palette.accent
    } else {
        palette.faint()
    };
    canvas.text(
        canvas.place(bar, Align2::CENTER_TOP, [0.0, 31.0], [60.0, 16.0]),
        Align2::CENTER_CENTER,
        &left.to_string(),
        13.0,
        color,
    );
}

/// The gimmick's name at the top of the arena, with its rule on hover.
pub(super) fn gimmick(
    canvas: &Canvas<'_>,
    arena: Rect,
    content: &Content,
    duel: &Duel,
) -> Option<()> {
    let face = Face::of_gimmick(
        content,
        content.gimmick(&duel.fight.gimmick.as_ref()?.id).ok()?,
        canvas.language,
    );
    let chip = canvas.place(arena, Align2::CENTER_TOP, [0.0, 3.0], [116.0, 18.0]);
    canvas.fill(chip, 9.0, Color32::from_black_alpha(130));
    canvas.art(
        face.art,
        canvas.place(chip, Align2::LEFT_CENTER, [5.0, 0.0], [14.0; 2]),
        Color32::WHITE,
    );
    canvas.text(
        canvas.place(chip, Align2::RIGHT_CENTER, [-6.0, 0.0], [90.0, 16.0]),
        Align2::CENTER_CENTER,
        face.name,
        11.0,
        face.color(),
    );
    canvas.name(chip, face.name).on_hover_text(&face.text);
    Some(())
}

pub(super) fn foot(canvas: &Canvas<'_>, room: Rect, content: &Content, duel: &Duel, seat: Seat) {
    let ((align, way), palette, hand) = (side_of(seat), canvas.palette, &duel.fight.hands[seat]);
    let player = players_of(
        &content.settings.players,
        lone_seat(duel, canvas.online.map(|online| online.seat)),
        seat,
    )
    .first();
    let row = canvas.place(
        room,
        align,
        [way * 8.0, 5.0],
        [5.0 * (SLOT + 3.0) - 3.0, SLOT],
    );
    for (index, slot) in Slot::ALL.into_iter().enumerate() {
        let rect = canvas.place(
            row,
            Align2::LEFT_TOP,
            [index as f32 * (SLOT + 3.0), 0.0],
            [SLOT; 2],
        );
        paint_slot(canvas, rect, content, duel, seat, slot);
        if let Some(cap) = player
            .map(|player| cap_of(player, slot.button()))
            .filter(|cap| !cap.is_empty())
        {
            let tag = canvas.place(
                rect,
                Align2::LEFT_TOP,
                [-2.0, -2.0],
                [6.0 + 6.0 * cap.chars().count().min(4) as f32, 12.0],
            );
            canvas.fill(tag, 3.0, palette.text);
            canvas.text(tag, Align2::CENTER_CENTER, &cap, 9.0, palette.background);
        }
    }
    // Passive cards stand beside the slots where there is room, and else take the place of the keys.
    let is_wide = room.width() / canvas.unit > 580.0;
    for (index, card) in hand
        .passives
        .iter()
        .rev()
        .take(if is_wide { 4 } else { 8 })
        .rev()
        .filter_map(|holding| content.card(&holding.id).ok())
        .enumerate()
    {
        let along = index as f32 * 22.0;
        let offset = if is_wide {
            [way * (row.width() / canvas.unit + 8.0 + along), 7.0]
        } else {
            [way * along, SLOT + 2.0]
        };
        let (rect, face) = (
            canvas.place(row, align, offset, [19.0; 2]),
            Face::of_card(content, card, canvas.language),
        );
        canvas.fill(rect, 10.0, palette.card.lerp_to_gamma(face.color(), 0.3));
        canvas.art(face.art, rect.shrink(2.5 * canvas.unit), Color32::WHITE);
        canvas
            .name(rect, face.name)
            .on_hover_text(format!("{}\n{}", face.name, face.text));
    }
    if let Some(player) = player.filter(|_| is_wide || hand.passives.is_empty()) {
        let [left, right, up, down, jump] = [
            Button::Left,
            Button::Right,
            Button::Up,
            Button::Down,
            Button::Jump,
        ]
        .map(|button| cap_of(player, button));
        let mouse = if player.aims_with_mouse && is_wide {
            canvas.say(" or mouse", " 또는 마우스")
        } else {
            ""
        };
        let words = canvas.say(
            format!("{left} {right} run  ·  {jump} jump  ·  {up} {down}{mouse} aim"),
            format!("{left} {right} 이동  ·  {jump} 점프  ·  {up} {down}{mouse} 조준"),
        );
        canvas.text(
            canvas.place(
                row,
                align,
                [0.0, SLOT + 4.0],
                [room.width() / canvas.unit / 2.0 - 10.0, 14.0],
            ),
            align,
            &words,
            10.0,
            palette.faint(),
        );
    }
}

fn paint_slot(
    canvas: &Canvas<'_>,
    rect: Rect,
    content: &Content,
    duel: &Duel,
    seat: Seat,
    slot: Slot,
) {
    let (fight, palette) = (&duel.fight, canvas.palette);
    canvas.fill(
        rect,
        6.0,
        palette.card.lerp_to_gamma(palette.background, 0.6),
    );
    // A slot that has been replaced shows what has replaced it.
    let Some((cause, ..)) = fight.action(content, seat, slot) else {
        return;
    };
    let (source, cooldown) = (
        &cause.part.source,
        fight.fighters[seat].cooldowns[slot as usize],
    );
    let share = 1.0 - cooldown.left as f32 / cooldown.whole.max(1) as f32;
    canvas.fill(
        rect.with_min_y(rect.bottom() - rect.height() * share),
        6.0,
        palette.card.lerp_to_gamma(palette.text, 0.2),
    );
    let tint = if cooldown.left == 0 {
        Color32::WHITE
    } else {
        Color32::from_gray(150).gamma_multiply(0.45)
    };
    content
        .look(source, Some(seat))
        .inspect(|(art, _)| canvas.art(art, rect.shrink(5.0 * canvas.unit), tint));
    if cooldown.left == 0 {
        canvas.ui.painter().rect_stroke(
            rect,
            6.0 * canvas.unit,
            (1.5 * canvas.unit, color_of(content, seat)),
            StrokeKind::Inside,
        );
    } else {
        let seconds = seconds_of(cooldown.left);
        canvas.text(
            rect,
            Align2::CENTER_CENTER,
            &format!("{seconds:.*}", usize::from(seconds < 9.95)),
            13.0,
            palette.text,
        );
    }
    let (name, text) = match source {
        Source::Move(slot) => (
            canvas.text_of(&content.basic(*slot).name, &content.basic(*slot).id),
            String::new(),
        ),
        Source::Card(id) => content
            .card(id)
            .map(|card| Face::of_card(content, card, canvas.language))
            .map(|face| (face.name, face.text))
            .unwrap_or_default(),
        Source::Gimmick(id) => content
            .gimmick(id)
            .map(|gimmick| Face::of_gimmick(content, gimmick, canvas.language))
            .map(|face| (face.name, face.text))
            .unwrap_or_default(),
    };
    canvas
        .name(rect, name)
        .on_hover_text(format!("{name}\n{text}").trim_end());
}
