//! The cells of a Tiled layer, in each of its encodings.

use std::io::Read;

use base64::Engine;
use playbench_core::limits::MAX_GRID_SIDE;
use playbench_core::tileset::Orientation;
use playbench_core::wording::{counted, quoted};

use super::xml::{Checked, Element};

/// The cells on a side of the blocks that an infinite map is made of.
pub(super) const CHUNK_SIDE: i64 = 16;

const FLIPS: [u32; 3] = [1 << 31, 1 << 30, 1 << 29];

/// A cell's global id without its flips, and those.
pub(super) fn split_gid(gid: u32) -> (u32, Orientation) {
    let [across, down, diagonal] = FLIPS.map(|flag| gid & flag != 0);
    (
        gid & (FLIPS[2] - 1),
        Orientation {
            across,
            down,
            diagonal,
        },
    )
}

pub(super) fn join_gid(
    tile: u32,
    Orientation {
        across,
        down,
        diagonal,
    }: Orientation,
) -> u32 {
    let flags = FLIPS.into_iter().zip([across, down, diagonal]);
    tile + flags
        .map(|(flag, is_set)| flag * u32::from(is_set))
        .sum::<u32>()
}

/// A rectangle of a layer's cells.
pub(super) struct Chunk {
    pub(super) origin: [i64; 2],
    width: usize,
    gids: Vec<u32>,
}

impl Chunk {
    /// The cells that are not empty, each with its place in the map.
    pub(super) fn cells(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        let place = |index: usize| {
            [
                self.origin[0] + (index % self.width) as i64,
                self.origin[1] + (index / self.width) as i64,
            ]
        };
        let cells = self
            .gids
            .iter()
            .enumerate()
            .filter(|(_, gid)| split_gid(**gid).0 != 0);
        cells.map(move |(index, gid)| (place(index), *gid))
    }
}

/// Takes the `width` and the `height` of a map, a layer or a chunk, unless they are past the limit.
pub(super) fn take_size(element: &mut Element) -> Checked<[usize; 2]> {
    let [width, height] = [
        element.take_number("width", None)?,
        element.take_number("height", None)?,
    ];
    if [width, height]
        .iter()
        .all(|side| (1..=MAX_GRID_SIDE).contains(side))
    {
        return Ok([width, height]);
    }
    Err(element.error(format_args!(
        "it is {width} × {height} cells, and the limit is {MAX_GRID_SIDE} × {MAX_GRID_SIDE}"
    )))
}

/// Takes the cells out of a layer.
pub(super) fn take_chunks(layer: &mut Element, is_infinite: bool) -> Checked<Vec<Chunk>> {
    let Some(mut data) = layer.take_child("data") else {
        return Ok(Vec::new());
    };
    let format = [data.take("encoding"), data.take("compression")].map(Option::unwrap_or_default);
    let read = |layer: &Element, holder: &Element, origin, [width, height]: [usize; 2]| {
        let gids = decode(holder, &format, width * height).map_err(|reason| layer.error(reason))?;
        Ok::<_, String>(Chunk {
            origin,
            width,
            gids,
        })
    };
    if !is_infinite {
        let size = take_size(layer)?;
        return Ok(vec![read(layer, &data, [0, 0], size)?]);
    }
    let (mut chunks, mut cells) = (Vec::new(), 0);
    for mut chunk in data.take_children("chunk") {
        let origin: [i32; 2] = [chunk.take_number("x", None)?, chunk.take_number("y", None)?];
        let size = take_size(&mut chunk)?;
        cells += size[0] * size[1];
        if cells > 4 * MAX_GRID_SIDE * MAX_GRID_SIDE {
            return Err(layer.error(format_args!(
                "it is larger than {MAX_GRID_SIDE} × {MAX_GRID_SIDE} cells, which is the limit"
            )));
        }
        chunks.push(read(layer, &chunk, origin.map(i64::from), size)?);
    }
    Ok(chunks)
}

/// The global ids in an element, of which there must be `count`.
fn decode(
    holder: &Element,
    [encoding, compression]: &[String; 2],
    count: usize,
) -> Checked<Vec<u32>> {
    let number = |text: &str| {
        text.trim()
            .parse()
            .map_err(|_| format!("{} is no tile's id", quoted(text.trim())))
    };
    let gids: Vec<u32> = match encoding.as_str() {
        "" => holder
            .children
            .iter()
            .map(|tile| number(tile.get("gid").unwrap_or("0")))
            .collect::<Checked<_>>()?,
        "csv" => holder
            .text
            .split(',')
            .take(count + 1)
            .map(number)
            .collect::<Checked<_>>()?,
        "base64" => {
            let bytes = unpack(&holder.text, compression, 4 * (count + 1))?;
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|bytes| u32::from_le_bytes(*bytes))
                .collect()
        }
        other => return Err(format!("its encoding {} is not known", quoted(other))),
    };
    match gids.len() {
        own if own > count => Err(format!(
            "its data has more than the {} of its size",
            counted(count, "cell")
        )),
        own if own < count => Err(format!(
            "its data has {}, and its size needs {count}",
            counted(own, "cell")
        )),
        _ => Ok(gids),
    }
}

/// At most `limit` bytes of what is packed in base64.
fn unpack(text: &str, compression: &str, limit: usize) -> Checked<Vec<u8>> {
    let damaged = |reason: &dyn std::fmt::Display| format!("its data is damaged: {reason}");
    let packed = base64::engine::general_purpose::STANDARD
        .decode(String::from_iter(text.split_whitespace()));
    let packed = &packed.map_err(|error| damaged(&error))?[..];
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(packed).map_err(|error| damaged(&error))?,
        ),
        other => return Err(format!("its compression {} is not known", quoted(other))),
    };
    let mut bytes = Vec::new();
    reader
        .take(limit as u64)
        .read_to_end(&mut bytes)
        .map_err(|error| damaged(&error))?;
    Ok(bytes)
}

/// The `data` of a layer, in CSV. An infinite map has the place of its first cell, and is written in chunks.
pub(super) fn data_element(rows: &[Vec<u32>], origin: Option<[i64; 2]>) -> Element {
    let csv = |rows: &[Vec<u32>]| {
        let lines = rows
            .iter()
            .map(|row| Vec::from_iter(row.iter().map(u32::to_string)).join(","));
        format!("\n{}\n", Vec::from_iter(lines).join(",\n"))
    };
    let mut data = Element::new("data").with("encoding", "csv");
    let Some(origin) = origin else {
        data.text = csv(rows);
        return data;
    };
    let side = CHUNK_SIDE as usize;
    for top in (0..rows.len()).step_by(side) {
        for left in (0..rows[top].len()).step_by(side) {
            let gid = |x: usize, y: usize| *rows.get(y).and_then(|row| row.get(x)).unwrap_or(&0);
            let block = Vec::from_iter(
                (top..top + side).map(|y| Vec::from_iter((left..left + side).map(|x| gid(x, y)))),
            );
            if block.iter().flatten().any(|gid| *gid != 0) {
                let chunk = Element::new("chunk")
                    .with("x", origin[0] + left as i64)
                    .with("y", origin[1] + top as i64);
                let mut chunk = chunk.with("width", side).with("height", side);
                chunk.text = csv(&block);
                data.children.push(chunk);
            }
        }
    }
    data
}
