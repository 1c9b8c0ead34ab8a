//! The commands and their flags. Scripts rely on these names, so none is renamed or dropped.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use playbench_authoring::sheets::Prefer;
use playbench_core::text::Encoding;
use playbench_core::{Address, Watching};

use crate::Failure;

/// Edit game content, play it live and check it in CI.
#[derive(Parser)]
#[command(name = "playbench", version)]
pub(crate) struct Arguments {
    /// The project's folder [default: the nearest playbench.ron at or above here, else ./content]
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub(crate) project: Option<PathBuf>,
    #[command(subcommand)]
    pub(crate) command: Option<CliCommand>,
}

#[derive(Subcommand)]
pub(crate) enum CliCommand {
    /// Open the editor (the default)
    Edit,
    /// Write a new project from the sample
    New(New),
    /// Make a project of the RON files that a game has already, and change none of them
    Init {
        /// The game's folder [default: that of -C, else this one]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Play a game, reloading its content as it is saved
    Play(Play),
    /// Play a recording again
    Replay(Replay),
    /// Have bots play a game many times, and report its balance
    Playtest(crate::playtest::PlaytestArguments),
    /// Search each level of a turn-based external game for a win
    Prove(crate::prove::ProveArguments),
    /// Look for values of some numbers with which a game meets its targets
    Tune(crate::tune::TuneArguments),
    /// Report every finding, and exit with 1 on any error
    Check(Check),
    /// Print the names of the collections, or the addresses of one's records
    List {
        /// The collection, such as furniture
        collection: Option<String>,
        /// Print the games that can be playtested instead
        #[arg(long = "games", conflicts_with = "collection")]
        lists_games: bool,
    },
    /// Print a value as JSON, with defaults filled in
    Get {
        /// A record or a value in it: furniture/desk, furniture/desk.price
        address: Address,
    },
    /// Change one value, and nothing else in its file
    Set {
        /// The value to change: furniture/desk.price
        address: Address,
        /// Its new value, in RON: 30, Wall, '"some text"'
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// List the values that contain some text, in any case
    Search {
        /// Part of a text, an id, a number or the name of a variant
        #[arg(allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
        text: String,
    },
    /// List every use of a record
    Refs {
        /// The record: furniture/desk
        #[arg(value_name = "COLLECTION/ID", value_parser = record)]
        address: Address,
    },
    /// Give a record another id, in every use too
    Rename {
        /// The record: furniture/desk
        #[arg(value_name = "COLLECTION/ID", value_parser = record)]
        address: Address,
        /// Its new id: bureau
        #[arg(value_name = "NEW_ID")]
        id: String,
    },
    /// Add records from a file, and update those whose ids it names: all of them, or none
    Import(Import),
    /// Write a collection to a file
    Export(Export),
    /// Say what has changed, by record and field
    Diff(crate::diff::DiffArguments),
    /// Have Git merge the project's files by record, field and cell, in this clone
    SetupGit,
    /// Merge one file, for Git. A conflict is left between markers, and exits with 1
    MergeDriver(crate::merging::MergeArguments),
    /// Write a GitHub workflow that checks and playtests the project
    SetupCi {
        #[command(flatten)]
        source: crate::workflow::Source,
        /// Replace the project's workflow, if it has one
        #[arg(long)]
        force: bool,
    },
    /// Run a language server on standard input and output, for a text editor
    Lsp,
    /// Run the server through which players find each other
    Lobby {
        /// HOST:PORT. Port 0 picks a free one [default: 127.0.0.1:7440]
        #[arg(long, value_name = "ADDRESS")]
        listen: Option<String>,
    },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

fn record(text: &str) -> Result<Address, Failure> {
    let address = text.parse::<Address>().map_err(Failure::refused)?;
    if address == address.record() {
        Ok(address)
    } else {
        let id = text.split_once('/').map_or(text, |(_, id)| id);
        Err(Failure::Usage(format!(
            "it names a value, and a record is needed: `{}`, or `{}` if all of that is the id",
            address.record(),
            Address::new(address.collection(), id)
        )))
    }
}

fn name(text: &str) -> Result<String, Failure> {
    #[cfg(feature = "network")]
    text.parse::<playbench_net::Name>()
        .map_err(Failure::refused)?;
    Ok(text.to_owned())
}

#[derive(Args)]
pub(crate) struct New {
    /// A folder that is empty, or does not exist yet
    #[arg(value_name = "DIR")]
    pub(crate) folder: PathBuf,
    /// The games to include [default: all, or none with --empty]
    #[arg(long, value_delimiter = ',')]
    pub(crate) games: Option<Vec<String>>,
    /// Leave out the sample's content
    #[arg(long)]
    pub(crate) empty: bool,
    /// Start from a small project of this kind, which has none of the games
    #[arg(long, value_name = "NAME", conflicts_with_all = ["games", "empty"])]
    pub(crate) template: Option<Template>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Template {
    /// Three linked levels with a tileset, auto-tiled walls, enemies and doors
    Dungeon,
}

#[derive(Args)]
pub(crate) struct Play {
    /// The game [default: a menu]
    pub(crate) game: Option<String>,
    /// Go straight to this stage or battle, locked or not
    #[arg(long, value_name = "ID", requires = "game")]
    pub(crate) start: Option<String>,
    /// The seed of all that is random [default: a new one each time; with --headless, 1]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The player's save [default: one in the data folder; with --headless or --bot, none]
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,
    /// Give every seat to a bot
    #[arg(long)]
    pub(crate) bot: bool,
    /// Record the play in this file, for `replay`
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,
    /// Play online, through the lobby at this HOST:PORT
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["start", "record"])]
    pub(crate) lobby: Option<String>,
    /// Join this room of the lobby, or create it [default: a list; with --bot, a quick match]
    #[arg(long, value_name = "NAME", requires = "lobby", value_parser = name)]
    pub(crate) room: Option<String>,
    /// What the opponent sees you called
    #[arg(long, value_name = "NAME", requires = "lobby", value_parser = name)]
    pub(crate) nickname: Option<String>,
    /// Read commands from standard input and print JSON, with no window
    #[arg(long, requires = "game")]
    pub(crate) headless: bool,
    #[command(flatten)]
    pub(crate) polling: Polling,
}

#[derive(Args)]
pub(crate) struct Replay {
    /// A file that `play --record` has written
    pub(crate) file: PathBuf,
    /// Play it at once with no window, and exit with 1 if it no longer ends as recorded
    #[arg(long)]
    pub(crate) headless: bool,
    /// Accept the way that it ends now. This needs no window either
    #[arg(long)]
    pub(crate) update: bool,
}

#[derive(Args)]
pub(crate) struct Check {
    #[arg(long, value_enum, default_value_t = CheckFormat::Text)]
    pub(crate) format: CheckFormat,
    /// Exit with 1 on a warning too
    #[arg(long)]
    pub(crate) deny_warnings: bool,
    /// Report again after every save, until stopped
    #[arg(long)]
    pub(crate) watch: bool,
    #[command(flatten)]
    pub(crate) polling: Polling,
}

#[derive(Args)]
pub(crate) struct Import {
    /// The collection, such as furniture
    pub(crate) collection: String,
    /// A sheet (.csv, .xlsx), a Tiled map (.tmx) or .json
    #[arg(id = "imported", value_name = "FILE")]
    pub(crate) file: PathBuf,
    /// Make the collection and its type from the sheet or the map
    #[arg(long, conflicts_with = "prefer")]
    pub(crate) new: bool,
    /// With --new, the columns that make a record's id [default: `id`, else the first]
    #[arg(
        long = "id",
        value_name = "COLUMN",
        value_delimiter = ',',
        requires = "new"
    )]
    pub(crate) id_columns: Vec<String>,
    /// Say what would change, and write nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// The file's encoding, such as euc-kr or shift_jis [default: the project's, else utf-8]
    #[arg(long, value_name = "LABEL")]
    pub(crate) encoding: Option<Encoding>,
    /// Whose value to keep where both have changed it since the export [default: refuse]
    #[arg(long, value_name = "SIDE", value_parser = side())]
    pub(crate) prefer: Option<Prefer>,
}

