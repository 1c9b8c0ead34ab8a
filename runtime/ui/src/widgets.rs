//! Small widgets that the playtest bar and the editor share.

use egui::{Button, Color32, Response, RichText, Ui, vec2};
use lucide_icons::Icon;
use playbench_core::Severity;

use super::theme::colors;

/// An icon with text after it.
pub fn with_icon(icon: Icon, text: &str) -> String {
    format!("{}  {text}", icon.unicode())
}

/// A button that shows an icon and text, and has that text as its accessible name.
pub fn labelled_button(ui: &mut Ui, icon: Icon, text: &str) -> Response {
    ui.button(with_icon(icon, text)).accessible_name(text)
}

/// A button that shows only an icon. Its name is shown on hover.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    icon_toggle(ui, icon, name, false)
}

/// Like [`icon_button`], and lit while `is_on`.
pub fn icon_toggle(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let button = Button::selectable(is_on, RichText::new(icon.unicode()).size(15.0))
        .min_size(vec2(26.0, 24.0));
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 5.0);
    let response = ui.add(button);
    ui.spacing_mut().button_padding.x = padding;
    response
        .accessible_name(name)
        .on_hover_text(name)
        .on_disabled_hover_text(name)
}

/// Like [`icon_toggle`], for a row that has little room.
pub fn small_icon_toggle(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let color = if is_on {
        colors(ui).accent
    } else {
        colors(ui).faint
    };
    let button = Button::new(RichText::new(icon.unicode()).size(14.0).color(color))
        .frame(false)
        .min_size(vec2(19.0, 22.0));
    ui.add(button).accessible_name(name).on_hover_text(name)
}

/// The icon and the colour of a finding.
pub fn severity_style(ui: &Ui, severity: Severity) -> (Icon, Color32) {
    match severity {
        Severity::Error => (Icon::CircleX, colors(ui).error),
        Severity::Warning => (Icon::TriangleAlert, colors(ui).warning),
        _ => (Icon::Info, colors(ui).faint),
    }
}
