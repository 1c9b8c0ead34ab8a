//! The parts of a card or a gimmick as a tree, in which they are chosen, added, moved and removed.

use egui::{Button, Id, Popup, RichText, Ui};
use playbench_core::project::Record;
use playbench_core::schema::{Form, ShapeId};
use playbench_core::{Address, Step};
use playbench_editor::{EditorContext, PartCommand, humanize};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{severity_style, small_icon_toggle};
use serde_json::Value as Json;

/// The fields that are lists of parts. The tree shows them, and so the form beside it does not.
pub(super) const LISTS: &[&str] = &[
    "start",
    "effects",
    "then",
    "otherwise",
    "impact",
    "modifiers",
    "rules",
    "update",
    "end",
];
const INDENT: f32 = 14.0;

pub(super) struct PartOutline<'a> {
    pub(super) context: &'a mut EditorContext,
    pub(super) record: Record<'a>,
    /// With none, it is the record itself.
    pub(super) chosen: &'a mut Option<Address>,
}

/// The name and the payload of a variant.
fn variant_of(value: &Json) -> Option<(&str, Option<&Json>)> {
    match value {
        Json::String(name) => Some((name, None)),
        Json::Object(fields) if fields.len() == 1 => fields
            .iter()
            .next()
            .map(|(name, payload)| (name.as_str(), Some(payload))),
        _ => None,
    }
}

