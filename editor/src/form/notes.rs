//! Shows findings in a form. Those of a field take no room, so that nothing moves as they come and go.

use egui::{Align, Label, Layout, Rect, RichText, Ui, UiBuilder, pos2};
use playbench_core::{Address, Finding};
use playbench_ui::widgets::severity_style;

use super::RecordForm;
use crate::widgets::{finding_note, prose};

/// What a field that fills its row leaves free for the icon of a finding.
pub(super) const MARK_WIDTH: f32 = 26.0;
/// With less room than this beside the icon, the message is shown only under the pointer.
const MIN_MESSAGE_WIDTH: f32 = 90.0;

impl RecordForm<'_> {
    /// The findings at `address`, and with `is_deep` those in its parts.
    fn findings<'a>(
        &'a self,
        address: &'a Address,
        is_deep: bool,
    ) -> impl Iterator<Item = &'a Finding> {
        let all = self.context.findings_in(address);
        all.filter(move |finding| is_deep || finding.address.as_ref() == Some(address))
    }

    /// A line for each finding.
    pub(super) fn notes(&self, ui: &mut Ui, address: &Address, is_deep: bool) {
        for finding in self.findings(address, is_deep) {
            finding_note(ui, finding);
        }
    }

    /// Underlines the value that is drawn in `rect`, and puts its worst finding beside it.
    pub(super) fn mark(&self, ui: &mut Ui, rect: Rect, address: &Address, is_deep: bool) {
        let Some(worst) = self
            .findings(address, is_deep)
            .min_by_key(|finding| finding.severity)
        else {
            // The next widget gets the same id with a finding and without, and so keeps the keyboard.
            return ui.skip_ahead_auto_ids(1);
        };
        let (icon, color) = severity_style(ui, worst.severity);
        ui.painter()
            .hline(rect.x_range(), rect.bottom() + 1.0, (1.5, color));
        let right = ui.max_rect().right().min(ui.clip_rect().right());
        let left = (rect.right() + 6.0).min(right - MARK_WIDTH + 6.0);
        let room = Rect::from_min_max(
            pos2(left, rect.top()),
            pos2(right, rect.top() + ui.spacing().interact_size.y),
        );
        let mut beside = ui.new_child(
            UiBuilder::new()
                .max_rect(room)
                .layout(Layout::left_to_right(Align::Center)),
        );
        let mut shown = beside
            .label(RichText::new(icon.unicode()).color(color))
            .accessible_name(worst.message_with_help());
        if beside.available_width() > MIN_MESSAGE_WIDTH {
            let words = Label::new(prose(&worst.message_with_help(), 13.0, color));
            shown |= beside
                .add(words.truncate().show_tooltip_when_elided(false))
                .accessible_name("Message");
        }
        shown.on_hover_ui(|ui| self.notes(ui, address, is_deep));
    }
}
