//! A card, a move, a gimmick or a reveal: its parts and their fields, beside its face and a preview.

use egui::{Frame, Panel, Popup, RichText, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use playbench_core::project::Record;
use playbench_core::{Address, RecordType};
use playbench_editor::{EditorContext, PartCommand, RecordForm, pick_record};
use playbench_player::window::TryRequest;
use playbench_schemas::Identified;
use playbench_ui::Icon;
use playbench_ui::widgets::{icon_button, icon_toggle};

use super::outline::{LISTS, PartOutline};
use super::preview::ScenePreview;
use super::{language_picker, timeline};
use crate::rules::space::{seconds_of, ticks_of};
use crate::rules::text::Numbers;
use crate::rules::{Content, Input, Slot, Subject};
use crate::schema::{Arena, Gimmick, Move, Reveal, Skill};
use crate::screens::card_view::{CardView, SIZE};

#[derive(Default)]
pub(super) struct Designer {
    /// The part whose fields are shown. With none, it is the record's own.
    chosen: Option<Address>,
    preview: ScenePreview,
    /// The arena that a gimmick is previewed on, if not the one for practice.
    arena: Option<String>,
    /// When the face began its reveal.
    revealed_at: Option<f64>,
}

/// What there is to see of a record.
#[derive(Default)]
struct RecordPreview<'a> {
    card_view: Option<CardView<'a>>,
    subject: Option<Subject>,
    numbers: Numbers,
}