impl PartOutline<'_> {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 1.0);
        ui.spacing_mut().button_padding.y = 2.0;
        ui.spacing_mut().interact_size.y = 22.0;
        if ui
            .selectable_label(self.chosen.is_none(), "Name, text and look")
            .clicked()
        {
            *self.chosen = None;
        }
        self.lists(ui, &self.record.address(), &self.record.json(), 0.0);
    }

    /// What the source says of a value, in a few words, without its lists of parts.
    fn summary(&self, address: &Address, value: &Json) -> String {
        let words = match value {
            Json::Object(fields) => {
                let written = fields.iter().filter(|(name, _)| {
                    !LISTS.contains(&name.as_str())
                        && !["art", "color"].contains(&name.as_str())
                        && self.record.source(address.field(*name).steps()).is_some()
                });
                written
                    .map(|(name, value)| {
                        match (
                            name.starts_with(char::is_uppercase),
                            value,
                            self.summary(&address.field(name), value),
                        ) {
                            (true, .., summary) => format!("{} {summary}", humanize(name)),
                            (false, Json::Bool(true), _) => name.replace('_', " "),
                            (false, Json::String(_) | Json::Object(_), summary)
                                if name != "per" =>
                            {
                                summary
                            }
                            (false, _, summary) => format!("{} {summary}", name.replace('_', " ")),
                        }
                    })
                    .collect()
            }
            Json::Array(items) => Vec::from_iter(
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| self.summary(&address.item(index), item)),
            ),
            Json::String(name) => vec![humanize(name)],
            Json::Number(number) => vec![number.as_f64().unwrap_or_default().to_string()],
            other => vec![other.to_string()],
        };
        words.join(", ").trim_end().to_owned()
    }

    /// The lists among `fields`. A part's empty lists are shown only while it is chosen.
    fn lists(&mut self, ui: &mut Ui, owner: &Address, fields: &Json, indent: f32) {
        let is_open = owner.steps().is_empty()
            || self.chosen.as_ref().is_some_and(|chosen| {
                owner.is_within(chosen) && owner.steps().len() <= chosen.steps().len() + 1
            });
        let lists = LISTS
            .iter()
            .filter_map(|name| Some((*name, fields.get(name)?.as_array()?)));
        for (name, items) in lists
            .clone()
            .filter(|(_, items)| is_open || !items.is_empty())
        {
            let is_plain = name == "effects" && !owner.steps().is_empty();
            self.list(
                ui,
                &owner.field(name),
                items,
                (is_open || !is_plain).then_some(name),
                indent,
            );
        }
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        list: &Address,
        items: &[Json],
        heading: Option<&str>,
        indent: f32,
    ) {
        if let Some(name) = heading {
            ui.horizontal(|ui| {
                ui.add_space(indent + 6.0);
                let words = if list.steps().len() == 1 && name == "effects" {
                    "When used".to_owned()
                } else {
                    humanize(name)
                };
                ui.label(RichText::new(words).weak().small());
                self.add_button(ui, list, items.len());
            });
        }
        for (index, item) in items.iter().enumerate() {
            let address = list.item(index);
            let indent = indent + if heading.is_some() { INDENT } else { 0.0 };
            ui.push_id(&address, |ui| {
                ui.horizontal(|ui| self.row(ui, list, (index, items.len()), item, indent))
            });
            match variant_of(item) {
                Some((name, Some(Json::Array(inner)))) => self.list(
                    ui,
                    &address.field(name),
                    inner,
                    Some("choices"),
                    indent + INDENT / 2.0,
                ),
                Some((name, Some(fields))) => {
                    self.lists(ui, &address.field(name), fields, indent + INDENT);
                }
                _ => self.lists(ui, &address, item, indent + INDENT),
            }
        }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        list: &Address,
        (index, count): (usize, usize),
        item: &Json,
        indent: f32,
    ) {
        let address = list.item(index);
        let (name, details) = match variant_of(item) {
            Some((name, payload)) => (
                humanize(name),
                payload
                    .filter(|payload| !payload.is_array())
                    .map(|payload| self.summary(&address.field(name), payload))
                    .unwrap_or_default(),
            ),
            None => ("When".to_owned(), self.summary(&address, item)),
        };
        let is_chosen = self.chosen.as_ref() == Some(&address);
        let color = self
            .context
            .findings_in(&address)
            .next()
            .map_or(colors(ui).text, |finding| {
                severity_style(ui, finding.severity).1
            });
        ui.add_space(indent);
        let room = egui::vec2(
            (ui.available_width() - if is_chosen { 88.0 } else { 0.0 }).max(40.0),
            22.0,
        );
        let mut words = egui::text::LayoutJob::default();
        for (text, color, gap) in [(&name, color, 0.0), (&details, colors(ui).faint, 6.0)] {
            words.append(
                text,
                gap,
                egui::TextFormat::simple(egui::TextStyle::Body.resolve(ui.style()), color),
            );
        }
        let button = Button::selectable(is_chosen, words).truncate();
        let response = ui
            .allocate_ui(room, |ui| ui.add(button))
            .inner
            .accessible_name(format!("{name} {details}").trim_end());

        if response.clicked() {
            *self.chosen = Some(address.clone());
        }
        for (icon, verb, to) in [
            (Icon::ArrowUp, "Move up", index.checked_sub(1)),
            (
                Icon::ArrowDown,
                "Move down",
                Some(index + 1).filter(|to| *to < count),
            ),
        ] {
            if let Some(to) = to.filter(|_| is_chosen)
                && small_icon_toggle(ui, icon, verb, false).clicked()
                && self.context.edit(&format!("Move {name}"), None, |edit| {
                    edit.move_item(list, index, to)
                })
            {
                *self.chosen = Some(list.item(to));
            }
        }
        if is_chosen {
            let more = small_icon_toggle(ui, Icon::Ellipsis, "Duplicate or wrap this part", false);
            Popup::menu(&more).show(|ui| self.more(ui, list, (index, count)));
        }
        if is_chosen && small_icon_toggle(ui, Icon::X, "Remove this part", false).clicked() {
            self.run_on_part(PartCommand::Remove);
        }
    }

    /// Returns false if no part is chosen.
    pub(super) fn run_on_part(&mut self, command: PartCommand) -> bool {
        let Some(part) = self.chosen.clone() else {
            return false;
        };
        let Some((&Step::Index(index), steps)) = part.steps().split_last() else {
            return false;
        };
        let list = steps
            .iter()
            .fold(part.record(), |address, step| match step {
                Step::Name(name) => address.field(name),
                Step::Index(index) => address.item(*index),
            });
        match command {
            PartCommand::Remove => {
                self.context
                    .edit("Remove a part", None, |edit| edit.remove(&part));
                *self.chosen = None;
            }
            PartCommand::Duplicate => {
                if self.context.edit("Duplicate a part", None, |edit| {
                    edit.insert_copy(&list, index + 1, &part)
                }) {
                    *self.chosen = Some(list.item(index + 1));
                }
            }
        }
        true
    }

    /// The shape of a list's items, and whether it has room for one more than `count`.
    fn items_of(&self, list: &Address, count: usize) -> Option<(ShapeId, bool)> {
        match &self.record.collection().schema[self.record.locate(list.steps()).ok()?.shape?].form {
            Form::List { item, length, .. } => Some((*item, count < *length.end())),
            _ => None,
        }
    }

    fn more(&mut self, ui: &mut Ui, list: &Address, (index, count): (usize, usize)) {
        let schema = &self.record.collection().schema;
        let project = self.context.project();
        let address = list.item(index);
        let Some((shape, has_room)) = self.items_of(list, count) else {
            return;
        };
        if ui.add_enabled(has_room, Button::new("Duplicate")).clicked() {
            self.run_on_part(PartCommand::Duplicate);
        }
        let Form::Enum(variants) = &schema[shape].form else {
            return;
        };
        // A modifier holds effects, but is none itself.
        for variant in variants
            .iter()
            .filter(|_| list.steps().last() != Some(&Step::Name("modifiers".to_owned())))
        {
            let wrapper = project.initial_variant(schema, variant);
            let words = format!("Wrap in {}", humanize(&variant.name));
            if let Some(inner) = LISTS
                .iter()
                .find(|name| wrapper[&variant.name].get(name).is_some())
                && ui.button(&words).clicked()
            {
                self.context.edit(&words, None, |edit| {
                    edit.set(&address, &wrapper)?;
                    edit.insert_copy(&address.field(&variant.name).field(*inner), 0, &address)
                });
            }
        }
    }

    fn add_button(&mut self, ui: &mut Ui, list: &Address, count: usize) {
        let schema = &self.record.collection().schema;
        let project = self.context.project();
        let Some((item, true)) = self.items_of(list, count) else {
            return;
        };
        let button = small_icon_toggle(ui, Icon::Plus, &format!("Add to {}", list.short()), true);
        let added = match &schema[item].form {
            Form::Enum(variants) => {
                let menu = |ui: &mut Ui| {
                    let mut added = None;
                    for variant in variants {
                        let entry = ui
                            .button(humanize(&variant.name))
                            .on_hover_text(variant.help.as_deref().unwrap_or_default());
                        if entry.clicked() {
                            added = Some(project.initial_variant(schema, variant));
                        }
                    }
                    added
                };
                Popup::menu(&button)
                    .id(Id::unique(("add part", list)))
                    .show(|ui| {
                        egui::ScrollArea::vertical()
                            .min_scrolled_height(0.7 * ui.content_rect().height())
                            .show(ui, menu)
                            .inner
                    })
                    .and_then(|shown| shown.inner)
            }
            _ => button
                .clicked()
                .then(|| project.initial_value(schema, item)),
        };
        if let Some(part) = added
            && self
                .context
                .edit("Add a part", None, |edit| edit.insert(list, count, &part))
        {
            *self.chosen = Some(list.item(count));
        }
    }
}
