//! The graph of a collection whose records refer to each other, with the form of the selected one beside it.

mod links;
mod reach;

use std::sync::Arc;

use egui::{Frame, Margin, Panel, RichText, ScrollArea, Ui};
use links::LinkField;
use playbench_authoring::Transaction;
use playbench_core::project::Collection;
use playbench_core::{Address, counted};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, icon_toggle, labelled_button};
use reach::{GraphWithStarts, Reading, graph_of};

use crate::cache::{BackgroundCache, ProjectVersion};
use crate::context::{Command, EditorContext, Request};
use crate::dialogs::Confirm;
use crate::form::{RecordForm, pick_record};
use crate::graph::{Graph, GraphAction, GraphView};
use crate::new_ids::new_ids;
use crate::widgets::{combo_box, placeholder};

const ANY_FIELD: &str = "the first free field";
const FORM_WIDTH: f32 = 500.0;

/// The state of a collection's graph.
#[derive(Default)]
pub(crate) struct CollectionGraph {
    pub(crate) selected: Option<Address>,
    /// Whether that is yet to be brought into view.
    reveals: bool,
    view: GraphView,
    /// The name of the field that a new link goes in, if the user has chosen one.
    field: Option<String>,
    /// Whether the arrows are the other way round than that field's name suggests.
    is_flipped: bool,
    start: Option<String>,
    graph: BackgroundCache<(ProjectVersion, Reading), Arc<GraphWithStarts>>,
}

