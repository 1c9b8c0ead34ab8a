//! The faces of all cards and gimmicks, by animal.

use egui::{
    Align2, CursorIcon, FontId, Frame, RichText, Role, ScrollArea, Sense, StrokeKind, TextEdit, Ui,
    WidgetInfo, vec2,
};
use playbench_core::{Address, RecordType, counted};
use playbench_editor::EditorContext;
use playbench_editor::widgets::FIELD_MARGIN;
use playbench_ui::Icon;
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{labelled_button, severity_style};

use super::language_picker;
use crate::rules::Content;
use crate::schema::{Gimmick, Skill};
use crate::screens::card_view::{CardView, SIZE};

const GAP: f32 = 8.0;
/// Faces are between these widths, and six fit in a row if they can.
const WIDTHS: [f32; 2] = [124.0, 180.0];

#[derive(Default)]
pub(super) struct Gallery {
    query: String,
    /// The card under the pointer, and the time since when. It plays its reveal.
    hovered: Option<(Address, f64)>,
}

impl Gallery {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        content: &Content,
        language: &mut Option<String>,
    ) {
        let bar = |ui: &mut Ui| {
            for (name, collection) in [
                ("New card", Skill::COLLECTION),
                ("New gimmick", Gimmick::COLLECTION),
            ] {
                if labelled_button(ui, Icon::Plus, name).clicked() {
                    context.prompt_new_record(collection);
                }
            }
            ui.add(
                TextEdit::singleline(&mut self.query)
                    .hint_text("Search")
                    .desired_width(120.0)
                    .margin(FIELD_MARGIN),
            )
            .accessible_name("Search the cards");
            let actives = content
                .cards
                .iter()
                .filter(|card| !card.effects.is_empty())
                .count();
            let language = language_picker(ui, &context.project(), language);
            ui.weak(format!(
                "{}, {actives} active",
                counted(content.cards.len(), "card")
            ));
            language
        };
        let language = Frame::new()
            .inner_margin(8)
            .show(ui, |ui| ui.horizontal_wrapped(bar).inner)
            .inner;
        let project = context.project();
        let query = self.query.to_lowercase();
        let was_hovered = self.hovered.take();
        let rows = |ui: &mut Ui| {
            let columns = ((ui.available_width() + GAP) / (WIDTHS[0] + GAP))
                .floor()
                .clamp(1.0, 6.0);
            let width =
                ((ui.available_width() + GAP) / columns - GAP - 0.5).clamp(WIDTHS[0], WIDTHS[1]);
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            for animal in &content.animals {
                let cards = content
                    .cards
                    .iter()
                    .filter(|card| card.animal.id() == animal.id)
                    .map(|card| {
                        (
                            Skill::address(&card.id),
                            CardView::of_card(content, card, &language),
                        )
                    });
                let gimmicks = content
                    .gimmicks
                    .iter()
                    .filter(|gimmick| gimmick.animal.id() == animal.id)
                    .map(|gimmick| {
                        (
                            Gimmick::address(&gimmick.id),
                            CardView::of_gimmick(content, gimmick, &language),
                        )
                    });
                let card_views =
                    Vec::from_iter(cards.chain(gimmicks).filter(|(address, card_view)| {
                        [address.id(), card_view.name, &card_view.text, &animal.id]
                            .iter()
                            .any(|words| words.to_lowercase().contains(&query))
                    }));
                if card_views.is_empty() {
                    continue;
                }
                ui.horizontal(|ui| {
                    ui.add(
                        Picture::of(ui.ctx(), &project, animal.art.as_str(), 22.0)
                            .image(22.0)
                            .alt_text(&animal.id),
                    );
                    ui.label(
                        RichText::new(animal.name.get(&language).unwrap_or(&animal.id)).heading(),
                    );
                });
                ui.horizontal_wrapped(|ui| {
                    for (address, card_view) in &card_views {
                        self.card(ui, context, address, card_view, width, was_hovered.as_ref());
                    }
                });
            }
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new()
                .inner_margin(egui::Margin::symmetric(10, 4))
                .show(ui, rows)
        });
    }

    fn card(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        address: &Address,
        card_view: &CardView<'_>,
        width: f32,
        was_hovered: Option<&(Address, f64)>,
    ) {
        /// A pointer that only passes over sets nothing moving.
        const DWELL_SECONDS: f32 = 0.8;
        let (rect, response) = ui.allocate_exact_size(SIZE * width / SIZE.x, Sense::click());
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Button,
                true,
                format!("{}: {}", card_view.name, card_view.text),
            )
        });
        if !ui.is_rect_visible(rect) {
            return;
        }
        let now = ui.input(|input| input.time);
        let project = context.project();
        let since = response.hovered().then(|| {
            was_hovered
                .filter(|(other, _)| other == address)
                .map_or(now, |(_, since)| *since)
        });
        let seconds = since.map(|since| (now - since) as f32 - DWELL_SECONDS);
        if card_view.paint(
            ui,
            &project,
            rect,
            seconds
                .filter(|seconds| *seconds >= 0.0)
                .unwrap_or(f32::INFINITY),
        ) || seconds.is_some_and(|seconds| seconds < 0.0)
        {
            ui.request_repaint();
        } else if since.is_some() {
            ui.painter().rect_stroke(
                rect,
                width / 12.0,
                (2.0, colors(ui).accent),
                StrokeKind::Outside,
            );
        }
        self.hovered = self
            .hovered
            .take()
            .or(since.map(|since| (address.clone(), since)));
        let corner = rect.right_top() + vec2(-19.0, 19.0);
        let finding = context.findings_in(address).next();
        let mark = finding
            .map(|finding| severity_style(ui, finding.severity))
            .or(project
                .record(address)
                .is_some_and(|record| record.is_draft())
                .then(|| (Icon::PencilLine, colors(ui).text)));
        if let Some((icon, color)) = mark {
            ui.painter().circle_filled(corner, 11.0, colors(ui).panel);
            ui.painter().text(
                corner,
                Align2::CENTER_CENTER,
                icon.unicode(),
                FontId::proportional(15.0),
                color,
            );
        }
        let help = finding.map_or_else(
            || address.id().to_owned(),
            |finding| finding.message.clone(),
        );
        if response
            .on_hover_cursor(CursorIcon::PointingHand)
            .on_hover_text(help)
            .clicked()
        {
            context.open_record(address.clone());
        }
    }
}
