//! Draws one row of the project tree.

use egui::{Align2, Color32, FontId, Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, severity_style};

use super::listing::FindingCount;
use crate::widgets::paint_truncated;

/// A row that is being drawn. What goes at its right end is drawn first, and takes from `rect`.
pub(super) struct TreeLine<'a> {
    pub(super) ui: &'a mut Ui,
    pub(super) rect: Rect,
    pub(super) count: FindingCount,
    pub(super) is_current: bool,
}

impl TreeLine<'_> {
    /// Makes the whole row a button. It does not take the keyboard, so Delete goes to the record.
    pub(super) fn button(&self, name: &str) -> Response {
        let response = self
            .ui
            .interact(self.rect, self.ui.next_auto_id().with(name), Sense::CLICK);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, self.is_current, name));
        if self.is_current || response.hovered() {
            self.ui.painter().rect_filled(
                self.rect,
                4,
                if self.is_current {
                    colors(self.ui).selected
                } else {
                    colors(self.ui).raised
                },
            );
        }
        response
    }

    /// Gives the row the colour of its collection.
    pub(super) fn tint(&self, color: Color32) {
        let band = self.rect.shrink2(vec2(0.0, 1.0));
        self.ui
            .painter()
            .rect_filled(band, 5, color.gamma_multiply(0.16));
        self.ui
            .painter()
            .rect_filled(band.with_max_x(band.left() + 3.0), 2, color);
    }

    pub(super) fn icon(&self, left: f32, icon: Icon) {
        self.words(
            left,
            &icon.unicode().to_string(),
            14.0,
            colors(self.ui).faint,
        );
    }

    pub(super) fn words(&self, left: f32, words: &str, size: f32, color: Color32) {
        let room = self.rect.with_min_x(self.rect.left() + left);
        paint_truncated(self.ui, room, words, size, color);
    }

    pub(super) fn name(&mut self, left: f32, name: &str, color: Color32) {
        if let Some((count, severity)) = self.count {
            let (icon, color) = severity_style(self.ui, severity);
            self.trailing_text(&format!("{} {count}", icon.unicode()), color);
        }
        self.words(left, name, 14.0, color);
    }

    pub(super) fn trailing_text(&mut self, words: &str, color: Color32) {
        let drawn = self.ui.painter().text(
            self.rect.right_center() - vec2(6.0, 0.0),
            Align2::RIGHT_CENTER,
            words,
            FontId::proportional(12.0),
            color,
        );
        self.rect.max.x = drawn.left() - 2.0;
    }

    pub(super) fn leading_button(&self, icon: Icon, name: &str) -> bool {
        let response = self.ui.interact(
            self.rect.with_max_x(self.rect.left() + 22.0),
            self.ui.next_auto_id().with(name),
            Sense::CLICK,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        self.icon(4.0, icon);
        response.clicked()
    }

    pub(super) fn trailing_button(&mut self, icon: Icon, name: &str) -> bool {
        let (rest, place) = self.rect.split_left_right_at_x(self.rect.right() - 27.0);
        self.rect = rest;
        icon_button(
            &mut self
                .ui
                .new_child(UiBuilder::new().id_salt(name).max_rect(place)),
            icon,
            name,
        )
        .clicked()
    }
}
