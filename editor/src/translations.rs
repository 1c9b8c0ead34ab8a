//! All of the project's text, with a column for each language.

use std::collections::{BTreeSet, HashSet};

use egui::{Align, Frame, Key, Layout, Margin, RichText, TextEdit, Ui};
use playbench_authoring::design::is_game_word;
use playbench_core::grid::Cell;
use playbench_core::{Address, Project, Step};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::labelled_button;
use serde_json::Value as Json;

use crate::cache::{BackgroundCache, ProjectVersion};
use crate::cells::{
    CellDisplay, CellEditError, CellGrid, CellSource, Choices, ColumnWidth, TextOrigin,
};
use crate::context::{EditorContext, Edits, PendingValues};
use crate::widgets::{FIELD_MARGIN, placeholder};

fn stored_text(project: &Project, address: &Address) -> Json {
    let record = project.record(address);
    record
        .and_then(|record| record.locate(address.steps()).ok()?.value)
        .unwrap_or_default()
}

/// `text`, with the game's default in each language that it lacks if it is that of a game's word.
fn with_defaults(
    project: &Project,
    languages: &[impl AsRef<str>],
    address: &Address,
    text: Json,
) -> Json {
    if !is_game_word(project, address) {
        return text;
    }
    let entry = |language| {
        let own = text[language].as_str().filter(|own| !own.trim().is_empty());
        Some((
            language,
            own.or_else(|| project.word_in(address.id(), language))?,
        ))
    };
    Json::from_iter(languages.iter().map(AsRef::<str>::as_ref).filter_map(entry))
}

/// Whether it is a game's word that lacks one of the project's languages. No finding says so.
fn is_untranslated_word(project: &Project, address: &Address) -> bool {
    if !is_game_word(project, address) {
        return false;
    }
    let languages = project.languages();
    let text = with_defaults(project, &languages, address, stored_text(project, address));
    languages.iter().any(|language| text[language].is_null())
}

/// Every text of a project.
struct TextIndex {
    languages: Vec<String>,
    /// Each with its words in lower case, to be searched.
    texts: Vec<(Address, String)>,
    /// How many texts each language has.
    written: Vec<usize>,
}

impl TextIndex {
    fn of(project: &Project) -> Self {
        let mut languages: Vec<String> =
            project.languages().into_iter().map(str::to_owned).collect();
        let others: BTreeSet<&str> = project
            .collections()
            .flat_map(|collection| project.languages_in(&collection.name))
            .chain(project.word_languages())
            .collect();
        languages.extend(
            others
                .into_iter()
                .filter(|other| !project.languages().contains(other))
                .map(str::to_owned),
        );
        let (mut texts, mut written) = (Vec::new(), vec![0; languages.len()]);
        let mut add = |address: Address, text: &Json| {
            let words = |language: &String| text[language].as_str().unwrap_or_default();
            for (count, language) in written.iter_mut().zip(&languages) {
                *count += usize::from(!words(language).trim().is_empty());
            }
            let searched = languages
                .iter()
                .map(words)
                .fold(address.to_string(), |all, words| all + "\n" + words);
            texts.push((address, searched.to_lowercase()));
        };
        for record in project
            .collections()
            .flat_map(|collection| project.records(&collection.name))
            .filter(|record| !is_game_word(project, &record.address()))
        {
            // Text that a record does without needs no translation.
            for (address, text) in record
                .texts()
                .into_iter()
                .filter(|(address, _)| record.source(address.steps()).is_some())
            {
                add(address, &text);
            }
        }
        for key in project.default_words().keys() {
            let address = Address::new(project.words_collection(), key).field("text");
            let text = with_defaults(
                project,
                &languages,
                &address,
                stored_text(project, &address),
            );
            add(address, &text);
        }
        Self {
            languages,
            texts,
            written,
        }
    }
}

/// The table of all text, by language.
#[derive(Default)]
pub(crate) struct Translations {
    index: BackgroundCache<ProjectVersion, TextIndex>,
    filter: String,
    shows_only_problems: bool,
    /// The rows stay while they are filled in, until the filter changes.
    rows: Vec<Address>,
    /// Those of the columns that the cursor counts in.
    languages: Vec<String>,
    new_language: String,
    cells: CellGrid,
}

