//! A card or a gimmick, drawn at rest or during its reveal.

use egui::emath::Rot2;
use egui::epaint::{ClippedShape, Primitive, Shadow};
use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Rect, Shape, StrokeKind, Ui, Vec2, vec2};
use playbench_core::{Art, Project, Text};
use playbench_player::window::CanvasPalette;
use playbench_player::window::language::{fill_placeholders, word};
use playbench_schemas::Identified;
use playbench_ui::art::Picture;

use super::reveal::pose_at;
use crate::rules::Content;
use crate::rules::text::Numbers;
use crate::schema::{Animal, Gimmick, Keyframe, Reveal, Skill};

/// The size that a card is laid out in. It is drawn at any size of these proportions.
pub(crate) const SIZE: Vec2 = vec2(150.0, 210.0);

pub(crate) struct CardView<'a> {
    pub name: &'a str,
    /// With its numbers filled in.
    pub text: String,
    pub art: &'a Art,
    animal: Option<&'a Animal>,
    /// The key of the word that says what kind of card it is.
    footer: &'static str,
    /// In seconds.
    cooldown: String,
    language: String,
    palette: CanvasPalette,
    keyframes: &'a [Keyframe],
}

/// Keeps a line from breaking between a number and the word after it.
fn with_units_attached(text: &str) -> String {
    let before = std::iter::once(' ').chain(text.chars());
    text.chars()
        .zip(before)
        .map(|(letter, before)| {
            if letter == ' ' && before.is_ascii_digit() {
                '\u{a0}'
            } else {
                letter
            }
        })
        .collect()
}

