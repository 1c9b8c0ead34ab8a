//! The layers of a collection: the parts of each record that are CSV files.

use super::collection::{FilePattern, GlobError};
use crate::definition::{GridDefinition, LayerStyle};
use crate::grid::{Grid, GridFormat, Palette};
use crate::limits::MAX_GRID_SIDE;
use crate::path::ProjectPath;
use crate::schema::is_variant_name;
use crate::text::Encoding;
use crate::wording::quoted;

/// The size of a new record where no layer has a `starter`.
const NEW_GRID_SIZE: [usize; 2] = [8, 8];
const NEW_LEVEL_SIZE: [usize; 2] = [20, 12];

/// A part of each record of a collection that is a CSV file.
#[derive(Debug)]
pub struct Layer {
    /// The field that the rows fill.
    pub field: String,
    /// The tiles.
    pub palette: Palette,
    /// How it is drawn.
    pub style: LayerStyle,
    /// The grid that a new record starts with.
    pub initial: Grid,
    /// What follows the id in a file's stem: `.walls`, or nothing if the layer has a glob of its own.
    pub(super) suffix: String,
    pub(crate) format: GridFormat,
    pub(crate) files: FilePattern,
}

/// Why layers cannot be set up as they are declared.
#[derive(Debug, thiserror::Error)]
pub(super) enum LayerError {
    #[error(transparent)]
    Glob(#[from] GlobError),
    #[error("two tiles have the code {0}")]
    DuplicateTile(i32),
    #[error("the palette has no tile with the code {0}")]
    UnknownTile(i32),
    #[error("a grid cannot fill the field `id`")]
    FillsId,
    #[error("two layers fill the field {}", quoted(.0))]
    DuplicateField(String),
    #[error("{} is part of its files' names, so it must be letters, digits and `_`", quoted(.0))]
    InvalidField(String),
    #[error(
        "a layer that has no `files` lies beside the RON files, so their glob must end in `.ron`"
    )]
    NoPlace,
    #[error("an empty cell is 0 in a layer that has no palette")]
    EmptyWithoutPalette,
}

impl Layer {
    /// The layers of a collection whose RON files match `ron_glob`.
    pub(super) fn all(
        definitions: &[GridDefinition],
        ron_glob: &str,
        encoding: Encoding,
    ) -> Result<Vec<Self>, LayerError> {
        let mut layers = Vec::<Self>::new();
        for definition in definitions {
            let field = &definition.field;
            if (layers.iter()).any(|other| other.field.eq_ignore_ascii_case(field)) {
                return Err(LayerError::DuplicateField(field.clone()));
            }
            layers.push(Self::new(definition, ron_glob, encoding)?);
        }
        let mut starters = layers.iter().map(|layer| layer.initial.size());
        let size = starters.find(|[width, _]| *width > 0).unwrap_or_else(|| {
            let has_tilesets = layers.iter().any(|layer| layer.palette.uses_tilesets());
            let [width, height] = if has_tilesets {
                NEW_LEVEL_SIZE
            } else {
                NEW_GRID_SIZE
            };
            let singles = layers
                .iter()
                .map(|layer| layer.palette.unique_kinds().len());
            [singles.fold(width, usize::max), height]
        });
        for Self {
            initial, palette, ..
        } in &mut layers
        {
            let has_starter = initial.width() > 0;
            *initial = initial.resized(size, [0, 0], palette.empty);
            for (x, single) in palette.unique_kinds().into_iter().enumerate() {
                let mut tiles = palette.tiles.iter().filter(|_| !has_starter);
                if let Some(tile) = tiles.find(|tile| tile.exactly_one.as_deref() == Some(single)) {
                    initial.set([x, 0], tile.code);
                }
            }
        }
        Ok(layers)
    }

    fn new(
        definition: &GridDefinition,
        ron_glob: &str,
        encoding: Encoding,
    ) -> Result<Self, LayerError> {
        let (field, palette) = (definition.field.clone(), palette_of(definition)?);
        if field == "id" {
            return Err(LayerError::FillsId);
        }
        let (suffix, glob) = match &definition.files {
            Some(glob) => (String::new(), glob.clone()),
            None if is_variant_name(&field) => {
                let stem = ron_glob.strip_suffix(".ron").ok_or(LayerError::NoPlace)?;
                (format!(".{field}"), format!("{stem}.{field}.csv"))
            }
            None => return Err(LayerError::InvalidField(field)),
        };
        Ok(Self {
            field,
            style: definition.style,
            initial: Grid::from_rows(&definition.starter, palette.empty),
            suffix,
            format: palette.format(encoding),
            files: FilePattern::new(&glob, "csv")?,
            palette,
        })
    }

    /// Whether its files have its name in theirs, and lie beside the RON files.
    pub fn is_named(&self) -> bool {
        !self.suffix.is_empty()
    }

    /// Its file for the record `id`: in `folder`, where the glob allows.
    pub fn path_for(&self, id: &str, folder: Option<&ProjectPath>) -> Option<ProjectPath> {
        let beside = folder.map(|folder| folder.join(&format!("{id}{}.csv", self.suffix)));
        beside
            .filter(|path| self.files.matches(path))
            .or_else(|| self.files.path_for(id))
    }
}

fn palette_of(definition: &GridDefinition) -> Result<Palette, LayerError> {
    let tiles = definition.palette.clone();
    let first = tiles.first().map(|tile| tile.code);
    let palette = Palette {
        empty: definition.empty.or(first).unwrap_or(0),
        tiles,
        drops_margins: definition.drops_margins,
        max_side: definition.max_side.unwrap_or(MAX_GRID_SIDE),
    };
    if palette.uses_tilesets() {
        return match palette.empty {
            0 => Ok(palette),
            _ => Err(LayerError::EmptyWithoutPalette),
        };
    }
    for (index, tile) in palette.tiles.iter().enumerate() {
        if (palette.tiles[..index].iter()).any(|other| other.code == tile.code) {
            return Err(LayerError::DuplicateTile(tile.code));
        }
    }
    let unknown = (palette.tiles.iter().filter_map(|tile| tile.over))
        .chain([palette.empty])
        .chain(definition.starter.iter().flatten().copied())
        .find(|&code| palette.tile(code).is_none());
    unknown.map_or(Ok(palette), |code| Err(LayerError::UnknownTile(code)))
}
