//! Reads a Tiled map, with the tilesets and the templates that it names, and refuses what a level cannot be.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use playbench_core::files::read_file;
use playbench_core::limits::{MAX_GRID_SIDE, MAX_LAYERS, MAX_TILE_SIDE};
use playbench_core::text::Encoding;
use playbench_core::wording::quoted;
use playbench_core::{Color, LayerStyle};

use super::data::{CHUNK_SIDE, Chunk, join_gid, split_gid, take_chunks, take_size};
use super::properties::{color_from_tiled, take_properties};
use super::xml::{Checked, Element};

/// The attribute by which what is kept of an infinite map says where its first cell is.
pub(super) const ORIGIN: &str = "origin";
/// The global ids that are set aside for each tileset which only a template has.
const TEMPLATE_GIDS: u32 = 1 << 20;

pub(super) struct TiledMap {
    /// All that is not in one of the other fields. It has an element for each layer.
    pub(super) rest: Element,
    pub(super) size: [usize; 2],
    pub(super) cell_size: [u32; 2],
    /// The place in the map of the level's first cell.
    pub(super) origin: [i64; 2],
    pub(super) properties: Vec<Element>,
    pub(super) tilesets: Vec<TiledTileset>,
    pub(super) layers: Vec<TileLayer>,
    pub(super) object_layers: Vec<ObjectLayer>,
    pub(super) notes: Vec<String>,
}

pub(super) struct TiledTileset {
    pub(super) first_gid: u32,
    pub(super) element: Element,
    /// The file that it stands in.
    pub(super) file: PathBuf,
}

pub(super) struct TileLayer {
    pub(super) name: String,
    pub(super) style: LayerStyle,
    pub(super) chunks: Vec<Chunk>,
}

pub(super) struct ObjectLayer {
    pub(super) name: String,
    /// The pixels by which its objects are moved.
    pub(super) offset: [f64; 2],
    pub(super) objects: Vec<Element>,
}

/// How a layer is drawn, with what the groups around it add.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    is_hidden: bool,
    opacity: f64,
    tint: [u8; 4],
    offset: [f64; 2],
}

impl Look {
    const PLAIN: Self = Self {
        is_hidden: false,
        opacity: 1.0,
        tint: [u8::MAX; 4],
        offset: [0.0; 2],
    };

    /// Takes an element's own look, and adds it to this.
    fn take(self, element: &mut Element) -> Checked<Self> {
        let invalid = |element: &Element| element.error("its `tintcolor` is no colour");
        let tint = element
            .take("tintcolor")
            .map(|text| color_from_tiled(&text).ok_or_else(|| invalid(element)));
        let Color(tint) = tint.transpose()?.unwrap_or(Color(Self::PLAIN.tint));
        Ok(Self {
            is_hidden: (element.take_number("visible", Some(1))? == 0) || self.is_hidden,
            opacity: self.opacity
                * element
                    .take_number("opacity", Some(1.0_f64))?
                    .clamp(0.0, 1.0),
            tint: [0, 1, 2, 3]
                .map(|own| ((u32::from(tint[own]) * u32::from(self.tint[own]) + 127) / 255) as u8),
            offset: [
                self.offset[0] + element.take_number("offsetx", Some(0.0))?,
                self.offset[1] + element.take_number("offsety", Some(0.0))?,
            ],
        })
    }

    fn style(self) -> LayerStyle {
        LayerStyle {
            hidden: self.is_hidden,
            opacity: self.opacity,
            tint: Some(Color(self.tint)).filter(|_| self.tint != Self::PLAIN.tint),
            offset: (self.offset[0] as i16, self.offset[1] as i16),
        }
    }
}

/// Gives an element the attributes of a style.
pub(super) fn set_style(element: &mut Element, style: LayerStyle) {
    element.set_unless("visible", u8::from(!style.hidden), 1);
    element.set_unless("opacity", style.opacity, 1.0);
    if let Some(tint) = style.tint {
        element.set("tintcolor", super::properties::color_to_tiled(tint));
    }
    element.set_unless("offsetx", style.offset.0, 0);
    element.set_unless("offsety", style.offset.1, 0);
}

/// The elements of a map or a group that are layers of this kind, from the bottom up.
pub(super) fn layers_in<'a>(parent: &'a mut Element, kind: &str) -> Vec<&'a mut Element> {
    let mut layers = Vec::new();
    for child in &mut parent.children {
        if child.name == kind {
            layers.push(child);
        } else if child.name == "group" {
            layers.extend(layers_in(child, kind));
        }
    }
    layers
}

fn parse(bytes: &[u8], root: &str) -> Checked<Element> {
    let text = Encoding::default()
        .decode(bytes)
        .map_err(|error| error.to_string())?;
    Element::parse(&text, root)
}

/// The file that `source` names in `file`.
pub(super) fn beside(file: &Path, source: &str) -> PathBuf {
    file.parent()
        .unwrap_or(Path::new(""))
        .join(source.replace('\\', "/"))
}

