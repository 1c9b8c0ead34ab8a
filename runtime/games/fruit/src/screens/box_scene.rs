//! One seat's box in play: its fruit, the fruit held over it, the line's warning and the effects.

use egui::emath::easing::back_out;
use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, pos2};
use playbench_player::window::{Canvas, CanvasPalette, Particle, Particles};
use playbench_sim::TICKS_PER_SECOND;

use super::box_view::{BoxView, Disc};
use crate::rules::{BoxEvent, Content, FruitBox, Motion};

/// How long a fruit takes to spring to its size, when it appears or has grown.
const SPRING_TICKS: u8 = 12;
/// How long a box takes to turn grey.
const GREY_TICKS: u8 = 20;

#[derive(Default)]
pub(super) struct BoxScene {
    /// Where the next fruit is held.
    pub(super) aim: f32,
    particles: Particles,
    /// The serial numbers of the fruits that have just grown, each with the ticks since.
    grown: Vec<(u32, u8)>,
    /// The ticks that the held fruit has yet to spring for.
    appearing: u8,
    grey: u8,
}

/// The room over the line that the largest fruit to be dropped needs.
pub(super) fn headroom(content: &Content) -> f32 {
    let radii = content
        .droppable(u8::MAX)
        .iter()
        .map(|fruit| content.radius(fruit));
    2.0 * radii.fold(0.0, f32::max).max(0.06 * content.half_width())
}

fn spring(ticks: u8, from: f32) -> f32 {
    from + (1.0 - from) * back_out(f32::from(ticks) / f32::from(SPRING_TICKS))
}

impl BoxScene {
    pub(super) fn on_event(
        &mut self,
        box_event: BoxEvent,
        content: &Content,
        fruit_box: &FruitBox,
    ) {
        match box_event {
            BoxEvent::Dropped { x, .. } => {
                self.aim = x;
                self.appearing = SPRING_TICKS;
            }
            BoxEvent::Merged {
                survivor, score, ..
            } => {
                let Some(piece) = fruit_box
                    .pile
                    .pieces()
                    .iter()
                    .find(|piece| piece.serial == survivor)
                else {
                    return;
                };
                let (at, settings) = (pos2(piece.motion.x, piece.motion.y), &content.settings);
                let color = content
                    .fruit(&piece.fruit)
                    .map_or(settings.colors.accent, |fruit| fruit.color);
                let color = CanvasPalette::color(color).lerp_to_gamma(Color32::BLACK, 0.2);
                self.particles
                    .add(at, color, Particle::Ring(piece.radius * 1.5));
                self.particles
                    .add(at, color, Particle::Burst(piece.radius * 2.0));
                let text =
                    Particle::Text(format!("+{score}"), 17.0 + f32::from(piece.level.min(12)));
                // The text is dark, so it has to rise inside the box to be read.
                let height = piece.top().min(0.88 * content.line_height());
                self.particles.add(
                    pos2(at.x, height),
                    CanvasPalette::color(settings.colors.background),
                    text,
                );
                self.grown.push((survivor, 0));
            }
            _ => {}
        }
    }

    pub(super) fn tick(&mut self, fruit_box: &FruitBox) {
        self.particles.tick();
        for (_, ticks) in &mut self.grown {
            *ticks += 1;
        }
        self.grown.retain(|(_, ticks)| *ticks < SPRING_TICKS);
        self.appearing = self
            .appearing
            .saturating_sub((fruit_box.is_ready() || fruit_box.is_out).into());
        self.grey = GREY_TICKS.min(self.grey + u8::from(fruit_box.is_out));
    }

    pub(super) fn is_moving(&self, fruit_box: &FruitBox) -> bool {
        let is_greying = fruit_box.is_out && self.grey < GREY_TICKS;
        !fruit_box.is_at_rest() || self.particles.is_moving() || self.appearing > 0 || is_greying
    }

    fn greyness(&self) -> f32 {
        0.7 * f32::from(self.grey) / f32::from(GREY_TICKS)
    }

    pub(super) fn paint(
        &self,
        canvas: &Canvas<'_>,
        view: &BoxView,
        content: &Content,
        fruit_box: &FruitBox,
    ) {
        view.paint_greyed_box(canvas.ui, content, self.greyness());
        if fruit_box.is_ready() {
            self.paint_held_fruit(canvas, view, content, fruit_box);
        }
        self.paint_pile(canvas, view, content, fruit_box);
        paint_line(canvas, view, content, fruit_box);
        self.particles.paint(canvas, |at| view.screen_from_box(at));
    }

