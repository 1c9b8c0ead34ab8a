//! The dialog in which a change to a type is filled in, with what it does to the records shown under it.

use egui::Ui;
use playbench_authoring::EditError;
use playbench_authoring::design::{
    FieldKind, SchemaChange, default_from_text, default_of_kind, plan_migration, schema_bundle,
};
use playbench_core::project::Collection;
use playbench_core::schema::{Field, Form, Schema, ShapeId};
use playbench_core::{Project, counted};
use playbench_ui::theme::colors;
use serde_json::Value as Json;

use super::kinds::{KindChoice, PresenceChoice};
use crate::cache::{BackgroundCache, ChangeTracker, ProjectVersion};
use crate::context::{Dialog, EditorContext, Request};
use crate::dialogs::{ChangePreview, WIDE, choice, field, row, validation_note};
use crate::tab::Tab;
use crate::widgets::combo_box;

/// Why the fields of a dialog make no change.
#[derive(Debug, thiserror::Error)]
enum FormError {
    #[error(transparent)]
    Default(EditError),
    #[error("`{0}` is not a number")]
    NotANumber(String),
}

/// The change that a dialog's fields make, or nothing while they are untouched.
type FormResult = Option<Result<SchemaChange, FormError>>;

/// Draws the fields of a change.
type Fields = Box<dyn FnMut(&mut Ui, &Project, &Schema) -> FormResult>;

/// A change to a type, as a dialog that is yet to be filled in.
pub(super) struct Plan {
    /// It starts with the verb for its button, and names the step in the history.
    title: String,
    fields: Fields,
}

impl Plan {
    fn new(
        title: String,
        fields: impl FnMut(&mut Ui, &Project, &Schema) -> FormResult + 'static,
    ) -> Self {
        Self {
            title,
            fields: Box::new(fields),
        }
    }

    pub(super) fn dialog(self, collection: &str) -> impl Dialog + use<> {
        PlanDialog {
            plan: self,
            collection: collection.to_owned(),
            outcome: BackgroundCache::default(),
        }
    }

