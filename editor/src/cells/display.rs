//! How one cell looks.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Rect, Stroke, TextFormat, Ui, Vec2, vec2};
use playbench_core::{Finding, Project};
use playbench_ui::Icon;
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;
use playbench_ui::widgets::severity_style;

use crate::widgets::text_width;

pub(super) const PADDING: f32 = 7.0;
const PICTURE: f32 = 18.0;
/// No cell is wide enough for more characters.
const MAX_SHOWN_CHARACTERS: usize = 200;

/// What a cell shows.
#[derive(Default)]
pub(crate) struct CellDisplay {
    /// What is copied, and typed over.
    pub(crate) text: String,
    /// What is shown in its place, where that is too much for a cell.
    pub(crate) summary: Option<String>,
    pub(crate) art: Option<String>,
    pub(crate) swatch: Option<Color32>,
    /// For a yes or a no, which it is.
    pub(crate) switch: Option<bool>,
    pub(crate) is_number: bool,
    /// Whether it is only a default.
    pub(crate) is_faint: bool,
    /// Whether a formula gives it.
    pub(crate) is_computed: bool,
    /// Whether a rule that its record breaks reads it.
    pub(crate) is_in_broken_rule: bool,
    /// The text that it is about to get, and whether that fits it.
    pub(crate) preview: Option<(String, bool)>,
}

impl CellDisplay {
    pub(super) fn shown(&self) -> &str {
        self.summary.as_ref().unwrap_or(&self.text)
    }

    /// About how wide it is.
    pub(super) fn width(&self) -> f32 {
        let letters: f32 = self
            .shown()
            .chars()
            .take(MAX_SHOWN_CHARACTERS)
            .map(|c| if c.len_utf8() > 2 { 14.0 } else { 7.4 })
            .sum();
        letters
            + 2.0 * PADDING
            + if self.art.is_some() || self.swatch.is_some() {
                PICTURE + PADDING
            } else {
                0.0
            }
    }

    pub(super) fn paint(&self, ui: &Ui, project: &Project, cell: Rect, finding: Option<&Finding>) {
        let colors = colors(ui);
        let mut rect = cell.shrink2(vec2(PADDING, 0.0));
        if let Some((_, color)) = finding.map(|finding| severity_style(ui, finding.severity)) {
            ui.painter()
                .rect_filled(cell, 0, color.gamma_multiply(0.16));
            let corner = cell.right_top();
            ui.painter().add(egui::Shape::convex_polygon(
                vec![corner, corner + vec2(0.0, 7.0), corner - vec2(7.0, 0.0)],
                color,
                Stroke::NONE,
            ));
        }
        let picture = Rect::from_center_size(
            rect.left_center() + vec2(PICTURE / 2.0, 0.0),
            Vec2::splat(PICTURE),
        );
        if let Some(art) = &self.art {
            Picture::of(ui.ctx(), project, art, PICTURE).paint(ui, picture, Color32::WHITE);
        }
        if let Some(color) = self.swatch {
            ui.painter().rect_filled(picture.shrink(2.0), 3, color);
        }
        if self.art.is_some() || self.swatch.is_some() {
            rect.min.x = picture.right() + PADDING;
        }

        let mut job = LayoutJob {
            wrap: TextWrapping::truncate_at_width(rect.width()),
            break_on_newline: false,
            ..LayoutJob::default()
        };
        let mut add = |text: &str, color| {
            let shown: String = text
                .chars()
                .take(MAX_SHOWN_CHARACTERS)
                .map(|c| if c.is_control() { ' ' } else { c })
                .collect();
            job.append(
                &shown,
                0.0,
                TextFormat::simple(FontId::proportional(14.0), color),
            );
        };
        let own = if self.is_in_broken_rule {
            colors.warning
        } else if self.is_faint {
            colors.faint
        } else if self.is_computed {
            colors.accent
        } else {
            colors.text
        };
        match (&self.preview, self.switch) {
            (Some((new, fits)), _) => {
                // Where there is no room for both, it is the new value that matters.
                if self.is_number
                    && text_width(ui, &format!("{} __ {new}", self.text)) < rect.width()
                {
                    add(
                        &format!("{} {} ", self.text, Icon::ArrowRight.unicode()),
                        colors.faint,
                    );
                }
                add(new, if *fits { colors.good } else { colors.error });
            }
            (None, Some(is_on)) => add(
                &if is_on {
                    Icon::SquareCheck
                } else {
                    Icon::Square
                }
                .unicode()
                .to_string(),
                own,
            ),
            // An emoji is its own picture.
            (None, None) if self.art.as_ref() == Some(&self.text) && !self.text.contains('.') => {}
            (None, None) => add(self.shown(), own),
        }
        let galley = ui.painter().layout_job(job);
        let left = if self.is_number {
            rect.right() - galley.size().x
        } else {
            rect.left()
        };
        ui.painter().galley(
            [left, rect.center().y - galley.size().y / 2.0].into(),
            galley,
            own,
        );
    }
}