/// Reads the file that an element names.
fn read_named(
    element: &Element,
    file: &Path,
    source: &str,
    root: &str,
) -> Checked<(Element, PathBuf)> {
    let path = beside(file, source);
    let read = read_file(&path).map_err(|error| format!("it cannot be read: {error}"));
    match read.and_then(|bytes| parse(&bytes, root)) {
        Ok(own) => Ok((own, dunce::canonicalize(&path).unwrap_or(path))),
        Err(reason) => Err(element.error(format_args!("{}: {reason}", quoted(source)))),
    }
}

impl TiledTileset {
    fn read(mut element: Element, file: &Path) -> Checked<Self> {
        let first_gid = element.take_number("firstgid", None)?;
        let (element, file) = match element.take("source") {
            Some(source) => read_named(&element, file, &source, "tileset")?,
            None => (element, file.to_owned()),
        };
        Ok(Self {
            first_gid,
            element,
            file,
        })
    }
}

impl TiledMap {
    pub(super) fn read(file: &Path, bytes: &[u8]) -> Checked<Self> {
        let mut rest = parse(bytes, "map")?;
        let orientation = rest.take("orientation").unwrap_or_default();
        if orientation != "orthogonal" {
            return Err(rest.error(format_args!(
                "it is {}, and only an orthogonal map can be a level",
                quoted(&orientation)
            )));
        }
        let cell_size: [u32; 2] = [
            rest.take_number("tilewidth", None)?,
            rest.take_number("tileheight", None)?,
        ];
        if cell_size
            .iter()
            .any(|side| !(1..=MAX_TILE_SIDE).contains(side))
        {
            return Err(rest.error(format_args!(
                "a side of its tiles must be from 1 to {MAX_TILE_SIDE} pixels"
            )));
        }
        let is_infinite = rest.get("infinite") == Some("1");
        let mut map = Self {
            size: if is_infinite {
                [1, 1]
            } else {
                take_size(&mut rest)?
            },
            cell_size,
            origin: [0, 0],
            properties: take_properties(&mut rest),
            tilesets: Vec::new(),
            layers: Vec::new(),
            object_layers: Vec::new(),
            notes: Vec::new(),
            rest: Element::default(),
        };
        for tileset in rest.take_children("tileset") {
            map.tilesets.push(TiledTileset::read(tileset, file)?);
        }
        map.tilesets.sort_by_key(|tileset| tileset.first_gid);
        map.take_layers(&mut rest, Look::PLAIN, is_infinite)?;
        map.fill_in_templates(file)?;
        if is_infinite {
            map.find_bounds().map_err(|reason| rest.error(reason))?;
            rest.set(ORIGIN, format_args!("{},{}", map.origin[0], map.origin[1]));
        }
        for written_anew in ["version", "tiledversion", "nextlayerid", "nextobjectid"] {
            rest.take(written_anew);
        }
        rest.drop_usual(&[
            ("infinite", "0"),
            ("renderorder", "right-down"),
            ("compressionlevel", "-1"),
        ]);
        let overlaps = |tileset: &TiledTileset| {
            let size =
                ["tilewidth", "tileheight"].map(|side| tileset.element.get(side)?.parse().ok());
            size != cell_size.map(Some)
        };
        if let Some(order) = rest
            .get("renderorder")
            .filter(|_| map.tilesets.iter().any(overlaps))
        {
            let message = format!(
                "its tiles overlap in the order {}, and a level's are drawn `right-down`",
                quoted(order)
            );
            return Err(rest.error(message));
        }
        Ok(Self { rest, ..map })
    }

    /// Takes the cells and the objects out of the layers of a map or a group.
    fn take_layers(
        &mut self,
        parent: &mut Element,
        around: Look,
        is_infinite: bool,
    ) -> Checked<()> {
        let is_layer = |child: &&mut Element| {
            matches!(
                &*child.name,
                "group" | "layer" | "objectgroup" | "imagelayer"
            )
        };
        for element in parent.children.iter_mut().filter(is_layer) {
            let (look, name) = (
                around.take(element)?,
                element.get("name").unwrap_or_default().to_owned(),
            );
            element.drop_usual(&[("x", "0"), ("y", "0"), ("mode", "normal")]);
            if let Some(mode) = element.get("mode") {
                return Err(element.error(format_args!(
                    "it has the blend mode {}, which a layer cannot have",
                    quoted(mode)
                )));
            }
            match &*element.name {
                "group" => {
                    if look != around {
                        self.notes.push(format!("the group {} gives its opacity, tint, offset and visibility to its layers", quoted(&name)));
                    }
                    self.take_layers(element, look, is_infinite)?;
                }
                "layer" => self.take_tile_layer(element, name, look, is_infinite)?,
                "objectgroup" => {
                    set_style(
                        element,
                        LayerStyle {
                            offset: (0, 0),
                            ..look.style()
                        },
                    );
                    let objects = element.take_children("object");
                    self.object_layers.push(ObjectLayer {
                        name,
                        offset: look.offset,
                        objects,
                    });
                }
                _ => {
                    set_style(element, look.style());
                    element.set_unless("offsetx", look.offset[0], 0.0);
                    element.set_unless("offsety", look.offset[1], 0.0);
                    self.notes.push(format!(
                        "the image layer {} is kept for Tiled, and is not shown",
                        quoted(&name)
                    ));
                }
            }
        }
        Ok(())
    }