fn side() -> impl TypedValueParser<Value = Prefer> {
    PossibleValuesParser::new(["file", "project"]).map(|side| match &*side {
        "file" => Prefer::File,
        _ => Prefer::Project,
    })
}

#[derive(Args)]
#[command(
    override_usage = "playbench export <COLLECTION> <FILE> [--force]\n       playbench export --all <DIR> [--force] [--watch] [--poll]\n       playbench export --web <DIR> [--games <GAMES>] [--force]"
)]
pub(crate) struct Export {
    /// The collection, such as furniture; or one level, such as levels/hall, for a .tmx or .png
    #[arg(required_unless_present_any = ["all", "web"], conflicts_with_all = ["all", "watch", "poll", "web", "games"])]
    pub(crate) collection: Option<String>,
    /// The file to write
    #[arg(required_unless_present_any = ["all", "web"])]
    pub(crate) file: Option<PathBuf>,
    /// Write every collection as JSON, with its JSON Schema and its assets, to this folder
    #[arg(long, value_name = "DIR")]
    pub(crate) all: Option<PathBuf>,
    /// Write a web site that plays the games to this folder, and a zip of it beside that
    #[arg(long, value_name = "DIR", conflicts_with_all = ["all", "watch", "poll"])]
    pub(crate) web: Option<PathBuf>,
    /// With --web, only these games, separated by commas. The site opens on the first
    #[arg(long, value_delimiter = ',', conflicts_with = "all")]
    pub(crate) games: Vec<String>,
    /// Replace a file even if it holds someone's work
    #[arg(long)]
    pub(crate) force: bool,
    /// With --all, export again after every save, until stopped
    #[arg(long)]
    pub(crate) watch: bool,
    #[command(flatten)]
    pub(crate) polling: Polling,
}

#[derive(Args)]
pub(crate) struct Polling {
    /// Notice saves by reading the files again and again, for drives that give no events
    #[arg(long)]
    poll: bool,
}

impl Polling {
    pub(crate) fn watching(&self) -> Watching {
        if self.poll {
            Watching::Polling
        } else {
            Watching::Events
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum CheckFormat {
    /// For people
    Text,
    /// One object, for scripts
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum TextOrJson {
    /// For people
    Text,
    /// For scripts
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum ReportFormat {
    /// For people
    Text,
    /// One object, for scripts
    Json,
    /// For a pull request
    Markdown,
    /// One page with pictures, which needs no other file
    Html,
}
