//! A diff as one page, with layers in their colours and tiles.

use base64::prelude::{BASE64_STANDARD, Engine};
use playbench_authoring::comparison::{Difference, LayerVersion, Subject};
use playbench_authoring::picture::part_png;
use playbench_core::project::Change;
use playbench_core::schema::is_emoji;

use super::{Diff, text};
use crate::markup::{escaped, page};

/// The most columns and rows that are drawn.
const MAX_SIDE: usize = 48;
/// The side of a cell.
const CELL: usize = 24;

pub(super) fn render(diff: &Diff<'_>) -> String {
    let title = escaped(&format!("{} since {}", diff.count(), diff.since));
    let mut body = vec![format!("<h1>{title}</h1>")];
    for of_one in diff.differences.chunk_by(|a, b| a.owner == b.owner) {
        let rows = String::from_iter(of_one.iter().map(|difference| row(diff, difference)));
        body.push(format!(
            "<h2>{}</h2>\n<table class=\"diff\">\n{rows}</table>",
            escaped(&of_one[0].owner)
        ));
    }
    page(&title, &body)
}

fn row(diff: &Diff<'_>, difference: &Difference) -> String {
    let name = match &difference.subject {
        Subject::Record(Change::Added(_) | Change::Removed(_)) => &difference.words,
        Subject::Record(Change::Renamed(..)) => "renamed",
        _ => &difference.part,
    };
    let mut cell = match difference
        .sides
        .as_ref()
        .map(|sides| sides.each_ref().map(|side| escaped(side)))
    {
        Some([before, after]) if before.is_empty() || after.is_empty() => {
            format!("<del>{before}</del><ins>{after}</ins>")
        }
        Some([before, after]) => format!("<del>{before}</del> → <ins>{after}</ins>"),
        None => escaped(&difference.words),
    };
    let mut layers = diff.layers_of(difference);
    // The picture of a layer of a tileset's tiles is that of its whole level.
    layers.dedup_by(|a, b| {
        [a, b]
            .iter()
            .flat_map(|own| own.versions.iter().flatten())
            .all(|own| own.layer().palette.uses_tilesets())
    });
    for layer in layers {
        let figures = ["Before", "After"].into_iter().zip(&layer.versions);
        let figures =
            figures.filter_map(|(caption, version)| Some(figure(caption, version.as_ref()?)));
        let notes = escaped(&text::notes(&layer, MAX_SIDE).join(". "));
        cell += &format!(
            "<div class=\"layers\">{}</div><div class=\"faint\">{notes}</div>",
            String::from_iter(figures)
        );
    }
    format!("<tr><th>{}</th><td>{cell}</td></tr>\n", escaped(name))
}

fn figure(caption: &str, version: &LayerVersion<'_>) -> String {
    let (window, palette) = (version.window(MAX_SIDE), &version.layer().palette);
    let [width, height] = window.each_ref().map(|cells| cells.len() * CELL);
    let (mut tiles, mut marks) = (String::new(), String::new());
    if palette.uses_tilesets() {
        tiles = match part_png(version.project, version.record, &window) {
            Ok(png) => format!(
                "<image width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" href=\"data:image/png;base64,{}\"/>",
                BASE64_STANDARD.encode(png)
            ),
            Err(reason) => {
                return format!(
                    "<p>{caption}: there is no picture, since {}</p>",
                    escaped(&reason)
                );
            }
        };
    }
    for (row, y) in window[1].clone().enumerate() {
        for (column, x) in window[0].clone().enumerate() {
            let (left, top) = (column * CELL, row * CELL);
            if let Some(tile) = version.grid.get([x, y]).and_then(|code| palette.tile(code)) {
                let color = String::from(palette.color_of(tile));
                tiles += &format!(
                    "<path d=\"M{left} {top}h{CELL}v{CELL}H{left}z\" fill=\"{color}\"><title>{}</title></path>",
                    escaped(&tile.name)
                );
                if let Some(art) = tile.art.as_ref().filter(|art| is_emoji(art.as_str())) {
                    tiles += &format!(
                        "<text x=\"{}\" y=\"{}\">{}</text>",
                        left + CELL / 2,
                        top + CELL * 3 / 4,
                        escaped(art.as_str())
                    );
                }
            }
            if version.is_changed([x, y]) {
                marks += &format!(
                    "<rect x=\"{}\" y=\"{}\" width=\"{2}\" height=\"{2}\"/>",
                    left + 1,
                    top + 1,
                    CELL - 2
                );
            }
        }
    }
    format!(
        "<figure class=\"layer\"><figcaption>{caption}</figcaption><svg width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" shape-rendering=\"crispEdges\">{tiles}{marks}</svg></figure>"
    )
}
