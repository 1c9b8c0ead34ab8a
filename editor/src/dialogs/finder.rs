//! Goes to anything by a few letters of its name, or runs any command.

use std::cmp::Reverse;
use std::sync::Arc;

use egui::{Atom, AtomExt, Key, Modifiers, RichText, TextEdit, Ui};
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use playbench_core::{Address, Project};
use playbench_ui::Icon;

use super::WIDE;
use crate::cache::BackgroundCache;
use crate::context::{Command, CommandTarget, Dialog, EditorContext, PluginViews, Request};
use crate::new_ids::lone_record;
use crate::tab::Tab;
use crate::widgets::{SMALL_ART, list_row, small_art};

const MAX_RESULTS: usize = 40;
/// What is typed is a command's name if it starts with this.
const COMMAND_MARK: char = '>';

#[derive(Clone)]
enum SearchTarget {
    Tab(Tab),
    Command(Command),
}

#[derive(Clone)]
struct SearchEntry {
    destination: SearchTarget,
    icon: Icon,
    name: String,
    /// What else it may be found by, shown after its name.
    detail: String,
}

/// The quick-open dialog, which is also the command palette.
pub(crate) struct Finder {
    text: String,
    target: CommandTarget,
    commands: Arc<[SearchEntry]>,
    pages: Arc<[SearchEntry]>,
    found: BackgroundCache<String, Vec<SearchEntry>>,
    chosen: usize,
    /// Whether Enter was pressed before the search had caught up with the typing.
    is_entered: bool,
}

impl Finder {
    pub(crate) fn new(
        ctx: &egui::Context,
        context: &EditorContext,
        plugin_views: &PluginViews,
        target: CommandTarget,
        is_for_commands: bool,
    ) -> Self {
        let command = |command: Command| SearchEntry {
            destination: SearchTarget::Command(command),
            icon: Icon::ChevronRight,
            name: command.name(context),
            detail: command.keys(ctx),
        };
        let commands = Command::listed()
            .filter(|command| command.is_possible(context, &target))
            .map(command)
            .collect();
        let mut pages = vec![SearchEntry {
            destination: SearchTarget::Tab(Tab::Translations),
            icon: Icon::Languages,
            name: "Translations".to_owned(),
            detail: String::new(),
        }];
        let balance = |game: &str, detail: String| SearchEntry {
            destination: SearchTarget::Tab(Tab::Balance(game.to_owned())),
            icon: Icon::Scale,
            name: "Balance".to_owned(),
            detail,
        };
        let external = context.workspace.project().external_games().iter();
        pages.extend(external.map(|game| balance(&game.name, game.name.clone())));
        for game in context.workspace.project().games() {
            let detail = format!("{} · {}", game.title, game.name);
            pages.push(balance(game.name, detail.clone()));
            pages.extend(
                plugin_views
                    .pages_of(Some(game.name))
                    .iter()
                    .map(|page| SearchEntry {
                        destination: SearchTarget::Tab(Tab::Page {
                            game: game.name.to_owned(),
                            name: page.name.to_owned(),
                        }),
                        icon: page.icon,
                        name: page.name.to_owned(),
                        detail: detail.clone(),
                    }),
            );
        }
        let text = String::from_iter(is_for_commands.then_some(COMMAND_MARK));
        Self {
            text,
            target,
            commands,
            pages: pages.into(),
            found: BackgroundCache::default(),
            chosen: 0,
            is_entered: false,
        }
    }
}

/// Every table, type, record and file.
fn places(project: &Project) -> impl Iterator<Item = SearchEntry> {
    let entry = |tab, icon, name: &str, detail: &str| SearchEntry {
        destination: SearchTarget::Tab(tab),
        icon,
        name: name.to_owned(),
        detail: detail.to_owned(),
    };
    let tables = project
        .collections()
        .filter(|own| lone_record(project, &own.name).is_none())
        .map(move |own| {
            entry(
                Tab::Table(own.name.clone()),
                Icon::Table,
                &own.name,
                "table",
            )
        });
    let types = project
        .collections()
        .filter(|own| own.game.is_none())
        .map(move |own| entry(Tab::Type(own.name.clone()), Icon::Shapes, &own.name, "type"));
    let records = project
        .collections()
        .flat_map(|own| project.records(&own.name))
        .map(move |record| {
            let detail = record
                .names()
                .chain([record.collection().name.as_str().into()])
                .collect::<Vec<_>>()
                .join(" · ");
            entry(
                Tab::Record(record.address()),
                if record.collection().has_layers() {
                    Icon::Grid3x3
                } else {
                    Icon::Box
                },
                record.id(),
                &detail,
            )
        });
    let files = project
        .files()
        .paths()
        .filter(|path| project.is_text(path))
        .map(move |path| {
            entry(
                Tab::Source(path.clone()),
                Icon::FileText,
                path.name(),
                path.as_str(),
            )
        });
    tables.chain(types).chain(records).chain(files)
}

