//! `export --web`: a static site that plays a project's games, made of the page, the web player and the content.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use playbench_authoring::export::{ExportError, ExportFolder, GamePack, zip_of};
use playbench_core::save::write_atomically;
use playbench_core::{Project, ProjectPath, Words};
use playbench_sim::{GameError, Games};
use serde_json::{Map, Value as Json, json};
use xxhash_rust::xxh3::Xxh3Default;

use crate::App;

const PAGE: [(&str, &[u8]); 5] = [
    (INDEX, include_bytes!("../../web/page/index.html")),
    ("page.css", include_bytes!("../../web/page/page.css")),
    ("page.js", include_bytes!("../../web/page/page.js")),
    ("CREDITS.txt", include_bytes!("../../web/page/CREDITS.txt")),
    ("icon.png", include_bytes!("../../runtime/ui/icon.png")),
];

const PLAYER_FOLDER: &str = "playbench-web";
const PLAYER_VARIABLE: &str = "PLAYBENCH_WEB_PLAYER";
const MODULE: &str = "player_bg.wasm";
const CONTENT: &str = "content.zip";
const INDEX: &str = "index.html";
/// The comment of a site's zip, which stands at its very end.
const ZIP_COMMENT: &str = "Written by playbench export --web";

type SiteFiles = BTreeMap<ProjectPath, Vec<u8>>;

/// Why no site was written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SiteError {
    #[error(
        "nothing is exported: only built-in games are played on the web, and `games` in playbench.ron lists none"
    )]
    NoGames,
    #[error("nothing is exported: {0}")]
    Game(#[from] GameError),
    #[error(
        "nothing is exported: there is no web player in `{}`. Build it with `cargo web-player` in Playbench's \
         source, and copy target/{PLAYER_FOLDER} there or name it in {PLAYER_VARIABLE}",
        .0.display()
    )]
    NoPlayer(PathBuf),
    #[error(
        "nothing is exported: the web player in `{}` may have other rules than this program, which is \
         built from {}. Build both from one commit: `cargo web-player` builds the player",
        .0.display(), .1
    )]
    OtherPlayer(PathBuf, String),
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error("nothing is exported: {0}")]
    Io(#[from] io::Error),
}

#[derive(Clone)]
pub(crate) struct SiteWriter {
    games: Games,
    revision: Option<String>,
}

impl SiteWriter {
    pub(crate) fn of(app: &App) -> Self {
        Self {
            games: app.games(),
            revision: app.source.revision.clone(),
        }
    }

    /// Writes the site of the `chosen` games, or with none of all. Returns where its zip is.
    pub(crate) fn write(
        &self,
        project: &Project,
        chosen: &[String],
        folder: &Path,
        force: bool,
    ) -> Result<PathBuf, SiteError> {
        let mut games = Vec::new();
        for game in chosen {
            self.games.require_playable(project, game)?;
            if !games.contains(&game.as_str()) {
                games.push(game);
            }
        }
        if games.is_empty() {
            games.extend(project.games().map(|game| game.name));
        }
        if games.is_empty() {
            return Err(SiteError::NoGames);
        }
        let content = GamePack::of(project, &games)?.to_zip()?;
        let public = GamePack::open(&content, self.games.definitions())?;
        for game in &games {
            self.games.require_playable(&public, game)?;
        }

        let mut files = player(&player_folder()?, self.revision.as_deref())?;
        files.insert(path_of(CONTENT), content);
        files.extend(PAGE.map(|(name, bytes)| (path_of(name), bytes.to_vec())));
        let index = index(&public, &games, &files);
        files.insert(path_of(INDEX), index.into());

        let destination = ExportFolder::new(folder, project, force)?;
        let zip = destination.path().with_added_extension("zip");
        let is_foreign = fs::read(&zip).is_ok_and(|old| !old.ends_with(ZIP_COMMENT.as_bytes()));
        if is_foreign && !force {
            let name = path_of(&zip.file_name().unwrap_or_default().to_string_lossy());
            let beside = zip.parent().unwrap_or(folder).to_owned();
            return Err(ExportError::WouldOverwrite(beside, vec![name]).into());
        }
        destination.export_files(project, &files)?;
        write_atomically(&zip, &zip_of(&files, ZIP_COMMENT)?)
            .map_err(|error| ExportError::Unwritable(zip.clone(), error))?;
        Ok(zip)
    }
}

