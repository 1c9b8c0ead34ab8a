//! The panel that finds values, shows what each would become, and replaces them.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{AtomExt, Button, Checkbox, Frame, Key, RichText, ScrollArea, TextEdit, Ui};
use playbench_authoring::search::{Match, Search};
use playbench_authoring::{EditError, Transaction};
use playbench_core::{Address, ProjectPath, counted};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::icon_toggle;

use crate::cache::{BackgroundCache, ProjectVersion};
use crate::context::{EditorContext, Request};
use crate::dialogs::difference_line;
use crate::widgets::{FIELD_MARGIN, hint, list_row, prose};

const ROW_HEIGHT: f32 = 26.0;

/// The part of the project that a view shows.
#[derive(Clone, PartialEq)]
pub(crate) enum SearchScope {
    Collection(String),
    Record(Address),
    File(ProjectPath),
}

impl SearchScope {
    fn name(&self) -> &str {
        match self {
            Self::Collection(name) => name,
            Self::Record(address) => address.id(),
            Self::File(path) => path.name(),
        }
    }

    fn holds(&self, found: &Match) -> bool {
        match self {
            Self::Collection(name) => found.address.collection() == name,
            Self::Record(address) => found.address.is_within(address),
            Self::File(path) => found.file == *path,
        }
    }
}

type Query = (ProjectVersion, Search, Option<SearchScope>);

#[derive(Default)]
pub(crate) struct SearchPanel {
    search: Search,
    /// That of the view in which Ctrl+F was last pressed.
    scope: Option<SearchScope>,
    is_in_scope: bool,
    /// What replaces each match. With none, the panel only finds.
    replacement: Option<String>,
    /// The values that are not to be replaced. They stay so while the text that is looked for does.
    skipped: BTreeSet<Address>,
    /// The position of the match that was last gone to.
    current: Option<usize>,
    wants_focus: bool,
    matches: BackgroundCache<Query, Arc<[Match]>>,
    planned: BackgroundCache<(Query, String, BTreeSet<Address>), Result<Transaction, EditError>>,
}

impl SearchPanel {
    /// Takes the keyboard, to search in `scope` or else everywhere.
    pub(crate) fn open(&mut self, scope: Option<SearchScope>) {
        self.is_in_scope = scope.is_some();
        self.scope = scope.or(self.scope.take());
        self.wants_focus = true;
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        Frame::new().inner_margin(6).show(ui, |ui| {
            let is_entered = ui.horizontal(|ui| self.find_row(ui)).inner;
            let project = context.project();
            let query = (
                (&project).into(),
                self.search.clone(),
                self.scope.clone().filter(|_| self.is_in_scope),
            );
            let is_new = self.matches.update(
                ui.ctx(),
                &project,
                query.clone(),
                |project, (_, search, scope)| {
                    let found = search.run(project).into_iter();
                    found
                        .filter(|found| scope.as_ref().is_none_or(|scope| scope.holds(found)))
                        .collect()
                },
            );
            if is_new {
                self.current = None;
            }
            let matches = self.matches.latest().cloned().unwrap_or_default();
            if is_entered && !matches.is_empty() {
                self.go_to(
                    context,
                    &matches,
                    self.current
                        .map_or(0, |current| (current + 1) % matches.len()),
                );
            }
            ui.horizontal(|ui| self.replace_row(ui, context, query, &matches));
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical()
                .auto_shrink(false)
                .min_scrolled_height(ROW_HEIGHT);
            area.show_rows(ui, ROW_HEIGHT, matches.len(), |ui, shown| {
                for position in shown {
                    ui.horizontal(|ui| self.row(ui, context, &matches, position));
                }
            });
        });
    }

