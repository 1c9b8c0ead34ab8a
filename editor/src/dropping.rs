//! Files that are dropped on the window: pictures and sounds are copied in, sheets are imported, and plays are shown.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use egui::{Align2, Context, FontId, Id, LayerId, Order};
use playbench_authoring::sheets::ImportOptions;
use playbench_authoring::tiled::is_map;
use playbench_core::ProjectPath;
use playbench_core::files::read_file;
use playbench_core::schema::Role;
use playbench_sim::Recording;
use playbench_sim::tester_plays::{self, TesterPlays, Visit};
use playbench_ui::art::is_picture;

use crate::context::{BalanceRequest, CommandTarget, EditorContext, Request};
use crate::dialogs::{ImportDialog, UseAsset, is_sheet};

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
    let files: Vec<PathBuf> = ctx.input(|input| {
        input
            .raw
            .dropped_files
            .iter()
            .map(|file| file.path().to_owned())
            .collect()
    });
    match &files[..] {
        [] => {}
        _ if files.iter().all(|file| is_tester_plays(file)) => {
            for file in &files {
                take_plays(context, file);
            }
        }
        [file] if let Some(recording) = recording_in(file) => {
            context.requests.push(Request::Watch(recording.into()));
        }
        [file] if is_sheet(file) || is_map(file) || is_levels(context, file) => {
            context.open_dialog(ImportDialog::new(target.collection.clone(), Some(file)));
        }
        _ => copy_in(context, &files, target),
    }
}

fn is_tester_plays(file: &Path) -> bool {
    read_file(file).is_ok_and(|bytes| TesterPlays::is_start_of_one(&bytes))
}

fn recording_in(file: &Path) -> Option<Recording> {
    Recording::from_bytes(&read_file(file).ok()?).ok()
}

/// Copies a tester's file into the project, and shows its last play with the results of that game's people.
fn take_plays(context: &mut EditorContext, file: &Path) {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let mut last = None;
    let is_taken = context.edit(&format!("Add {name}"), None, |edit| {
        let refused = |reason: &dyn Display| format!("`{name}` is not taken: {reason}");
        let bytes = read_file(file).map_err(|error| refused(&error))?;
        let plays = TesterPlays::from_bytes(&bytes)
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
        let name = Path::new(&*name).with_extension("json");
        let folder = ProjectPath::root().join(tester_plays::FOLDER);
        edit.copy_in(&folder, &name.to_string_lossy(), bytes)
            .map(drop)
    });
    if let Some(Visit { recording, .. }) = last.filter(|_| is_taken) {
        let people = Request::Balance(recording.game.clone(), BalanceRequest::People);
        context
            .requests
            .extend([people, Request::Watch(recording.into())]);
    }
}

fn is_levels(context: &EditorContext, file: &Path) -> bool {
    let contents = read_file(file).unwrap_or_default().into();
    (context.plugins.read_levels)(
        &context.project(),
        file,
        &contents,
        &ImportOptions::default(),
    )
    .is_some()
}

/// Copies all of the files as one step, or none.
fn copy_in(context: &mut EditorContext, files: &[PathBuf], target: &CommandTarget) {
    let project = context.project();
    let game = target
        .collection
        .as_ref()
        .and_then(|name| project.collection(name).ok()?.game);
    let mut paths = Vec::new();
    let is_copied = context.edit("Copy into the project", None, |edit| {
        for file in files {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let inside = file
                .strip_prefix(project.root())
                .ok()
                .and_then(|path| ProjectPath::new(path.to_str()?).ok());
            if let Some(path) = inside
                .filter(|path| project.files().contains(path) && Role::of_asset(path).is_some())
            {
                paths.push(path);
                continue;
            }
            let bytes =
                read_file(file).map_err(|error| format!("`{name}` cannot be read: {error}"))?;
            if ProjectPath::new(&name).is_ok_and(|name| Role::Art.admits(&name))
                && !is_picture(&bytes)
            {
                return Err(format!(
                    "`{name}` is damaged, or is not the kind of picture that its name says"
                )
                .into());
            }
            paths.push(edit.add_asset(&name, bytes, game)?);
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