impl CollectionGraph {
    pub(crate) fn select(&mut self, record: Address) {
        self.selected = Some(record);
        self.reveals = true;
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, name: &str) {
        let project = context.project();
        let Some(collection) = project
            .collection(name)
            .ok()
            .filter(|own| own.refers_to_itself())
        else {
            return placeholder(
                ui,
                format!("A graph needs a field of the kind \"One of {name}\"."),
            );
        };
        let fields = LinkField::all(collection);
        let field = fields.iter().find(|own| Some(own.name()) == self.field);
        let is_reversed =
            self.is_flipped != (!fields.is_empty() && fields.iter().all(LinkField::leads_back));
        let (reading, own) = (
            Reading {
                is_reversed,
                start: self.start.clone(),
            },
            name.to_owned(),
        );
        self.graph.update(
            ui.ctx(),
            &project,
            ((&project).into(), reading),
            move |project, (_, reading)| graph_of(project, &own, &reading).into(),
        );
        let Some(shown) = self.graph.latest().cloned() else {
            return placeholder(ui, "Laying it out…");
        };
        let (graph, starts) = &*shown;
        Frame::new().inner_margin(Margin::symmetric(8, 5)).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                if labelled_button(ui, Icon::Plus, "New").clicked() {
                    context.prompt_new_record(name);
                }
                self.view.zoom_buttons(ui);
                self.is_flipped ^= icon_toggle(ui, Icon::ArrowLeftRight, "Reverse the arrows", is_reversed).clicked();
                self.choose_field(ui, &fields, field);
                if !is_reversed && !starts.is_empty() {
                    ui.label("Starts at");
                    let shown = if let [only] = &starts[..] { only.clone() } else { counted(starts.len(), "record") };
                    self.start = pick_record(&project, &ui.button(shown).accessible_name("Starts at"), name).or(self.start.take());
                }
                let unreachable = graph.nodes().iter().filter(|node| node.is_unreachable).count();
                if unreachable > 0 {
                    ui.colored_label(colors(ui).warning, format!("{} cannot be reached", counted(unreachable, "record")));
                }
            });
            ui.weak("Drag from a dot to another record to link them, or to an empty place to make the next one.");
        });
        self.form(ui, context);
        let selected = graph
            .nodes()
            .iter()
            .position(|node| node.record == self.selected);
        let reveals = selected.is_some() && std::mem::take(&mut self.reveals);
        let action = self.view.show(ui, context, graph, selected, reveals);
        if let Some(action) = action.filter(|_| self.graph.current().is_some()) {
            let fields = field.map_or(&fields[..], std::slice::from_ref);
            self.act(context, collection, graph, (fields, is_reversed), action);
        }
    }

    fn choose_field(&mut self, ui: &mut Ui, fields: &[LinkField], chosen: Option<&LinkField>) {
        if fields.len() < 2 {
            return;
        }
        ui.label("New links go in");
        let list = combo_box(
            "field",
            chosen.map_or(ANY_FIELD.to_owned(), LinkField::name),
        )
        .show_ui(ui, |ui| {
            ui.selectable_value(&mut self.field, None, ANY_FIELD);
            for field in fields {
                if ui
                    .selectable_label(Some(field) == chosen, field.name())
                    .clicked()
                {
                    self.field = Some(field.name());
                }
            }
        });
        list.response.accessible_name("Field for new links");
    }

    fn form(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        let project = context.project();
        let renamed = |old: &Address| project.record_by_former_id(old.collection(), old.id());
        let Some(record) = self
            .selected
            .as_ref()
            .and_then(|own| project.record(own).or_else(|| renamed(own)))
        else {
            return;
        };
        self.selected = Some(record.address());
        let panel = Panel::right(ui.scope_id().with("form"))
            .resizable(true)
            .default_size(FORM_WIDTH.min(ui.available_width() * 0.5));
        panel
            .frame(Frame::new().inner_margin(10).fill(colors(ui).panel))
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    if icon_button(ui, Icon::X, "Close the form").clicked() {
                        self.selected = None;
                    }
                    for (icon, name, command) in [
                        (Icon::Pencil, "Rename record", Command::Rename),
                        (Icon::Trash2, "Delete record", Command::Delete),
                    ] {
                        if icon_button(ui, icon, name).clicked() {
                            context
                                .requests
                                .push(Request::Run(command, record.address().into()));
                        }
                    }
                    ui.add(egui::Label::new(RichText::new(record.id()).heading()).truncate());
                });
                ScrollArea::both()
                    .id_salt(record.id())
                    .auto_shrink(false)
                    .show(ui, |ui| RecordForm::new(context, &project, record).show(ui));
            });
    }

    fn act(
        &mut self,
        context: &mut EditorContext,
        collection: &Collection,
        graph: &Graph,
        (fields, is_reversed): (&[LinkField], bool),
        action: GraphAction,
    ) {
        let name_of = |node: usize| graph.nodes()[node].name.clone();
        match (action, fields.first()) {
            (GraphAction::Select(node), _) => {
                self.select(Address::new(&collection.name, name_of(node)));
            }
            (GraphAction::Cut(edge), _) => {
                let address = &graph.edges()[edge].address;
                let name = format!("Cut {}", address.short());
                let mut trial = Transaction::new(context.workspace.project(), &name);
                if matches!(links::cut(&mut trial, address), Ok(true)) {
                    let words = "The link is required, so the values beside it go too.";
                    context.open_dialog(Confirm::of(context, name, |edit| {
                        links::cut(edit, address).map(|_| words.to_owned())
                    }));
                } else {
                    context.edit(&name, None, |edit| links::cut(edit, address).map(drop));
                }
            }
            (GraphAction::Link(from, to), Some(first)) => {
                let new = || new_ids(context.workspace.project(), collection, vec![None])?.pop();
                let Some(to_id) = to.map(name_of).or_else(new) else {
                    return context.prompt_new_record(&collection.name);
                };
                let [from, to_address] =
                    [name_of(from), to_id].map(|id| Address::new(&collection.name, id));
                let (holder, target) = if is_reversed {
                    (&to_address, &from)
                } else {
                    (&from, &to_address)
                };
                let name = format!("Link {} to {}", from.id(), to_address.id());
                let value = context
                    .workspace
                    .project()
                    .record(holder)
                    .map(|own| own.json_without_layers());
                let free = fields
                    .iter()
                    .find(|own| value.as_ref().is_none_or(|value| own.is_free(value)));
                let link = |edit: &mut Transaction| {
                    if to.is_none() {
                        edit.create(&to_address)?;
                    }
                    free.unwrap_or(first).link(edit, holder, target.id())
                };
                if free.is_none() {
                    let words = "It takes the place of another link or choice.".to_owned();
                    context.open_dialog(Confirm::of(context, name, |edit| {
                        link(edit).map(|()| words)
                    }));
                } else if context.edit(&name, None, link) && to.is_none() {
                    context.wants_keyboard = Some(to_address.clone());
                    self.select(to_address.clone());
                }
            }
            (GraphAction::Link(..), None) => {
                context.show_error("Links of this type are made in the form".to_owned());
            }
        }
    }
}