    /// Returns whether Enter was pressed in the field.
    fn find_row(&mut self, ui: &mut Ui) -> bool {
        let field = TextEdit::singleline(&mut self.search.text)
            .hint_text(hint("Text, a number, an id or an option"))
            .prefix(Icon::Search.unicode().to_string())
            .return_key(None);
        let mut shown = field.desired_width(250.0).margin(FIELD_MARGIN).show(ui);
        let field = shown.response.response.clone().accessible_name("Find");
        if field.changed() {
            self.skipped.clear();
        }
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
            shown
                .state
                .cursor
                .set_char_range(Some(egui::text::CCursorRange::select_all(&shown.galley)));
            shown.state.store(ui.ctx(), field.id);
        }
        self.search.matches_case ^= icon_toggle(
            ui,
            Icon::CaseSensitive,
            "Capitals count",
            self.search.matches_case,
        )
        .clicked();
        ui.checkbox(&mut self.search.is_whole, "Whole value")
            .on_hover_text("It also finds values that are defaults");
        if let Some(scope) = &self.scope {
            ui.selectable_value(&mut self.is_in_scope, true, format!("In {}", scope.name()));
            ui.selectable_value(&mut self.is_in_scope, false, "Everywhere");
        }
        field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn replace_row(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        query: Query,
        matches: &Arc<[Match]>,
    ) {
        let mut typed = self.replacement.clone().unwrap_or_default();
        let field = TextEdit::singleline(&mut typed)
            .hint_text(hint("Replace with"))
            .prefix(Icon::Replace.unicode().to_string());
        let field = ui
            .add(field.desired_width(250.0).margin(FIELD_MARGIN))
            .accessible_name("Replace with");
        self.replacement = (field.has_focus()
            || !typed.is_empty()
            || self.replacement.is_some()
                && self.matches.current().is_some_and(|now| !now.is_empty()))
        .then_some(typed);
        let found = match matches.len() {
            _ if self.search.text.is_empty() => String::new(),
            _ if self.matches.current().is_none() => "Looking…".to_owned(),
            0 => "Nothing matches".to_owned(),
            count => format!("{} found", counted(count, "value")),
        };
        let Some(replacement) = self
            .replacement
            .clone()
            .filter(|_| self.matches.current().is_some() && !matches.is_empty())
        else {
            ui.weak(found);
            return;
        };
        let count = matches
            .iter()
            .filter(|found| !self.skipped.contains(&found.address))
            .count();
        let (all, name) = (
            matches.clone(),
            format!("Replace {}", counted(count, "value")),
        );
        let (key, title) = ((query, replacement, self.skipped.clone()), name.clone());
        self.planned.update(
            ui.ctx(),
            &context.project(),
            key,
            move |project, ((_, search, _), replacement, skipped)| {
                let chosen = Vec::from_iter(
                    all.iter()
                        .filter(|found| !skipped.contains(&found.address))
                        .cloned(),
                );
                let mut transaction = Transaction::new(project, title);
                transaction
                    .replace(&search, &chosen, &replacement)
                    .map(|()| transaction)
            },
        );
        let ready = self
            .planned
            .current()
            .and_then(|planned| planned.as_ref().ok())
            .filter(|_| count > 0);
        if ui
            .add_enabled(ready.is_some(), Button::new(&name).selected(true))
            .clicked()
            && let Some(transaction) = ready
            && context.apply(transaction.clone(), None)
        {
            context.show_status(format!("Replaced {}", counted(count, "value")));
            self.replacement = None;
        }
        match self.planned.current() {
            Some(Err(error)) => ui.add(
                egui::Label::new(prose(&error.to_string(), 14.0, colors(ui).error)).truncate(),
            ),
            _ => ui.weak(found),
        };
    }

    fn go_to(&mut self, context: &mut EditorContext, matches: &[Match], position: usize) {
        self.current = Some(position);
        let found = &matches[position];
        context.requests.push(match &self.scope {
            Some(SearchScope::File(path)) if self.is_in_scope => {
                Request::ShowSource(path.clone(), Some(found.offset))
            }
            _ => Request::Reveal(found.address.clone()),
        });
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        matches: &[Match],
        position: usize,
    ) {
        let found = &matches[position];
        let mut is_replaced = !self.skipped.contains(&found.address);
        if self.replacement.is_some() {
            let switch = ui.add(Checkbox::without_text(&mut is_replaced));
            if switch
                .accessible_name(format!("Replace in {}", found.address))
                .changed()
                && !self.skipped.remove(&found.address)
            {
                self.skipped.insert(found.address.clone());
            }
        }
        let (words, aside) = match &self.replacement {
            Some(new) if is_replaced => (
                format!(
                    "{} → {}",
                    found.text,
                    self.search.replaced(&found.text, new)
                ),
                if found.is_id() {
                    "renames the record, and its uses follow"
                } else {
                    ""
                },
            ),
            _ => (found.text.clone(), ""),
        };
        let line = difference_line(
            ui,
            &found.address.record().to_string(),
            &found.address.path(),
            &words,
        );
        let is_current = self.current == Some(position);
        let row = list_row(
            ui,
            is_current,
            ROW_HEIGHT,
            line.atom_shrink(true),
            RichText::new(aside).weak().small(),
        );
        if row
            .accessible_name(format!("{}: {words}", found.address))
            .clicked()
        {
            self.go_to(context, matches, position);
        }
    }
}
