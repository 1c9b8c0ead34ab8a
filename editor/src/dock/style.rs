//! The look of the tabs and of the lines between the panels.

use egui::Ui;
use playbench_ui::theme::colors;

pub(super) fn style(ui: &Ui) -> egui_dock::Style {
    let mut style = egui_dock::Style::from_egui(ui.style());
    let colors = colors(ui);
    // In the light theme the deep colour is the white of tables and canvases, which the bar must set apart.
    let bar = if ui.visuals().dark_mode {
        colors.deep
    } else {
        colors.raised
    };
    style.tab_bar.bg_fill = bar;
    style.tab_bar.hline_color = colors.line;
    style.tab_bar.height = 30.0;
    style.tab_bar.corner_radius = 0.into();
    style.main_surface_border_rounding = 0.into();
    style.separator.color_idle = colors.line;
    style.separator.color_hovered = colors.accent;
    style.separator.color_dragged = colors.accent;
    style.tab.tab_body.stroke = egui::Stroke::NONE;
    style.tab.tab_body.inner_margin = 0.into();
    style.tab.tab_body.corner_radius = 0.into();
    style.separator.extra = 60.0;
    for tab in [
        &mut style.tab.active,
        &mut style.tab.focused,
        &mut style.tab.hovered,
    ] {
        tab.bg_fill = colors.panel;
        tab.outline_color = colors.line;
        tab.text_color = colors.text;
    }
    let inactive = &mut style.tab.inactive;
    inactive.bg_fill = bar;
    inactive.outline_color = bar;
    inactive.text_color = colors.faint;
    style
}
