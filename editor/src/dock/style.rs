//! The look of the tabs and of the lines between the panels.

use egui::Ui;
use playbench_ui::theme::colors;

pub(super) fn style(ui: &Ui) -> egui_dock::Style {
    let (mut style, colors) = (egui_dock::Style::from_egui(ui.style()), colors(ui));
    // In the light theme the deep colour is the white of tables and canvases, which the bar must set apart.
    let bar = if ui.visuals().dark_mode {
        colors.deep
    } else {
        colors.raised
    };
    (
        style.tab_bar.bg_fill,
        style.tab_bar.hline_color,
        style.tab_bar.height,
    ) = (bar, colors.line, 28.0);
    (
        style.tab_bar.corner_radius,
        style.main_surface_border_rounding,
    ) = (0.into(), 0.into());
    (
        style.separator.color_idle,
        style.separator.color_hovered,
        style.separator.color_dragged,
    ) = (colors.line, colors.accent, colors.accent);
    (
        style.tab.tab_body.stroke,
        style.tab.tab_body.inner_margin,
        style.tab.tab_body.corner_radius,
    ) = (egui::Stroke::NONE, 0.into(), 0.into());
    style.separator.extra = 60.0;
    for tab in [
        &mut style.tab.active,
        &mut style.tab.focused,
        &mut style.tab.hovered,
    ] {
        (tab.bg_fill, tab.outline_color, tab.text_color) = (colors.panel, colors.line, colors.text);
    }
    let inactive = &mut style.tab.inactive;
    (
        inactive.bg_fill,
        inactive.outline_color,
        inactive.text_color,
    ) = (bar, bar, colors.faint);
    style
}
