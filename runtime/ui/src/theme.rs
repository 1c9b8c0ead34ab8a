//! The dark and the light look of everything that is not a game's own screen.

use egui::{
    Color32, Context, CornerRadius, FontId, Margin, Stroke, Style, TextStyle, Theme, Ui, vec2,
};

/// The colours of a theme, by what they are for.
pub struct ThemeColors {
    /// Behind the panels, and inside text fields.
    pub deep: Color32,
    /// Panels and windows.
    pub panel: Color32,
    /// Buttons and cards.
    pub raised: Color32,
    /// A button under the pointer.
    pub hovered: Color32,
    /// Separators and outlines.
    pub line: Color32,
    /// Text.
    pub text: Color32,
    /// Text that matters less.
    pub faint: Color32,
    /// Links, and what has the focus.
    pub accent: Color32,
    /// Behind what is selected.
    pub selected: Color32,
    /// Success.
    pub good: Color32,
    /// Warnings.
    pub warning: Color32,
    /// Errors.
    pub error: Color32,
}

const fn rgb(code: u32) -> Color32 {
    let [_, red, green, blue] = code.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: ThemeColors = ThemeColors {
    deep: rgb(0x161923),
    panel: rgb(0x202533),
    raised: rgb(0x2e3547),
    hovered: rgb(0x3d465e),
    line: rgb(0x363e53),
    text: rgb(0xe4e7ee),
    faint: rgb(0x99a1b3),
    accent: rgb(0x74b2ff),
    selected: rgb(0x2d5294),
    good: rgb(0x7dd495),
    warning: rgb(0xf0c05a),
    error: rgb(0xff8080),
};

const LIGHT: ThemeColors = ThemeColors {
    deep: rgb(0xffffff),
    panel: rgb(0xf4f5f8),
    raised: rgb(0xe3e6ec),
    hovered: rgb(0xd3d8e2),
    line: rgb(0xcdd2dc),
    text: rgb(0x14171f),
    faint: rgb(0x566074),
    accent: rgb(0x1560c8),
    selected: rgb(0xc6dcfb),
    good: rgb(0x1c7a3a),
    warning: rgb(0x936200),
    error: rgb(0xc22b2b),
};

/// The colours of the theme that `ui` is drawn in.
pub fn colors(ui: &Ui) -> &'static ThemeColors {
    if ui.visuals().dark_mode {
        &DARK
    } else {
        &LIGHT
    }
}

/// Hues that are easy to tell apart, for the dark theme and for the light one.
const HUES: [[Color32; 2]; 8] = [
    [rgb(0xffc933), rgb(0xa86a00)],
    [rgb(0x5cc8ff), rgb(0x0a6fb0)],
    [rgb(0xc79bff), rgb(0x7a3fd0)],
    [rgb(0xff9a62), rgb(0xc2520e)],
    [rgb(0x4fd8c4), rgb(0x087f70)],
    [rgb(0xff8fbf), rgb(0xc02c72)],
    [rgb(0x9fb0ff), rgb(0x4152c9)],
    [rgb(0x8fdc6a), rgb(0x3a7d12)],
];

/// One of a cycle of hues, each of which can be read as text.
pub fn hue(ui: &Ui, position: usize) -> Color32 {
    hue_in(Theme::from_dark_mode(ui.visuals().dark_mode), position)
}

/// Like [`hue`], where there is no `Ui`.
pub fn hue_in(theme: Theme, position: usize) -> Color32 {
    HUES[position % HUES.len()][usize::from(theme == Theme::Light)]
}

/// Gives a context the fonts and both themes.
pub fn install(context: &Context) {
    super::fonts::install(context);
    context.style_mut_of(Theme::Dark, |style| apply_colors(style, &DARK));
    context.style_mut_of(Theme::Light, |style| apply_colors(style, &LIGHT));
}

fn apply_colors(style: &mut Style, colors: &ThemeColors) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Body, FontId::proportional(14.0)),
        (TextStyle::Button, FontId::proportional(14.0)),
        (TextStyle::Heading, FontId::proportional(20.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]);
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 6.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(24.0, 24.0);
    spacing.icon_width = 18.0;
    spacing.icon_width_inner = 11.0;
    // A list that goes on shows its bar without being hovered.
    spacing.scroll.dormant_handle_opacity = 0.35;
    spacing.window_margin = Margin::same(16);
    spacing.menu_margin = Margin::same(6);

    let visuals = &mut style.visuals;
    visuals.panel_fill = colors.panel;
    visuals.window_fill = colors.panel;
    visuals.extreme_bg_color = colors.deep;
    visuals.faint_bg_color = colors.raised;
    visuals.hyperlink_color = colors.accent;
    visuals.warn_fg_color = colors.warning;
    visuals.error_fg_color = colors.error;
    visuals.selection.bg_fill = colors.selected;
    visuals.selection.stroke = Stroke::new(1.0, colors.text);
    visuals.weak_text_color = Some(colors.faint);
    visuals.window_stroke = Stroke::new(1.0, colors.line);
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    let states = [
        (
            &mut widgets.noninteractive,
            colors.panel,
            Stroke::new(1.0, colors.line),
        ),
        (&mut widgets.inactive, colors.raised, Stroke::NONE),
        (&mut widgets.hovered, colors.hovered, Stroke::NONE),
        (
            &mut widgets.active,
            colors.hovered,
            Stroke::new(1.0, colors.accent),
        ),
        (&mut widgets.open, colors.hovered, Stroke::NONE),
    ];
    for (state, fill, stroke) in states {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = stroke;
        state.fg_stroke.color = colors.text;
        state.corner_radius = CornerRadius::same(5);
        state.expansion = 0.0;
    }
    // This is the box of a checkbox, which has nothing else to be seen by.
    widgets.inactive.bg_fill = colors.hovered;
}