    pub(super) fn add_field(owner: &str) -> Self {
        let owner = owner.to_owned();
        let mut name = String::new();
        let mut kind = KindChoice::of(None);
        let mut presence = PresenceChoice::required();
        let mut chosen = ChangeTracker::<FieldKind>::default();
        Self::new("Add a field".to_owned(), move |ui, project, schema| {
            field(ui, "Name", &mut name, "a name such as max_health");
            let kind = kind.show(ui, project);
            // The last line of a dialogue leads nowhere, and the first record has no other to refer to.
            let is_own = |name: &String| {
                project
                    .collection(name)
                    .is_ok_and(|own| std::ptr::eq(&own.schema, schema))
            };
            if chosen.has_changed(kind.clone())
                && matches!(&kind, FieldKind::Reference(name) if is_own(name))
            {
                presence.make_optional();
            }
            let presence = presence.show(ui, |text| default_of_kind(project, &kind, text));
            let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty())?;
            Some(
                presence
                    .map_err(FormError::Default)
                    .map(|presence| SchemaChange::AddField {
                        owner: owner.clone(),
                        name,
                        kind,
                        presence,
                    }),
            )
        })
    }

    fn rename(old: &str, change: impl Fn(String) -> SchemaChange + 'static) -> Self {
        let (old, mut name) = (old.to_owned(), old.to_owned());
        Self::new(format!("Rename {old}"), move |ui, _, _| {
            field(ui, "New name", &mut name, "");
            (name.trim() != old).then(|| Ok(change(name.trim().to_owned())))
        })
    }

    pub(super) fn rename_field(pointer: &str, old: &str) -> Self {
        let field = pointer.to_owned();
        Self::rename(old, move |name| SchemaChange::RenameField {
            field: field.clone(),
            name,
        })
    }

    pub(super) fn remove_field(pointer: &str, name: &str) -> Self {
        let change = SchemaChange::RemoveField {
            field: pointer.to_owned(),
        };
        Self::new(format!("Remove {name}"), move |_, _, _| {
            Some(Ok(change.clone()))
        })
    }

    pub(super) fn retype(schema: &Schema, shape: ShapeId, name: &str) -> Self {
        let old = FieldKind::of(schema, shape);
        let shape = schema[shape].pointer.clone().unwrap_or_default();
        let mut kind = KindChoice::of(old.clone());
        Self::new(
            format!("Change the kind of {name}"),
            move |ui, project, _| {
                let kind =
                    Some(kind.show(ui, project)).filter(|kind| Some(kind) != old.as_ref())?;
                Some(Ok(SchemaChange::Retype {
                    shape: shape.clone(),
                    kind,
                }))
            },
        )
    }

    pub(super) fn presence(schema: &Schema, own: &Field) -> Self {
        let pointer = schema[own.shape].pointer.clone().unwrap_or_default();
        let mut presence = PresenceChoice::of(schema, own);
        Self::new(
            format!("Change whether {} is needed", own.name),
            move |ui, project, schema| {
                let shape = schema.shape_at(&pointer)?;
                let presence =
                    presence.show(ui, |text| default_from_text(project, schema, shape, text));
                Some(presence.map_err(FormError::Default).map(|presence| {
                    SchemaChange::SetPresence {
                        field: pointer.clone(),
                        presence,
                    }
                }))
            },
        )
    }

    pub(super) fn details(project: &Project, collection: &Collection, own: &Field) -> Self {
        let schema = &collection.schema;
        let shape = schema[own.shape].pointer.clone().unwrap_or_default();
        let limits: &[_] = match schema[schema.required(own.shape)].form {
            Form::Integer(_) | Form::Float(_) => &[("minimum", "Least"), ("maximum", "Most")],
            Form::List { .. } => &[("minItems", "Fewest items"), ("maxItems", "Most items")],
            Form::String { .. } => &[("minLength", "Shortest"), ("maxLength", "Longest")],
            _ => &[],
        };
        let bundle = collection
            .schema_file
            .as_ref()
            .and_then(|file| schema_bundle(project, file).ok());
        let json = bundle.map(|bundle| bundle.json).unwrap_or_default();
        let written = |keyword: &str| {
            json.pointer(&shape)
                .and_then(|keywords| keywords.get(keyword))
        };
        let mut help = written("description")
            .and_then(Json::as_str)
            .unwrap_or_default()
            .to_owned();
        let mut limits: Vec<_> = limits
            .iter()
            .map(|&(keyword, label)| {
                (
                    keyword,
                    label,
                    written(keyword).map(Json::to_string).unwrap_or_default(),
                )
            })
            .collect();
        Self::new(
            format!("Change the help and limits of {}", own.name),
            move |ui, _, _| {
                field(ui, "Help", &mut help, "what forms show on hover");
                let limit = |(keyword, label, text): &mut (&'static str, &str, String)| {
                    field(ui, label, text, "no limit");
                    let number = Some(text.trim())
                        .filter(|text| !text.is_empty())
                        .map(|text| {
                            text.parse()
                                .map(Json::Number)
                                .map_err(|_| FormError::NotANumber(text.to_owned()))
                        });
                    number.transpose().map(|number| (*keyword, number))
                };
                let help = (
                    "description",
                    Some(help.trim())
                        .filter(|help| !help.is_empty())
                        .map(Json::from),
                );
                let keywords: Vec<_> = std::iter::once(Ok(help))
                    .chain(limits.iter_mut().map(limit))
                    .collect();
                Some(
                    keywords
                        .into_iter()
                        .collect::<Result<_, _>>()
                        .map(|keywords| SchemaChange::SetKeywords {
                            shape: shape.clone(),
                            keywords,
                        }),
                )
            },
        )
    }

    pub(super) fn add_variant(owner: &str) -> Self {
        let owner = owner.to_owned();
        let mut name = String::new();
        let mut has_payload = false;
        let mut kind = KindChoice::of(Some(FieldKind::Whole));
        Self::new("Add an option".to_owned(), move |ui, project, _| {
            field(ui, "Name", &mut name, "a name such as Legendary");
            row(ui, "", |ui| {
                ui.checkbox(&mut has_payload, "It carries a value")
            });
            let payload = has_payload.then(|| kind.show(ui, project));
            let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty())?;
            Some(Ok(SchemaChange::AddVariant {
                owner: owner.clone(),
                name,
                payload,
            }))
        })
    }

    pub(super) fn rename_variant(owner: &str, old: &str) -> Self {
        let owner = owner.to_owned();
        let variant = old.to_owned();
        Self::rename(old, move |name| SchemaChange::RenameVariant {
            owner: owner.clone(),
            variant: variant.clone(),
            name,
        })
    }

    pub(super) fn remove_variant(owner: &str, name: &str) -> Self {
        const DROPPED: &str = "Nothing; if needed, the default or first option";
        let owner = owner.to_owned();
        let variant = name.to_owned();
        let mut replacement = None::<String>;
        Self::new(format!("Remove {name}"), move |ui, _, schema| {
            let shown = replacement.as_deref().unwrap_or(DROPPED).to_owned();
            let others = schema
                .variants_defined_at(&owner)
                .iter()
                .filter(|other| other.name != variant)
                .map(|other| Some(other.name.clone()));
            let list = |ui: &mut Ui| {
                for own in [None].into_iter().chain(others) {
                    ui.selectable_value(
                        &mut replacement,
                        own.clone(),
                        own.as_deref().unwrap_or(DROPPED),
                    );
                }
            };
            row(ui, "In its place", |ui| {
                combo_box("replacement", shown)
                    .show_ui(ui, list)
                    .response
                    .accessible_name("In its place")
            });
            Some(Ok(SchemaChange::RemoveVariant {
                owner: owner.clone(),
                variant: variant.clone(),
                replacement: replacement.clone(),
            }))
        })
    }
}

