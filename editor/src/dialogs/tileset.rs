//! Makes a tileset of a sprite sheet.

use std::path::{Path, PathBuf};

use egui::{DragValue, Rect, StrokeKind, Ui, vec2};
use playbench_authoring::design::TileCut;
use playbench_authoring::{EditError, Transaction};
use playbench_core::files::read_file;
use playbench_core::limits::MAX_TILE_SIDE;
use playbench_core::schema::Role;
use playbench_core::tileset::LoadedTileset;
use playbench_core::{Address, Project};
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;

use super::file_field::{FileField, PICTURES};
use super::{WIDE, choice, field, row, validation_note};
use crate::cache::Cache;
use crate::context::{Dialog, EditorContext};

const PREVIEW_SIDE: f32 = 220.0;

/// The numbers that say how a sheet is cut.
pub(crate) fn cut_fields(ui: &mut Ui, cut: &mut TileCut) {
    row(ui, "Tile size", |ui| {
        for (side, name) in cut.size.iter_mut().zip(["Tile width", "Tile height"]) {
            ui.add(DragValue::new(side).range(1..=MAX_TILE_SIDE).speed(0.1))
                .accessible_name(name);
        }
    });
    for (pixels, name) in [(&mut cut.margin, "Margin"), (&mut cut.spacing, "Spacing")] {
        row(ui, name, |ui| {
            ui.add(DragValue::new(pixels).speed(0.1))
                .accessible_name(name)
        });
    }
}

type Plan = Result<(Transaction, Address), EditError>;

pub(crate) struct AddTileset {
    file: FileField,
    name: String,
    cut: TileCut,
    plan: Cache<Plan, (PathBuf, String, TileCut, u64)>,
}

impl AddTileset {
    /// It offers a picture of the project that is no tileset yet.
    pub(crate) fn new(project: &Project) -> Self {
        let tilesets = project.tilesets().all();
        let mut pictures = project
            .files_for(&Role::Art)
            .into_iter()
            .filter(|path| path.has_extension("png"));
        let unused = pictures.find(|path| {
            tilesets
                .iter()
                .all(|own| own.image.as_str() != path.as_str())
        });
        Self {
            file: FileField::new(
                unused.map(|path| path.to_string()).unwrap_or_default(),
                PICTURES,
            ),
            name: String::new(),
            cut: tilesets.last().map_or(
                TileCut {
                    size: [16, 16],
                    margin: 0,
                    spacing: 0,
                },
                |last| TileCut::of(last),
            ),
            plan: Cache::default(),
        }
    }
}

fn plan(project: &Project, file: &Path, name: &str, cut: TileCut) -> Plan {
    let mut edit = Transaction::new(project, format!("Add the tileset {name}"));
    let image = match project
        .path_within(file)
        .filter(|path| project.files().contains(path))
    {
        Some(path) => path,
        None => {
            let bytes = read_file(file)
                .map_err(|error| format!("`{}` cannot be read: {error}", file.display()))?;
            edit.add_asset(
                &file.file_name().unwrap_or_default().to_string_lossy(),
                bytes,
                None,
            )?
        }
    };
    let address = edit.add_tileset(name, &image, cut)?;
    Ok((edit, address))
}

/// Shows where a sheet that is drawn in `rect` is cut, unless the tiles are too small for that.
fn outline_tiles(ui: &Ui, tileset: &LoadedTileset, rect: Rect) {
    let vector = |[x, y]: [u32; 2]| vec2(x as f32, y as f32);
    let sheet = vector(tileset.sheet_size.unwrap_or([1, 1]));
    let scale = (rect.size() / sheet).min_elem();
    let (origin, size) = (
        rect.center() - sheet * scale / 2.0,
        vector(tileset.tile_size()) * scale,
    );
    if size.min_elem() < 4.0 {
        return;
    }
    for tile in 0..tileset.tile_count() {
        let cut = Rect::from_min_size(origin + vector(tileset.region(tile).origin) * scale, size);
        ui.painter()
            .rect_stroke(cut, 0, (1.0, colors(ui).accent), StrokeKind::Middle);
    }
}

impl Dialog for AddTileset {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        ui.heading("Add a tileset");
        let project = context.project();
        self.file.show(ui, rfd::FileDialog::pick_file);
        let file = self.file.path_in_or_beside(&project);
        let stem = file
            .file_stem()
            .filter(|_| file.extension().is_some())
            .unwrap_or_default()
            .to_string_lossy();
        field(ui, "Name", &mut self.name, &stem);
        cut_fields(ui, &mut self.cut);
        let name = Some(self.name.trim())
            .filter(|name| !name.is_empty())
            .unwrap_or(&stem);
        let key = (file.clone(), name.to_owned(), self.cut, context.version);
        let plan = self.plan.get(key, || plan(&project, &file, name, self.cut));
        match plan {
            _ if stem.is_empty() => validation_note(
                ui,
                Ok(
                    "Type the path of a sprite sheet, or browse for one. It is copied into the project.",
                ),
            ),
            Ok((edit, address))
                if let Some(tileset) = edit.project().tilesets().get(address.id()) =>
            {
                let (columns, count) = (u32::from(tileset.columns), tileset.tile_count());
                validation_note(ui, Ok(&format!("{columns} × {} tiles", count / columns)));
                let preview = ui.add(
                    Picture::of(
                        ui.ctx(),
                        edit.project(),
                        tileset.image.as_str(),
                        PREVIEW_SIDE,
                    )
                    .image(PREVIEW_SIDE)
                    .alt_text("The sheet"),
                );
                outline_tiles(ui, tileset, preview.rect);
            }
            Ok(_) => {}
            Err(error) => validation_note(ui, Err(&error.to_string())),
        }
        if let (0, Ok((edit, address))) = (choice(ui, plan.is_ok(), &["Add", "Cancel"])?, plan)
            && context.apply(edit.clone(), None)
        {
            context.pin_record(address.clone());
        }
        Some(())
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