    /// The fruit to be dropped, with a guide line down to where it would first be stopped.
    fn paint_held_fruit(
        &self,
        canvas: &Canvas<'_>,
        view: &BoxView,
        content: &Content,
        fruit_box: &FruitBox,
    ) {
        let [fruit, _] = fruit_box.coming(content);
        let radius = content.radius(fruit);
        let x = content.between_walls(self.aim, radius);
        let y = content.line_height() + radius;
        let (landing, _) = fruit_box.pile.landing(x, radius);
        let [held, end] = [y, landing.min(y)].map(|y| view.screen_from_box(pos2(x, y)));
        let painter = canvas.ui.painter();
        let text_color = canvas.palette.background.gamma_multiply(0.35);
        painter.extend(Shape::dotted_line(
            &[held, end],
            text_color,
            8.0 * canvas.unit,
            1.3 * canvas.unit,
        ));
        painter.circle_stroke(
            end,
            radius * view.scale - canvas.unit,
            (canvas.unit, text_color.gamma_multiply(0.7)),
        );
        let size = radius * view.scale * spring(SPRING_TICKS - self.appearing, 0.4);
        Disc::upright(held, size).paint(canvas.ui, canvas.project, fruit, 1.0);
    }

    fn paint_pile(
        &self,
        canvas: &Canvas<'_>,
        view: &BoxView,
        content: &Content,
        fruit_box: &FruitBox,
    ) {
        let disc = |Motion {
                        x,
                        y,
                        turn: [cosine, sine],
                        ..
                    },
                    radius: f32| Disc {
            center: view.screen_from_box(Pos2 { x, y }),
            radius: radius * view.scale,
            angle: -sine.atan2(cosine),
        };
        let opacity = 1.0 - 0.8 * self.greyness();
        for piece in fruit_box.pile.pieces() {
            let Ok(fruit) = content.fruit(&piece.fruit) else {
                continue;
            };
            if let Some(absorbed) = piece.absorbing {
                let left = (f32::from(absorbed.ticks_left)
                    / f32::from(content.settings.merge_ticks))
                .min(1.0);
                disc(absorbed.motion, piece.radius * (0.7 + 0.3 * left)).paint(
                    canvas.ui,
                    canvas.project,
                    fruit,
                    opacity,
                );
            }
            let grown = self
                .grown
                .iter()
                .rfind(|(serial, _)| *serial == piece.serial);
            let size = grown.map_or(1.0, |(_, ticks)| spring(*ticks, 0.7));
            disc(piece.motion, piece.radius * size).paint(
                canvas.ui,
                canvas.project,
                fruit,
                opacity,
            );
        }
    }
}

/// The line is quiet, then coloured when fruit is near, and then flashes and counts down while it is touched.
fn paint_line(canvas: &Canvas<'_>, view: &BoxView, content: &Content, fruit_box: &FruitBox) {
    let warning = CanvasPalette::color(content.settings.warning_color);
    let stroke = if fruit_box.is_warned(content) {
        Stroke::new(3.0 * canvas.unit, warning)
    } else {
        Stroke::new(
            1.5 * canvas.unit,
            CanvasPalette::color(content.settings.wall_color),
        )
    };
    view.paint_line(canvas.ui, content, stroke);
    let Some(ticks) = fruit_box.ticks_left(content).filter(|_| !fruit_box.is_out) else {
        return;
    };
    let (inside, seconds) = (view.inside(content), ticks as f32 / TICKS_PER_SECOND as f32);
    let flash = 0.16 + 0.1 * (seconds * 2.0 * std::f32::consts::TAU).cos();
    canvas.fill(inside, 0.0, warning.gamma_multiply(flash));
    let badge = canvas.place(
        Rect::from_pos(inside.center_top()),
        Align2::CENTER_TOP,
        [0.0, 8.0],
        [52.0, 26.0],
    );
    canvas.fill(badge, 13.0, warning);
    canvas.text(
        badge,
        Align2::CENTER_CENTER,
        &format!("{seconds:.1}"),
        18.0,
        Color32::WHITE,
    );
}
