//! The notice that is shown over a game for a while: what has become of the play, and why content was rejected.

use std::time::Duration;

use egui::{Align, Frame, Layout, Margin, Rect, RichText, Ui, UiBuilder};
use playbench_core::{Finding, counted};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::with_icon;

use crate::window::Canvas;

const NOTICE_SECONDS: f64 = 5.0;
const MAX_NOTICE_LINES: usize = 4;

#[derive(Default)]
pub(super) struct NoticeBanner {
    lines: Vec<String>,
    is_warning: bool,
    /// When it goes. That is set once it is first shown.
    until: Option<f64>,
}

impl NoticeBanner {
    /// Shows `lines` in place of the last notice, if there are any.
    pub(super) fn inform(&mut self, lines: impl IntoIterator<Item: Into<String>>) {
        self.replace(lines.into_iter().map(Into::into).collect(), false);
    }

    /// Like [`Self::inform`], for longer and in the colour of a warning.
    pub(super) fn warn(&mut self, lines: impl IntoIterator<Item: Into<String>>) {
        self.replace(lines.into_iter().map(Into::into).collect(), true);
    }

    fn replace(&mut self, mut lines: Vec<String>, is_warning: bool) {
        lines.truncate(MAX_NOTICE_LINES);
        if !lines.is_empty() {
            *self = Self {
                lines,
                is_warning,
                until: None,
            };
        }
    }

    /// Shows, over the top of the game, why content was rejected or else the last notice.
    pub(super) fn show(&mut self, ui: &mut Ui, rect: Rect, findings: &[Finding], is_started: bool) {
        let now = ui.input(|input| input.time);
        let left = *self
            .until
            .get_or_insert(now + NOTICE_SECONDS * if self.is_warning { 3.0 } else { 1.0 })
            - now;
        let (color, heading, lines) = match findings {
            [] if left <= 0.0 || self.lines.is_empty() => return,
            [] => (
                if self.is_warning {
                    colors(ui).warning
                } else {
                    colors(ui).good
                },
                None,
                self.lines.clone(),
            ),
            findings => {
                let heading = if is_started {
                    "Playing the last content that loaded"
                } else {
                    "The game starts once this is mended"
                };
                (
                    colors(ui).error,
                    Some(with_icon(Icon::CircleX, heading)),
                    findings
                        .iter()
                        .take(MAX_NOTICE_LINES)
                        .map(ToString::to_string)
                        .collect(),
                )
            }
        };
        let unshown = findings.len().saturating_sub(lines.len());
        if heading.is_none() {
            ui.request_repaint_after(Duration::from_secs_f64(left));
        }
        let unit = Canvas::unit_of(rect);
        let mut ui = ui.new_child(
            UiBuilder::new()
                .max_rect(rect.shrink(10.0).with_min_y(rect.top() + 54.0 * unit))
                .layout(Layout::top_down(Align::Min)),
        );
        Frame::new()
            .fill(colors(&ui).deep.gamma_multiply(0.94))
            .stroke((1.0, color))
            .corner_radius(6)
            .inner_margin(Margin::symmetric(10, 6))
            .show(&mut ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                if let Some(heading) = heading {
                    ui.label(RichText::new(heading).color(color));
                }
                for line in &lines {
                    ui.label(line);
                }
                if unshown > 0 {
                    ui.weak(format!("and {}", counted(unshown, "other error")));
                }
            });
    }
}
