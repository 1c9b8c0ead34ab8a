//! The small widgets that several views have in common.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, AsIdSalt, Atom, Button, Color32, ComboBox, FontId, IntoAtoms, Pos2, Rect, Response,
    RichText, Sense, TextFormat, Ui, Vec2, WidgetText,
};
use egui_plot::Plot;
use playbench_core::{Finding, Project};
use playbench_lab::turns::{Proof, Solvability};
use playbench_ui::Icon;
use playbench_ui::art::Picture;
use playbench_ui::theme::{colors, hue};
use playbench_ui::widgets::{icon_button, labelled_button, severity_style, with_icon};

/// The side of a record's picture in a list or on a button.
pub(crate) const SMALL_ART: f32 = 18.0;
/// The margin inside a text field.
pub const FIELD_MARGIN: egui::Margin = egui::Margin::symmetric(6, 4);

/// The colour by which a collection is known in every view.
pub(crate) fn collection_color(ui: &Ui, project: &Project, name: &str) -> Color32 {
    hue(
        ui,
        project
            .collections()
            .position(|own| own.name == name)
            .unwrap_or(0),
    )
}

/// What an empty field shows, set so that it is not taken for what has been typed.
pub(crate) fn hint(words: &str) -> RichText {
    RichText::new(words).italics()
}

/// An icon button that Tab passes over, for what a field's own keys or a menu can do too.
pub(crate) fn pointer_button(ui: &mut Ui, icon: Icon, name: &str) -> bool {
    let button = Button::selectable(false, RichText::new(icon.unicode()).size(15.0));
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 5.0);
    let response = ui.add(button.min_size(Vec2::new(26.0, 24.0)).sense(Sense::CLICK));
    ui.spacing_mut().button_padding.x = padding;
    response.accessible_name(name).on_hover_text(name).clicked()
}

/// Fills a view that has nothing else to show.
pub(crate) fn placeholder(ui: &mut Ui, words: impl Into<String>) {
    ui.centered_and_justified(|ui| ui.weak(words.into()));
}

/// Words in which what stands between backticks is set as code.
pub(crate) fn prose(words: &str, size: f32, color: Color32) -> WidgetText {
    let mut job = LayoutJob::default();
    let mut append = |text: &str, font, color| {
        let format = TextFormat {
            valign: egui::Align::Center,
            ..TextFormat::simple(font, color)
        };
        job.append(text, 0.0, format);
    };
    let mut rest = words;
    while let Some((plain, after)) = rest.split_once('`')
        && let Some((code, after)) = after.split_once('`')
    {
        append(plain, FontId::proportional(size), color);
        // The marks stay in the text for screen readers. Round nothing, or round blanks, they must be seen.
        let is_bare = code.is_empty() || code.trim() != code;
        let (mark, text_color) = if is_bare {
            (size, color)
        } else {
            (2.0, Color32::TRANSPARENT)
        };
        append("`", FontId::proportional(mark), text_color);
        append(code, FontId::monospace(size - 1.0), color);
        append("`", FontId::proportional(mark), text_color);
        rest = after;
    }
    append(rest, FontId::proportional(size), color);
    job.into()
}

/// How wide words are on one line of ordinary text.
pub(crate) fn text_width(ui: &Ui, words: &str) -> f32 {
    let font = egui::TextStyle::Body.resolve(ui.style());
    ui.painter()
        .layout_no_wrap(words.to_owned(), font, Color32::PLACEHOLDER)
        .size()
        .x
}

/// Paints one line from the left of `room`, ending in an ellipsis if it does not fit.
pub fn paint_truncated(ui: &Ui, room: Rect, words: &str, size: f32, color: Color32) {
    let mut job = LayoutJob::simple_singleline(words.to_owned(), FontId::proportional(size), color);
    job.wrap = TextWrapping::truncate_at_width(room.width());
    let galley = ui.painter().layout_job(job);
    let corner = Align2::LEFT_CENTER
        .anchor_size(room.left_center(), galley.size())
        .min;
    ui.painter().galley(corner, galley, color);
}