impl Translations {
    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        let is_filtered_anew = Frame::new()
            .inner_margin(Margin::symmetric(8, 5))
            .show(ui, |ui| ui.horizontal(|ui| self.toolbar(ui, context)).inner)
            .inner;
        let project = context.project();
        let is_new = self.index.update(
            ui.ctx(),
            &project,
            ProjectVersion::from(&project),
            |project, _| TextIndex::of(project),
        );
        let Some(index) = self.index.latest() else {
            return placeholder(ui, "Looking…");
        };
        if is_filtered_anew || is_new {
            let (filter, listed) = (
                self.filter.trim().to_lowercase(),
                HashSet::<&Address>::from_iter(self.rows.iter().filter(|_| !is_filtered_anew)),
            );
            let is_wanted = |(address, words): &&(Address, String)| {
                listed.contains(address)
                    || words.contains(&filter)
                        && (!self.shows_only_problems
                            || context.findings_in(address).next().is_some()
                            || is_untranslated_word(&project, address))
            };
            let rows: Vec<Address> = index
                .texts
                .iter()
                .filter(is_wanted)
                .map(|(address, _)| address.clone())
                .collect();
            if rows != self.rows || index.languages != self.languages {
                let cursor = self
                    .cells
                    .selection
                    .map(|selection| selection.anchor)
                    .filter(|_| index.languages == self.languages);
                self.cells.move_cursor(
                    context,
                    cursor.and_then(|[column, row]| {
                        Some([
                            column,
                            rows.iter()
                                .position(|own| Some(own) == self.rows.get(row))?,
                        ])
                    }),
                );
                (self.rows, self.languages) = (rows, index.languages.clone());
            }
        }
        if self.rows.is_empty() {
            let words = if index.texts.is_empty() {
                "No record has text by language yet."
            } else {
                "No text is left to show."
            };
            return placeholder(ui, words);
        }
        let mut sheet = TextSheet {
            project: &project,
            pending_values: context.pending_values(),
            index,
            rows: &self.rows,
        };
        self.cells.show(ui, context, &mut sheet);
    }

    /// Returns whether the filter has changed.
    fn toolbar(&mut self, ui: &mut Ui, context: &mut EditorContext) -> bool {
        let bar = |ui: &mut Ui| {
            let is_clicked = labelled_button(ui, Icon::Plus, "Add language").clicked();
            let field = ui
                .add(
                    TextEdit::singleline(&mut self.new_language)
                        .hint_text("fr")
                        .desired_width(48.0)
                        .margin(FIELD_MARGIN),
                )
                .accessible_name("New language");
            let language = self.new_language.trim();
            if (is_clicked || field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)))
                && context.edit(&format!("Add the language {language}"), None, |edit| {
                    edit.add_language(language)
                })
            {
                self.new_language.clear();
            }
            ui.separator();
            let filter = TextEdit::singleline(&mut self.filter)
                .hint_text("Filter")
                .prefix(Icon::Funnel.unicode().to_string());
            ui.checkbox(&mut self.shows_only_problems, "Only problems")
                .changed()
                | ui.add(filter.desired_width(f32::INFINITY).margin(FIELD_MARGIN))
                    .accessible_name("Filter the text")
                    .changed()
        };
        ui.with_layout(Layout::right_to_left(Align::Center), bar)
            .inner
    }
}

struct TextSheet<'a> {
    project: &'a Project,
    pending_values: PendingValues,
    index: &'a TextIndex,
    rows: &'a [Address],
}

impl TextSheet<'_> {
    /// The text that the project has, or is about to have.
    fn own_text(&self, row: usize) -> Json {
        let address = &self.rows[row];
        self.pending_values
            .over(address, stored_text(self.project, address))
    }

    fn text(&self, row: usize) -> Json {
        with_defaults(
            self.project,
            &self.index.languages,
            &self.rows[row],
            self.own_text(row),
        )
    }
}

impl CellSource for TextSheet<'_> {
    fn size(&self) -> [usize; 2] {
        [self.index.languages.len() + 1, self.rows.len()]
    }

    fn has_records(&self) -> bool {
        false
    }

    fn column_name(&self, column: usize) -> &str {
        column
            .checked_sub(1)
            .map_or("Where", |language| &self.index.languages[language])
    }

    fn width(&self, _: usize) -> ColumnWidth {
        ColumnWidth::Shared
    }

    fn header_buttons(&mut self, ui: &mut Ui, column: usize) {
        if let Some(written) = column
            .checked_sub(1)
            .map(|language| self.index.written[language])
        {
            let all = self.index.texts.len();
            ui.add_space(6.0);
            ui.label(
                RichText::new(format!("{written}/{all}"))
                    .small()
                    .color(if written < all {
                        colors(ui).warning
                    } else {
                        colors(ui).faint
                    }),
            );
        }
    }

    fn address(&self, [column, row]: Cell) -> Address {
        if column == 0 {
            self.rows[row].clone()
        } else {
            self.rows[row].field(self.column_name(column))
        }
    }

    fn displays(&self, row: usize) -> Vec<CellDisplay> {
        let (address, text) = (&self.rows[row], self.text(row));
        let name = CellDisplay {
            text: address.to_string(),
            is_faint: true,
            ..CellDisplay::default()
        };
        let words = |language: &String| CellDisplay {
            text: text[language].as_str().unwrap_or_default().to_owned(),
            ..CellDisplay::default()
        };
        std::iter::once(name)
            .chain(self.index.languages.iter().map(words))
            .collect()
    }

    fn choices(&self, _: usize) -> Choices<'_> {
        Box::new(std::iter::empty())
    }

    fn edits(&self, texts: Vec<(Cell, String)>, _: TextOrigin) -> Result<Edits, CellEditError> {
        let mut edits = Vec::new();
        for (cell @ [column, row], new) in texts {
            let (address, text) = (self.address(cell), self.text(row));
            match address.steps().last() {
                Some(Step::Name(language))
                    if column > 0 && text[language].as_str().unwrap_or_default() != new =>
                {
                    if !new.is_empty() {
                        edits.push((address, Some(Json::from(new).into())));
                    } else if !self.own_text(row)[language].is_null() {
                        edits.push((address, None));
                    }
                }
                _ if column == 0 && new != address.to_string() => {
                    return Err(CellEditError::OtherAddress {
                        address,
                        pasted: new,
                    });
                }
                _ => {}
            }
        }
        Ok(edits)
    }
}