/// The files of the player in `folder`, which must be built from `revision` if that is known.
fn player(folder: &Path, revision: Option<&str>) -> Result<SiteFiles, SiteError> {
    let mut files = SiteFiles::new();
    for name in [MODULE, "player.js"] {
        let bytes = fs::read(folder.join(name)).map_err(|_| SiteError::NoPlayer(folder.into()))?;
        files.insert(path_of(name), bytes);
    }
    if let Some(revision) = revision
        && !String::from_utf8_lossy(&files[&path_of(MODULE)]).contains(revision)
    {
        return Err(SiteError::OtherPlayer(folder.into(), revision.into()));
    }
    // A release's player has the licences of the crates that it is built from.
    if let Ok(licences) = fs::read(folder.join("THIRD-PARTY.txt")) {
        files.insert(path_of("THIRD-PARTY.txt"), licences);
    }
    Ok(files)
}

fn path_of(name: &str) -> ProjectPath {
    ProjectPath::root().join(name)
}

/// It is beside the program in an archive, one folder up in Cargo's target folder, and among a macOS bundle's resources.
fn player_folder() -> io::Result<PathBuf> {
    if let Some(folder) = env::var_os(PLAYER_VARIABLE) {
        return Ok(folder.into());
    }
    let program = env::current_exe()?;
    let program = playbench_core::files::real_path(&program).unwrap_or(program);
    let beside = program.with_file_name(PLAYER_FOLDER);
    let elsewhere =
        ["..", "../Resources"].map(|way| program.with_file_name(way).join(PLAYER_FOLDER));
    let found = elsewhere
        .into_iter()
        .find(|folder| folder.is_dir() && !beside.is_dir());
    Ok(found.unwrap_or(beside))
}

/// The page, with all that its script needs before the player has loaded.
fn index(project: &Project, games: &[&str], files: &SiteFiles) -> String {
    let shared = Words::parse([playbench_player::WORDS]);
    let mut words = Map::new();
    for language in project.languages() {
        let mut own = Map::new();
        for key in shared.keys().filter(|key| key.starts_with("web-")) {
            own.insert(key.to_owned(), project.word(key, language).into());
        }
        for game in project.games() {
            let title = project.word(&format!("{}-title", game.name), language);
            own.insert(game.name.to_owned(), title.unwrap_or(game.title).into());
        }
        words.insert(language.to_owned(), own.into());
    }
    // It goes into the address of each file, so that no cache mixes two exports.
    let mut hasher = Xxh3Default::new();
    for bytes in files.values() {
        hasher.update(bytes);
    }
    let version = format!("{:016x}", hasher.digest());
    let site: Json = json!({
        "version": version,
        "games": games,
        "languages": project.languages(),
        "words": words,
        "bytes": files[&path_of(MODULE)].len() + files[&path_of(CONTENT)].len(),
    });
    String::from_utf8_lossy(&files[&path_of(INDEX)])
        .replace("{version}", &version)
        .replace("{site}", &site.to_string().replace('<', "\\u003c"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_from_another_commit_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(MODULE), b"\0asm\xff1a2b3c\xfe").unwrap();
        fs::write(folder.path().join("player.js"), "").unwrap();
        assert_eq!(player(folder.path(), Some("1a2b3c")).unwrap().len(), 2);
        let error = player(folder.path(), Some("4d5e6f")).unwrap_err();
        assert!(error.to_string().contains("built from 4d5e6f"), "{error}");
    }
}