    fn take_tile_layer(
        &mut self,
        element: &mut Element,
        name: String,
        look: Look,
        is_infinite: bool,
    ) -> Checked<()> {
        let style = look.style();
        if <[i16; 2]>::from(style.offset).map(f64::from) != look.offset
            || element.get("x").or(element.get("y")).is_some()
        {
            return Err(
                element.error("a layer can be moved only by whole pixels, and at most 32,767")
            );
        }
        if self.layers.len() == MAX_LAYERS {
            return Err(element.error(format_args!(
                "a level can have at most {MAX_LAYERS} tile layers"
            )));
        }
        let chunks = take_chunks(element, is_infinite)?;
        let is_outside =
            |(cell, _): ([i64; 2], u32)| (0..2).any(|axis| cell[axis] >= self.size[axis] as i64);
        if !is_infinite && chunks.iter().flat_map(Chunk::cells).any(is_outside) {
            return Err(element.error("it is larger than its map"));
        }
        for side in ["width", "height"] {
            element.take(side);
        }
        self.layers.push(TileLayer {
            name,
            style,
            chunks,
        });
        Ok(())
    }

    /// An infinite map becomes the blocks in which it has tiles, as Tiled draws it.
    fn find_bounds(&mut self) -> Checked<()> {
        let cells = || {
            self.layers
                .iter()
                .flat_map(|layer| &layer.chunks)
                .flat_map(Chunk::cells)
        };
        let blocks = |axis: usize| cells().map(move |(cell, _)| cell[axis].div_euclid(CHUNK_SIDE));
        let (mut origin, mut size) = ([0; 2], [1; 2]);
        for axis in 0..2 {
            if let Some((first, last)) = blocks(axis).min().zip(blocks(axis).max()) {
                (origin[axis], size[axis]) = (
                    first * CHUNK_SIDE,
                    ((last - first + 1) * CHUNK_SIDE) as usize,
                );
            }
        }
        if size.iter().any(|side| *side > MAX_GRID_SIDE) {
            return Err(format!(
                "its tiles span {} × {} cells, and the limit is {MAX_GRID_SIDE} × {MAX_GRID_SIDE}",
                size[0], size[1]
            ));
        }
        (self.origin, self.size) = (origin, size);
        self.notes.push(format!(
            "the map is infinite: the level is its {} × {} cells from {}, {} on",
            size[0], size[1], origin[0], origin[1]
        ));
        Ok(())
    }

    /// Gives each object the values of its template.
    fn fill_in_templates(&mut self, file: &Path) -> Checked<()> {
        let (mut layers, mut templates) = (std::mem::take(&mut self.object_layers), HashMap::new());
        for object in layers.iter_mut().flat_map(|layer| &mut layer.objects) {
            let Some(source) = object.take("template") else {
                continue;
            };
            if !templates.contains_key(&source) {
                let (template, path) = read_named(object, file, &source, "template")?;
                let template = self
                    .object_of(template, &path)
                    .map_err(|reason| format!("{}: {reason}", quoted(&source)))?;
                self.notes.push(format!(
                    "objects get their own copy of the template {}",
                    quoted(&source)
                ));
                templates.insert(source.clone(), template);
            }
            let mut template: Element = templates[&source].clone();
            let (own, mut properties) = (take_properties(object), take_properties(&mut template));
            properties.retain(|given| own.iter().all(|own| own.get("name") != given.get("name")));
            properties.extend(own);
            if object.children.is_empty() {
                object.children = template.children;
            }
            object.add_list("properties", properties);
            for (name, value) in template.attributes {
                object.attributes.entry(name).or_insert(value);
            }
        }
        self.object_layers = layers;
        Ok(())
    }

    /// The object of a template, with its tile as one of this map's.
    fn object_of(&mut self, mut template: Element, file: &Path) -> Checked<Element> {
        let mut object = template.take_child("object").ok_or("it has no object")?;
        let Some(tileset) = template.take_child("tileset") else {
            return Ok(object);
        };
        let mut tileset = TiledTileset::read(tileset, file)?;
        let (gid, orientation) = split_gid(object.take_number("gid", None)?);
        let tile = gid
            .checked_sub(tileset.first_gid)
            .filter(|tile| *tile < TEMPLATE_GIDS);
        let known = self
            .tilesets
            .iter()
            .find(|known| known.file == tileset.file);
        let first_gid = known.map(|known| known.first_gid).unwrap_or_else(|| {
            let last = self.tilesets.last().map_or(0, |last| last.first_gid);
            tileset.first_gid = last.saturating_add(TEMPLATE_GIDS);
            self.tilesets.push(tileset);
            last.saturating_add(TEMPLATE_GIDS)
        });
        let gid = tile
            .map(|tile| first_gid.saturating_add(tile))
            .filter(|gid| split_gid(*gid).0 == *gid);
        let gid = gid.ok_or_else(|| object.error("its tile is none of its tileset's"))?;
        Ok(object.with("gid", join_gid(gid, orientation)))
    }
}
