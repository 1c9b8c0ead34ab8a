//! Files that are dropped on the window: pictures and sounds are copied in, sheets are imported, and plays are shown.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use egui::{Align2, Context, FontId, Id, LayerId, Order};
use playbench_authoring::sheets::ImportOptions;
use playbench_authoring::tiled::is_map;
use playbench_core::ProjectPath;
use playbench_core::files::{Contents, read_file};
use playbench_core::schema::Role;
use playbench_sim::Recording;
use playbench_sim::tester_plays::{self, TesterPlays, Visit};
use playbench_ui::art::is_picture;

use crate::context::{BalanceRequest, CommandTarget, EditorContext, Request};
use crate::dialogs::{ImportDialog, UseAsset, is_sheet};

struct DroppedFile {
    path: PathBuf,
    name: String,
    contents: Contents,
}

pub(crate) fn take_dropped(ctx: &Context, context: &mut EditorContext, target: &CommandTarget) {
    if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
        let painter = ctx.layer_painter(LayerId::new(Order::Foreground, Id::unique("dropping")));
        let window = ctx.content_rect();
        painter.rect_filled(window, 0, egui::Color32::from_black_alpha(170));
        let words = "Drop a picture or a sound to copy it into the project,\na sheet, a Tiled map or levels to import them,\nor a tester's plays to watch them";
        painter.text(
            window.center(),
            Align2::CENTER_CENTER,
            words,
            FontId::proportional(22.0),
            egui::Color32::WHITE,
        );
    }
    let mut files = Vec::new();
    for dropped in ctx.input(|input| input.raw.dropped_files.clone()) {
        let path = dropped.path().to_owned();
        let name = path.file_name().unwrap_or_default().display().to_string();
        let contents = match read_file(&path) {
            Ok(bytes) => bytes.into(),
            Err(error) => return context.show_error(format!("`{name}` cannot be read: {error}")),
        };
        files.push(DroppedFile {
            path,
            name,
            contents,
        });
    }
    match &files[..] {
        [] => {}
        _ if files
            .iter()
            .all(|file| TesterPlays::is_one(file.contents.bytes())) =>
        {
            for file in &files {
                take_plays(context, file);
            }
        }
        [file] if let Ok(recording) = Recording::from_bytes(file.contents.bytes()) => {
            context.requests.push(Request::Watch(recording.into()));
        }
        [file] if is_sheet(&file.path) || is_map(&file.path) || is_levels(context, file) => {
            context.open_dialog(ImportDialog::new(
                target.collection.clone(),
                Some(&file.path),
            ));
        }
        _ => copy_in(context, &files, target),
    }
}

/// Copies a tester's file into the project, and shows its last play with the results of that game's people.
fn take_plays(context: &mut EditorContext, file: &DroppedFile) {
    let (name, bytes) = (&file.name, file.contents.bytes());
    let mut last = None;
    let is_taken = context.edit(&format!("Add {name}"), None, |edit| {
        let refused = |reason: &dyn Display| format!("`{name}` is not taken: {reason}");
        let plays = TesterPlays::from_bytes(bytes)
            .map_err(|error| refused(&error))?
            .plays;
        let is_listed = |visit: &Visit| {
            edit.project()
                .games()
                .any(|game| game.name == visit.recording.game)
        };
        last = plays.into_iter().rfind(is_listed);
        if last.is_none() {
            return Err(refused(&"it has no play of this project's games").into());
        }
        let name = Path::new(name).with_extension("json");
        let folder = ProjectPath::root().join(tester_plays::FOLDER);
        edit.copy_in(&folder, &name.to_string_lossy(), bytes.to_vec())
            .map(drop)
    });
    if let Some(Visit { recording, .. }) = last.filter(|_| is_taken) {
        let people = Request::Balance(recording.game.clone(), BalanceRequest::People);
        context
            .requests
            .extend([people, Request::Watch(recording.into())]);
    }
}

fn is_levels(context: &EditorContext, file: &DroppedFile) -> bool {
    let (read, options) = (&context.plugins.read_levels, ImportOptions::default());
    read(&context.project(), &file.path, &file.contents, &options).is_some()
}

/// Copies all of the files as one step, or none.
fn copy_in(context: &mut EditorContext, files: &[DroppedFile], target: &CommandTarget) {
    let project = context.project();
    let game = target
        .collection
        .as_ref()
        .and_then(|name| project.collection(name).ok()?.game);
    let mut paths = Vec::new();
    let is_copied = context.edit("Copy into the project", None, |edit| {
        for file in files {
            let (name, bytes) = (&file.name, file.contents.bytes());
            let inside = file
                .path
                .strip_prefix(project.root())
                .ok()
                .and_then(|path| ProjectPath::new(path.to_str()?).ok());
            if let Some(path) = inside
                .filter(|path| project.files().contains(path) && Role::of_asset(path).is_some())
            {
                paths.push(path);
                continue;
            }
            if ProjectPath::new(name).is_ok_and(|name| Role::Art.admits(&name))
                && !is_picture(bytes)
            {
                return Err(format!(
                    "`{name}` is damaged, or is not the kind of picture that its name says"
                )
                .into());
            }
            paths.push(edit.add_asset(name, bytes.to_vec(), game)?);
        }
        Ok(())
    });
    if is_copied {
        context.show_status(format!(
            "The project now has {}",
            paths
                .iter()
                .map(ProjectPath::as_str)
                .collect::<Vec<_>>()
                .join(", ")
        ));
        if let ([path], Some(record)) = (&paths[..], &target.record)
            && let Some(offer) = UseAsset::offer(&project, record, path)
        {
            context.open_dialog(offer);
        }
    }
}