/// A picture of the project, or an emoji, at the size for a list or a button.
pub fn small_art(ui: &Ui, project: &Project, art: &str) -> egui::Image<'static> {
    Picture::of(ui.ctx(), project, art, SMALL_ART).image(SMALL_ART)
}

/// A row of a list, as wide as the list, with `aside` at its right end.
pub(crate) fn list_row<'a>(
    ui: &mut Ui,
    is_chosen: bool,
    height: f32,
    atoms: impl IntoAtoms<'a>,
    aside: impl Into<Atom<'a>>,
) -> Response {
    let mut atoms = atoms.into_atoms();
    atoms.push_right(Atom::grow());
    atoms.push_right(aside);
    let size = Vec2::new(ui.available_width(), height);
    ui.add(
        Button::selectable(is_chosen, atoms)
            .truncate()
            .min_size(size),
    )
}

/// An icon button that is greyed out unless `is_possible`. Returns whether it was clicked.
pub fn icon_button_if(ui: &mut Ui, is_possible: bool, icon: Icon, name: &str) -> bool {
    ui.add_enabled_ui(is_possible, |ui| icon_button(ui, icon, name))
        .inner
        .clicked()
}

/// A button with an icon and a name, which is greyed out unless `is_possible`.
pub fn labelled_button_if(ui: &mut Ui, is_possible: bool, icon: Icon, name: &str) -> Response {
    ui.add_enabled_ui(is_possible, |ui| labelled_button(ui, icon, name))
        .inner
}

/// A drop-down list that shows `chosen`, with the arrow that the lists to search have.
pub(crate) fn combo_box<'a>(name: impl AsIdSalt, chosen: impl Into<WidgetText>) -> ComboBox<'a> {
    ComboBox::from_id_salt(name)
        .selected_text(chosen)
        .icon(|ui, rect, visuals, _| {
            ui.painter().text(
                rect.right_center(),
                Align2::RIGHT_CENTER,
                Icon::ChevronDown.unicode(),
                FontId::proportional(14.0),
                visuals.text_color(),
            );
        })
}

/// A plot from zero up that fits its figures, and that the pointer cannot move.
pub fn fixed_plot<'a>(name: impl AsIdSalt) -> Plot<'a> {
    Plot::new(name)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_grid([false, true])
        .include_y(0.0)
}

/// Paints the knob by which something is dragged. A square one is for resizing.
pub fn paint_knob(ui: &Ui, response: &Response, centre: Pos2, radius: f32, is_square: bool) {
    let is_lit = response.hovered() || response.dragged();
    ui.painter().rect(
        Rect::from_center_size(centre, Vec2::splat(2.0 * radius)),
        if is_square { 1.0 } else { radius },
        if is_lit {
            colors(ui).accent
        } else {
            Color32::WHITE
        },
        (1.5, Color32::from_gray(30)),
        egui::StrokeKind::Middle,
    );
}

/// Says whether a level can be won, or that this is being worked out.
pub(crate) fn verdict_label(ui: &mut Ui, proof: Option<&Proof>) {
    let theme = colors(ui);
    let (icon, color) = match proof.map(|proof| proof.verdict) {
        Some(Solvability::Solved) => (Icon::CircleCheck, theme.good),
        Some(Solvability::Unsolvable) => (Icon::CircleX, theme.error),
        Some(Solvability::Undecided) => (Icon::TriangleAlert, theme.warning),
        None => (Icon::Hourglass, theme.faint),
    };
    let mut words = proof.map_or("searching…".to_owned(), Proof::to_string);
    words[..1].make_ascii_uppercase();
    ui.colored_label(color, with_icon(icon, &words));
}

/// Draws a finding as it is shown beside what it is about.
pub fn finding_note(ui: &mut Ui, finding: &Finding) {
    let (icon, color) = severity_style(ui, finding.severity);
    let words = prose(&with_icon(icon, &finding.message_with_help()), 13.0, color);
    ui.add(egui::Label::new(words).wrap());
}