impl Designer {
    fn showing<'a>(
        &self,
        content: &'a Content,
        address: &Address,
        language: &str,
    ) -> Option<RecordPreview<'a>> {
        let id = address.id();
        Some(match address.collection() {
            Skill::COLLECTION => {
                let card = content.card(id).ok()?;
                RecordPreview {
                    card_view: Some(CardView::of_card(content, card, language)),
                    subject: Some(Subject::Card(id.to_owned())),
                    numbers: content.card_numbers(&card.id).clone(),
                }
            }
            Gimmick::COLLECTION => {
                let gimmick = content.gimmick(id).ok()?;
                let arena = self
                    .arena
                    .as_deref()
                    .filter(|arena| content.arena(arena).is_ok())
                    .unwrap_or(content.settings.practice_arena.id());
                RecordPreview {
                    card_view: Some(CardView::of_gimmick(content, gimmick, language)),
                    subject: Some(Subject::Gimmick {
                        id: id.to_owned(),
                        arena: arena.to_owned(),
                    }),
                    numbers: content.gimmick_numbers(&gimmick.id).clone(),
                }
            }
            Move::COLLECTION => RecordPreview {
                subject: Slot::BASIC
                    .into_iter()
                    .find(|slot| content.basic(*slot).id == id)
                    .map(Subject::Move),
                ..RecordPreview::default()
            },
            _ => {
                let card = content
                    .cards
                    .iter()
                    .find(|card| card.reveal.id() == id)
                    .or(content.cards.first())?;
                RecordPreview {
                    card_view: Some(
                        CardView::of_card(content, card, language)
                            .with_reveal(Reveal::find(&content.reveals, id)?),
                    ),
                    ..RecordPreview::default()
                }
            }
        })
    }

    /// `loaded` is the last content that loaded, and its version.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        loaded: (&Content, u64),
        record: Record<'_>,
        language: &mut Option<String>,
    ) {
        let project = context.project();
        let address = record.address();
        let content = loaded.0;
        let shown_in = language
            .clone()
            .unwrap_or_else(|| project.languages()[0].to_owned());
        let showing = self
            .showing(content, &address, &shown_in)
            .unwrap_or_default();
        let margin = Frame::new().inner_margin(8);
        if let Some((subject @ Subject::Gimmick { id, .. }, card_view)) =
            showing.subject.as_ref().zip(showing.card_view.as_ref())
            && let Ok(gimmick) = content.gimmick(id)
        {
            let now = self
                .preview
                .demo
                .as_ref()
                .map_or(0.0, |demo| seconds_of(demo.duel.fight.clock));
            if let Some(second) = Panel::bottom("timeline")
                .frame(margin)
                .show(ui, |ui| timeline::show(ui, gimmick, card_view.color(), now))
                .inner
            {
                self.preview
                    .seek(content, subject.clone(), ticks_of(second));
            }
        }
        let width = (if showing.subject.is_some() {
            0.42
        } else {
            0.25
        } * ui.available_width())
        .clamp(170.0, 560.0);
        Panel::right("showing")
            .frame(margin)
            .resizable(false)
            .exact_size(width)
            .show(ui, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    self.show_preview(ui, context, loaded, &address, &showing, language);
                })
            });
        if let Some(chosen) = &self.chosen
            && record.locate(chosen.steps()).is_err()
        {
            self.chosen = None;
        }
        if address.collection() != Reveal::COLLECTION {
            let tree = ScrollArea::vertical()
                .id_salt("tree")
                .max_height(0.5 * ui.available_height())
                .auto_shrink([false, true]);
            margin.show(ui, |ui| {
                tree.show(ui, |ui| {
                    PartOutline {
                        context,
                        record,
                        chosen: &mut self.chosen,
                    }
                    .show(ui);
                })
            });
            ui.add(egui::Separator::default().spacing(0.0));
        }
        let parts = |ui: &mut Ui| {
            let form = RecordForm::new(context, &project, record).without(LISTS);
            match &self.chosen {
                Some(chosen) => form.show_part(ui, chosen),
                None => form.show(ui),
            }
        };
        ScrollArea::both()
            .auto_shrink(false)
            .show(ui, |ui| margin.show(ui, parts));
    }

    /// Returns false if no part is chosen.
    pub(super) fn run_on_part(
        &mut self,
        command: PartCommand,
        context: &mut EditorContext,
        record: Record<'_>,
    ) -> bool {
        PartOutline {
            context,
            record,
            chosen: &mut self.chosen,
        }
        .run_on_part(command)
    }

    fn show_preview(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        loaded: (&Content, u64),
        address: &Address,
        showing: &RecordPreview<'_>,
        language: &mut Option<String>,
    ) {
        let project = context.project();
        let width = ui.available_width();
        if let Some(subject) = &showing.subject {
            self.preview.show(
                ui,
                &project,
                loaded,
                subject.clone(),
                vec2(width, width * 9.0 / 16.0),
            );
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if showing.subject.is_some() {
                self.preview.is_paused ^=
                    icon_toggle(ui, Icon::Pause, "Pause the preview", self.preview.is_paused)
                        .clicked();
            }
            if let Some(Subject::Gimmick { id, arena }) = &showing.subject {
                let button = icon_button(ui, Icon::Mountain, "Preview on another arena");
                if let Some(picked) = pick_record(&project, &button, Arena::COLLECTION) {
                    self.arena = Some(picked);
                }
                if icon_button(ui, Icon::Play, &format!("Play on {arena}")).clicked() {
                    let commands = vec![Input::Arena(arena.clone()).to_string()];
                    context.play(TryRequest {
                        address: Gimmick::address(id),
                        is_fresh: true,
                        commands,
                    });
                }
            }
            if showing.numbers.iter().next().is_some() {
                Popup::menu(&icon_button(ui, Icon::Braces, "Placeholders"))
                    .show(|ui| placeholders(ui, context, &showing.numbers));
            }
            if showing.card_view.is_some() {
                language_picker(ui, &project, language);
            }
        });
        if let Some(card_view) = &showing.card_view {
            ui.vertical_centered(|ui| {
                self.show_face(
                    ui,
                    context,
                    card_view,
                    address.collection() != Gimmick::COLLECTION,
                );
            });
        }
    }

    fn show_face(
        &mut self,
        ui: &mut Ui,
        context: &EditorContext,
        card_view: &CardView<'_>,
        has_reveal: bool,
    ) {
        let scale = (ui.available_width() / SIZE.x)
            .min((ui.clip_rect().bottom() - ui.cursor().top() - 6.0) / SIZE.y)
            .clamp(0.8, 1.4);
        let (rect, response) = ui.allocate_exact_size(SIZE * scale, Sense::click());
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Button,
                true,
                format!("{}: {}", card_view.name, card_view.text),
            )
        });
        let now = ui.input(|input| input.time);
        if has_reveal && response.on_hover_text("Click to play its reveal").clicked() {
            self.revealed_at = Some(now);
        }
        if card_view.paint(
            ui,
            &context.project(),
            rect,
            self.revealed_at
                .map_or(f32::INFINITY, |then| (now - then) as f32),
        ) {
            ui.request_repaint();
        }
    }
}

fn placeholders(ui: &mut Ui, context: &mut EditorContext, numbers: &Numbers) {
    ui.weak("Click one to copy it for the text");
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for (name, number) in numbers.iter() {
            let placeholder = format!("{{{name}}}");
            if ui
                .add(
                    egui::Button::new(RichText::new(&placeholder).monospace())
                        .right_text(number.to_string()),
                )
                .clicked()
            {
                context.show_status(format!("Copied {placeholder}"));
                ui.copy_text(placeholder);
            }
        }
    });
}