/// The entries that fit `text` best. The record whose address it is comes first. Then a match in the
/// name counts for more, and a shorter name wins a tie.
fn best(text: &str, entries: impl Iterator<Item = SearchEntry>) -> Vec<SearchEntry> {
    let typed_address = (text.parse::<Address>().ok()).filter(|address| address.steps().is_empty());
    let words = typed_address.as_ref().map_or(text.to_owned(), |address| {
        format!("{} {}", address.collection(), address.id())
    });
    let pattern = Pattern::new(
        &words.replace('/', " "),
        CaseMatching::Ignore,
        Normalization::Smart,
        AtomKind::Fuzzy,
    );
    let mut matcher = Matcher::new(Config::DEFAULT);
    let mut buffer = Vec::new();
    let mut score = |words: &str| pattern.score(Utf32Str::new(words, &mut buffer), &mut matcher);
    let is_addressed = |entry: &SearchEntry| match &entry.destination {
        SearchTarget::Tab(Tab::Record(address)) => {
            text.split_once('/') == Some((address.collection(), address.id()))
                || typed_address.as_ref() == Some(address)
        }
        _ => false,
    };
    let mut ranked: Vec<_> = entries
        .filter_map(|entry| {
            let points = score(&format!("{} {}", entry.name, entry.detail))?
                + score(&entry.name).unwrap_or(0);
            let length = if text.is_empty() { 0 } else { entry.name.len() };
            Some(((Reverse((is_addressed(&entry), points)), length), entry))
        })
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked
        .into_iter()
        .take(MAX_RESULTS)
        .map(|(_, entry)| entry)
        .collect()
}

impl Dialog for Finder {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = isize::from(is_pressed(Key::ArrowDown)) - isize::from(is_pressed(Key::ArrowUp));
        self.is_entered |= is_pressed(Key::Enter);
        let id = ui.scope_id().with("finder");
        // The keys that open it start it afresh.
        let again = [Command::Commands, Command::GoTo]
            .into_iter()
            .find(|command| command.is_pressed(ui));
        if let Some(command) = again {
            self.text = String::from_iter((command == Command::Commands).then_some(COMMAND_MARK));
            self.chosen = 0;
            self.is_entered = false;
        }
        if again.is_some() || !ui.memory(|memory| memory.has_focus(id)) {
            // With no state of its own, the field starts with its cursor at the end.
            ui.data_mut(|data| data.remove::<egui::text_edit::TextEditState>(id));
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = TextEdit::singleline(&mut self.text)
            .id(id)
            .hint_text("A record, a table or a file, or > for a command")
            .prefix(Icon::Search.unicode().to_string());
        let is_changed = ui
            .add(
                field
                    .desired_width(f32::INFINITY)
                    .margin(8)
                    .return_key(None),
            )
            .accessible_name("Go to")
            .changed();
        if is_changed {
            self.chosen = 0;
        }
        let project = context.project();
        let commands = self.commands.clone();
        let pages = self.pages.clone();
        self.found.update(
            ui.ctx(),
            &project,
            self.text.clone(),
            move |project, text| match text.strip_prefix(COMMAND_MARK) {
                Some(name) => best(name.trim(), commands.iter().cloned()),
                None => best(text.trim(), pages.iter().cloned().chain(places(project))),
            },
        );
        let found = self.found.latest()?;
        if found.is_empty() {
            ui.weak("Nothing matches");
        }
        self.chosen = self
            .chosen
            .saturating_add_signed(step)
            .min(found.len().saturating_sub(1));
        ui.spacing_mut().item_spacing.y = 0.0;
        let row = |ui: &mut Ui, index: usize, entry: &SearchEntry| {
            let art = if let SearchTarget::Tab(Tab::Record(address)) = &entry.destination {
                project.record(address).and_then(|record| record.art())
            } else {
                None
            };
            let picture: Atom<'_> = art.map_or_else(
                || {
                    RichText::new(entry.icon.unicode())
                        .size(SMALL_ART)
                        .weak()
                        .into()
                },
                |art| small_art(ui, &project, &art).into(),
            );
            let atoms = (picture, entry.name.as_str());
            let detail = RichText::new(&entry.detail)
                .weak()
                .small()
                .atom_shrink(true);
            let response = list_row(ui, index == self.chosen, 28.0, atoms, detail)
                .accessible_name(format!("{} {}", entry.name, entry.detail).trim_end());
            if index == self.chosen && (step != 0 || is_changed) {
                response.scroll_to_me(None);
            }
            response.clicked()
        };
        let area = egui::ScrollArea::vertical()
            .id_salt("found")
            .max_height(350.0)
            .min_scrolled_height(350.0)
            .auto_shrink([false, true]);
        let clicked = area
            .show(ui, |ui| {
                let mut clicked = None;
                for (index, entry) in found.iter().enumerate() {
                    if row(ui, index, entry) {
                        clicked = Some(entry);
                    }
                }
                clicked
            })
            .inner;
        let entered = self
            .found
            .current()
            .filter(|_| std::mem::take(&mut self.is_entered))
            .and_then(|found| found.get(self.chosen));
        context
            .requests
            .push(match clicked.or(entered)?.destination.clone() {
                SearchTarget::Tab(Tab::Record(address)) => Request::Show(address),
                SearchTarget::Tab(tab) => Request::Open(tab),
                SearchTarget::Command(command) => Request::Run(command, self.target.clone()),
            });
        Some(())
    }

    fn closes_on_click_outside(&self) -> bool {
        true
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