impl<'a> CardView<'a> {
    fn new(
        content: &'a Content,
        language: &str,
        (id, name, text, art): (&'a str, &'a Text, &Text, &'a Art),
        numbers: &Numbers,
        animal: &str,
    ) -> Self {
        Self {
            name: name.get(language).unwrap_or(id),
            text: numbers.fill(text.get(language).unwrap_or_default()),
            art,
            animal: content.animal(animal),
            footer: "duel-gimmick",
            cooldown: String::new(),
            language: language.to_owned(),
            palette: CanvasPalette::of(&content.settings.colors),
            keyframes: &[],
        }
    }

    pub(crate) fn of_card(content: &'a Content, card: &'a Skill, language: &str) -> Self {
        let footer = if card.effects.is_empty() {
            "duel-passive"
        } else {
            "duel-active"
        };
        let keyframes = Reveal::find(&content.reveals, card.reveal.id())
            .map_or(&[][..], |reveal| &reveal.keyframes);
        Self {
            footer,
            cooldown: card.cooldown.to_string(),
            keyframes,
            ..Self::new(
                content,
                language,
                (&card.id, &card.name, &card.text, &card.art),
                content.card_numbers(&card.id),
                card.animal.id(),
            )
        }
    }

    pub(crate) fn of_gimmick(content: &'a Content, gimmick: &'a Gimmick, language: &str) -> Self {
        Self::new(
            content,
            language,
            (&gimmick.id, &gimmick.name, &gimmick.text, &gimmick.art),
            content.gimmick_numbers(&gimmick.id),
            gimmick.animal.id(),
        )
    }

    /// The same card with another reveal than its own.
    #[cfg(feature = "window")]
    pub(crate) fn with_reveal(self, reveal: &'a Reveal) -> Self {
        Self {
            keyframes: &reveal.keyframes,
            ..self
        }
    }

    pub(crate) fn color(&self) -> Color32 {
        self.animal.map_or(self.palette.accent, |animal| {
            CanvasPalette::color(animal.color)
        })
    }

    /// Draws it so many seconds into its reveal. Returns whether that is still under way.
    pub(crate) fn paint(&self, ui: &Ui, project: &Project, rect: Rect, seconds: f32) -> bool {
        let Some(pose) = pose_at(self.keyframes, seconds) else {
            ui.painter().extend(self.front(ui, project, rect));
            return false;
        };
        let (unit, width) = (rect.width() / SIZE.x, pose.flip.to_radians().cos());
        let halo = Shadow {
            offset: [0; 2],
            blur: (40.0 * unit) as u8,
            spread: (8.0 * unit) as u8,
            color: self.color().gamma_multiply(pose.glow),
        };
        let side = if width < 0.0 {
            self.back(ui, project, rect)
        } else {
            self.front(ui, project, rect)
        };
        let shapes = [halo.as_shape(rect, 12.0 * unit).into()]
            .into_iter()
            .chain(side)
            .map(|shape| ClippedShape::new(Rect::EVERYTHING, shape));
        // As triangles, text and pictures turn with the rest.
        for clipped in ui.ctx().tessellate(shapes.collect(), ui.pixels_per_point()) {
            let Primitive::Mesh(mut mesh) = clipped.primitive else {
                continue;
            };
            for vertex in &mut mesh.vertices {
                let own = (vertex.pos - rect.center()) * vec2(width.abs(), 1.0) * pose.scale;
                vertex.pos = rect.center()
                    + Rot2::from_angle(-pose.turn.to_radians()) * own
                    + vec2(pose.x, -pose.y) * rect.size();
                vertex.color = vertex.color.gamma_multiply(pose.opacity);
            }
            ui.painter().add(mesh);
        }
        true
    }

    fn frame(&self, rect: Rect, fill: Color32) -> Vec<Shape> {
        let unit = rect.width() / SIZE.x;
        vec![
            Shape::rect_filled(rect, 12.0 * unit, fill),
            Shape::rect_stroke(
                rect,
                12.0 * unit,
                (3.0 * unit, self.color()),
                StrokeKind::Inside,
            ),
        ]
    }

    fn back(&self, ui: &Ui, project: &Project, rect: Rect) -> Vec<Shape> {
        let mut shapes = self.frame(rect, self.palette.card.lerp_to_gamma(self.color(), 0.35));
        let side = 0.6 * rect.width();
        if let Some(animal) = self.animal {
            let picture = Picture::of(ui.ctx(), project, animal.art.as_str(), side);
            shapes.push(picture.shape(
                rect.center(),
                Vec2::splat(side),
                0.0,
                Color32::from_black_alpha(130),
            ));
        }
        shapes
    }

    fn front(&self, ui: &Ui, project: &Project, rect: Rect) -> Vec<Shape> {
        let unit = rect.width() / SIZE.x;
        let palette = self.palette;
        let mut shapes = self.frame(rect, self.palette.card);
        let band = |top: f32, bottom: f32| {
            Rect::from_min_max(
                rect.min + vec2(8.0, top) * unit,
                rect.min + vec2(SIZE.x - 8.0, bottom) * unit,
            )
        };
        let picture = |art: &Art, centre, side: f32| {
            Picture::of(ui.ctx(), project, art.as_str(), side * unit).shape(
                centre,
                Vec2::splat(side * unit),
                0.0,
                Color32::WHITE,
            )
        };
        // Text shrinks until it fits.
        let text = |text: &str, area: Rect, largest: f32, color| {
            let lay_out = |size: f32| {
                let job = LayoutJob::simple(
                    with_units_attached(text),
                    FontId::proportional((size * unit * 2.0).round().max(2.0) / 2.0),
                    color,
                    area.width(),
                );
                ui.painter().layout_job(LayoutJob {
                    halign: Align::Center,
                    ..job
                })
            };
            let fitting = [1.0, 0.9, 0.8, 0.7]
                .into_iter()
                .map(|fraction| lay_out(largest * fraction))
                .find(|galley| galley.size().y <= area.height());
            let galley = fitting.unwrap_or_else(|| lay_out(largest * 0.6));
            Shape::galley(
                Align2::CENTER_CENTER
                    .align_size_within_rect(galley.size(), area)
                    .center_top(),
                galley,
                color,
            )
        };
        let footer = fill_placeholders(
            word(project, &self.language, self.footer),
            &[("seconds", &self.cooldown)],
        );
        let window = band(8.0, 84.0);
        shapes.extend([
            Shape::rect_filled(
                window,
                7.0 * unit,
                palette.background.lerp_to_gamma(self.color(), 0.3),
            ),
            picture(self.art, window.center(), 56.0),
        ]);
        if let Some(animal) = self.animal {
            shapes.push(picture(
                &animal.art,
                window.min + Vec2::splat(15.0 * unit),
                22.0,
            ));
        }
        shapes.extend([
            text(self.name, band(86.0, 110.0), 17.0, palette.text),
            text(
                &self.text,
                band(110.0, 186.0),
                12.5,
                palette.text.lerp_to_gamma(palette.card, 0.12),
            ),
            text(&footer, band(186.0, 204.0), 11.5, self.color()),
        ]);
        shapes
    }
}
