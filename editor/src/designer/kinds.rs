//! Kinds of value and presences in a designer's words, and the widgets that choose them.

use egui::Ui;
use playbench_authoring::EditError;
use playbench_authoring::design::{FieldKind, Presence, SharedType};
use playbench_authoring::sheets::cell_text;
use playbench_core::Project;
use playbench_core::schema::{Field, Schema, ShapeId};
use serde_json::Value as Json;

use crate::dialogs::{field, row};
use crate::form::capitalised;
use crate::widgets::combo_box;

fn words(kind: &FieldKind) -> String {
    match kind {
        FieldKind::Text => "Plain text".to_owned(),
        FieldKind::Translated => "Text by language".to_owned(),
        FieldKind::Whole => "Whole number".to_owned(),
        FieldKind::Number => "Number".to_owned(),
        FieldKind::YesNo => "Yes or no".to_owned(),
        FieldKind::Reference(collection) => format!("One of {collection}"),
        FieldKind::Link => "Link to an entity".to_owned(),
        FieldKind::Position => "Position in the level".to_owned(),
        FieldKind::Color => "Colour".to_owned(),
        FieldKind::Art => "Picture".to_owned(),
        FieldKind::Sound => "Sound".to_owned(),
        FieldKind::File(_) => "Any file".to_owned(),
        FieldKind::Choice(_) => "Choice".to_owned(),
        FieldKind::Group => "Group of fields".to_owned(),
        FieldKind::Shared(shared) => format!("Shared {}", shared.name),
        FieldKind::List(item) => {
            let mut each = words(item);
            each[..1].make_ascii_lowercase();
            format!("List: {each}")
        }
        FieldKind::Map(keys, value) => {
            format!("{} by {}", words(value), keys.as_deref().unwrap_or("name"))
        }
    }
}

pub(super) fn kind_in_words(schema: &Schema, shape: ShapeId) -> String {
    FieldKind::of(schema, shape).map_or_else(
        || capitalised(schema[schema.required(shape)].form.noun().replace('`', "")),
        |kind| words(&kind),
    )
}

pub(super) fn presence_in_words(schema: &Schema, field: &Field) -> String {
    match Presence::of(schema, field) {
        Presence::Required => "Required".to_owned(),
        Presence::Optional => "Optional".to_owned(),
        Presence::Default(value) => match cell_text(schema, field.shape, &value) {
            text if text.is_empty() => "Starts empty".to_owned(),
            text => format!("Starts {text}"),
        },
    }
}

/// How many values a field holds.
#[derive(Clone, PartialEq)]
enum Cardinality {
    One,
    List,
    /// One under each of some ids of this collection, or else under names of the designer's choosing.
    Map(Option<String>),
}

impl Cardinality {
    fn words(&self) -> String {
        match self {
            Self::One => "Just one".to_owned(),
            Self::List => "A list".to_owned(),
            Self::Map(None) => "One for each name".to_owned(),
            Self::Map(Some(collection)) => format!("One for each id of {collection}"),
        }
    }
}

/// A kind as it is being chosen.
pub(super) struct KindChoice {
    count: Cardinality,
    each: FieldKind,
    options: String,
}

fn drop_down<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut T,
    choices: impl Iterator<Item = T>,
    words: impl Fn(&T) -> String,
) {
    let shown = words(chosen);
    let list = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (name, choice) in choices.map(|choice| (words(&choice), choice)) {
            ui.selectable_value(chosen, choice, name);
        }
    };
    row(ui, label, |ui| {
        combo_box(label, shown)
            .width(240.0)
            .height(440.0)
            .show_ui(ui, list)
            .response
            .accessible_name(label)
    });
}

impl KindChoice {
    pub(super) fn of(kind: Option<FieldKind>) -> Self {
        let (count, each) = match kind.unwrap_or(FieldKind::Text) {
            FieldKind::List(item) => (Cardinality::List, *item),
            FieldKind::Map(keys, value) => (Cardinality::Map(keys), *value),
            one => (Cardinality::One, one),
        };
        match each {
            FieldKind::Choice(names) => Self {
                count,
                each: FieldKind::Choice(Vec::new()),
                options: names.join(", "),
            },
            each => Self {
                count,
                each,
                options: String::new(),
            },
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, project: &Project) -> FieldKind {
        use FieldKind::*;
        let names = || {
            project
                .collections()
                .map(|collection| collection.name.clone())
        };
        let kinds = [
            Text,
            Translated,
            Whole,
            Number,
            YesNo,
            Choice(Vec::new()),
            Color,
            Art,
            Sound,
            Group,
        ]
        .into_iter()
        .chain([Link, Position].into_iter().filter(|_| {
            project
                .collections()
                .any(|own| own.has_layers() && own.game.is_none())
        }))
        .chain(names().map(Reference))
        .chain(SharedType::all(project).into_iter().map(Shared));
        drop_down(ui, "Kind", &mut self.each, kinds, words);
        let each = match &self.each {
            Choice(_) => {
                field(
                    ui,
                    "Options",
                    &mut self.options,
                    "such as Common, Rare, Epic",
                );
                Choice(
                    self.options
                        .split(',')
                        .map(str::trim)
                        .filter(|name| !name.is_empty())
                        .map(str::to_owned)
                        .collect(),
                )
            }
            other => other.clone(),
        };
        let counts = [Cardinality::One, Cardinality::List, Cardinality::Map(None)]
            .into_iter()
            .chain(names().map(|name| Cardinality::Map(Some(name))));
        drop_down(ui, "How many", &mut self.count, counts, Cardinality::words);
        match &self.count {
            Cardinality::One => each,
            Cardinality::List => List(each.into()),
            Cardinality::Map(keys) => Map(keys.clone(), each.into()),
        }
    }
}

/// A presence as it is being chosen.
pub(super) struct PresenceChoice {
    /// A default in it stands for any.
    chosen: Presence,
    default: String,
}

impl PresenceChoice {
    pub(super) fn required() -> Self {
        Self {
            chosen: Presence::Required,
            default: String::new(),
        }
    }

    /// Makes it optional, as a reference must be where it may have nothing to refer to.
    pub(super) fn make_optional(&mut self) {
        self.chosen = Presence::Optional;
    }

    pub(super) fn of(schema: &Schema, field: &Field) -> Self {
        match Presence::of(schema, field) {
            Presence::Default(value) => Self {
                chosen: Presence::Default(Json::Null),
                default: cell_text(schema, field.shape, &value),
            },
            chosen => Self {
                chosen,
                default: String::new(),
            },
        }
    }

    /// `read` turns the text of a default into its value.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        read: impl FnOnce(&str) -> Result<Json, EditError>,
    ) -> Result<Presence, EditError> {
        row(ui, "It is", |ui| {
            for (presence, name) in [
                (Presence::Required, "Required"),
                (Presence::Optional, "Optional"),
                (Presence::Default(Json::Null), "Has a default"),
            ] {
                ui.radio_value(&mut self.chosen, presence, name);
            }
        });
        if !matches!(self.chosen, Presence::Default(_)) {
            return Ok(self.chosen.clone());
        }
        field(
            ui,
            "Default",
            &mut self.default,
            "nothing: zero, no or empty",
        );
        read(&self.default).map(Presence::Default)
    }
}