/// A change, with how many records it rewrites and how many values it loses.
type PlanPreview = Result<(ChangePreview, usize, usize), EditError>;

struct PlanDialog {
    plan: Plan,
    collection: String,
    outcome: BackgroundCache<(SchemaChange, ProjectVersion), PlanPreview>,
}

impl Dialog for PlanDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let project = context.project();
        let Ok(collection) = project.collection(&self.collection) else {
            return Some(());
        };
        ui.heading(&self.plan.title);
        // A group gets its own fields next.
        let (mut ready, mut adds_group) = (None, false);
        match (self.plan.fields)(ui, &project, &collection.schema) {
            None => {}
            Some(Err(error)) => validation_note(ui, Err(&error.to_string())),
            Some(Ok(change)) => {
                adds_group = matches!(&change, SchemaChange::AddField { kind, .. }
                    if *kind == FieldKind::Group || *kind == FieldKind::List(FieldKind::Group.into()));
                let collection = self.collection.clone();
                let name = format!("{} in {}", self.plan.title, self.collection);
                self.outcome.update(
                    ui.ctx(),
                    &project,
                    (change, ProjectVersion::from(&project)),
                    move |project, (change, _)| {
                        let migration = plan_migration(project, &collection, &change, &name)?;
                        // A new name changes no value.
                        let is_rename = matches!(
                            change,
                            SchemaChange::RenameField { .. } | SchemaChange::RenameVariant { .. }
                        );
                        Ok((
                            ChangePreview::listing(migration.transaction, |own| {
                                !is_rename || own.address().is_none()
                            }),
                            migration.records,
                            migration.lost_values,
                        ))
                    },
                );
                match self.outcome.current() {
                    None => validation_note(ui, Ok("Working out what it changes…")),
                    Some(Err(error)) => validation_note(ui, Err(&error.to_string())),
                    Some(Ok((preview, records, lost))) => {
                        validation_note(
                            ui,
                            Ok(&format!(
                                "It rewrites {}, in one step that can be undone.",
                                counted(*records, "record")
                            )),
                        );
                        if *lost > 0 {
                            ui.colored_label(
                                colors(ui).warning,
                                format!("{} cannot be kept.", counted(*lost, "value")),
                            );
                        }
                        preview.show(ui);
                        ready = Some(preview);
                    }
                }
            }
        }
        let verb = self.plan.title.split(' ').next().unwrap_or_default();
        if let (0, Some(preview)) = (choice(ui, ready.is_some(), &[verb, "Cancel"])?, ready)
            && context.apply(preview.transaction.clone(), None)
            && adds_group
        {
            context
                .requests
                .push(Request::Open(Tab::Type(self.collection.clone())));
        }
        Some(())
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
