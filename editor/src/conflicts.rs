//! Shows the two sides of a conflict, and lets a designer resolve those that Git has left in a file.

use std::ops::Range;

use egui::emath::RectTransform;
use egui::text::LayoutJob;
use egui::{
    ColorImage, Context, Frame, Margin, Pos2, Rect, RichText, ScrollArea, Sense, Stroke,
    StrokeKind, TextFormat, TextStyle, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
};
use playbench_authoring::Transaction;
use playbench_authoring::picture::level_pixels;
use playbench_core::grid::Grid;
use playbench_core::merge::{MarkedConflict, MergeSide};
use playbench_core::text::Positions;
use playbench_core::{Project, ProjectPath, codes, counted};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::labelled_button;

use crate::cache::{Cache, ProjectVersion};
use crate::context::{EditorContext, Request};
use crate::painter::paint_grid;

/// How many conflicts are shown at once, and how much of each side.
const MAX_SHOWN: usize = 50;
const MAX_SHOWN_LINES: usize = 14;
const MAX_SHOWN_CHARACTERS: usize = 900;
/// How much of a long line is shown before the first difference.
const LEAD_CHARACTERS: usize = 120;
const PICTURE_HEIGHT: f32 = 200.0;

/// The part of `own` in which it differs from `other`, in whole words.
fn differing(own: &str, other: &str) -> Range<usize> {
    let same = |(own, other): (char, char)| (own == other).then_some(own.len_utf8());
    let head: usize = own.chars().zip(other.chars()).map_while(same).sum();
    let tail: usize = own[head..]
        .chars()
        .rev()
        .zip(other[head..].chars().rev())
        .map_while(same)
        .sum();
    let start = own[..head].trim_end_matches(char::is_alphanumeric).len();
    start
        ..own.len()
            - own[own.len() - tail..]
                .trim_start_matches(char::is_alphanumeric)
                .len()
}

/// One side of a conflict, with what differs from the other side marked.
pub(crate) fn side_text(ui: &Ui, own: &str, other: &str) -> LayoutJob {
    let plain = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), colors(ui).text);
    let [own, other] = [own, other].map(|text| {
        let text = text.trim_start_matches(['\r', '\n']).trim_end();
        let indentation = playbench_core::text::indentation(text, 0);
        Vec::from_iter(
            text.lines()
                .map(|line| line.strip_prefix(indentation).unwrap_or(line)),
        )
        .join("\n")
    });
    if own.is_empty() {
        return LayoutJob::single_section(
            "(deleted)".to_owned(),
            TextFormat {
                color: colors(ui).faint,
                ..plain
            },
        );
    }
    let marked = if other.is_empty() {
        0..0
    } else {
        differing(&own, &other)
    };
    let start = own.floor_char_boundary(marked.start.saturating_sub(LEAD_CHARACTERS));
    let lines: usize = own[start..]
        .split_inclusive('\n')
        .take(MAX_SHOWN_LINES)
        .map(str::len)
        .sum();
    let end = own.floor_char_boundary(start + lines.min(MAX_SHOWN_CHARACTERS));
    let [from, to] = [marked.start, marked.end].map(|offset| offset.clamp(start, end));
    let highlighted = TextFormat {
        background: colors(ui).warning.gamma_multiply(0.3),
        ..plain.clone()
    };
    let mut job = LayoutJob::default();
    job.append(if start > 0 { "…" } else { "" }, 0.0, plain.clone());
    job.append(&own[start..from], 0.0, plain.clone());
    job.append(&own[from..to], 0.0, highlighted);
    job.append(&own[to..end], 0.0, plain.clone());
    job.append(if end < own.len() { "…" } else { "" }, 0.0, plain);
    job
}

/// The files that have Git's conflict markers.
pub(crate) fn marked_files(project: &Project) -> Vec<ProjectPath> {
    let findings = project
        .findings()
        .iter()
        .filter(|finding| finding.code == codes::MERGE_CONFLICT.name());
    let mut paths = Vec::from_iter(findings.map(|finding| finding.file.clone()));
    paths.dedup();
    paths
}

/// The conflicts of one version of a file.
#[derive(Default)]
struct Conflicts {
    text: String,
    marked: Vec<MarkedConflict>,
    /// For a layer: how it looks if ours are kept in each conflict, and if theirs are.
    layers: Option<[ResolvedLayer; 2]>,
}

struct ResolvedLayer {
    grid: Grid,
    /// Its whole level, if it has a tileset's tiles.
    level: Option<TextureHandle>,
}

impl ResolvedLayer {
    fn of(ctx: &Context, project: &Project, path: &ProjectPath, text: String) -> Option<Self> {
        let collection = project.collection_of(path)?;
        let palette = &collection.layer_at(path)?.palette;
        let grid = palette.read(&text).ok()?;
        if !palette.uses_tilesets() {
            return Some(Self { grid, level: None });
        }
        let mut resolved = Transaction::new(project, "");
        resolved.replace_text(path, text).ok()?;
        let record = resolved
            .project()
            .records(&collection.name)
            .find(|own| own.files().any(|own| own == path))?;
        let (size, pixels) = level_pixels(
            resolved.project(),
            record,
            ctx.input(|input| input.max_texture_side) as i64,
        )?;
        let image = ColorImage::from_rgba_unmultiplied(size, pixels.as_flattened());
        Some(Self {
            grid,
            level: Some(ctx.load_texture(path.as_str(), image, TextureOptions::NEAREST)),
        })
    }
}

impl Conflicts {
    fn of(ctx: &Context, project: &Project, path: &ProjectPath) -> Self {
        let Some(text) = project
            .text(path)
            .filter(|_| marked_files(project).contains(path))
        else {
            return Self::default();
        };
        let mut conflicts = Self {
            marked: MarkedConflict::all_in(&text),
            text: text.to_string(),
            layers: None,
        };
        let [ours, theirs] = MergeSide::BOTH
            .map(|side| ResolvedLayer::of(ctx, project, path, conflicts.all_resolved(side)));
        conflicts.layers = ours.zip(theirs).map(Into::into);
        conflicts
    }

    fn all_resolved(&self, side: MergeSide) -> String {
        let mut text = self.text.clone();
        for conflict in self.marked.iter().rev() {
            conflict.resolve(&mut text, side.of(&conflict.ours, &conflict.theirs));
        }
        text
    }
}

/// The choice between the sides of each conflict in a file.
#[derive(Default)]
pub(crate) struct ConflictView {
    conflicts: Cache<Conflicts, (ProjectVersion, ProjectPath)>,
}

fn name_of(side: MergeSide) -> &'static str {
    side.of("ours", "theirs")
}

impl ConflictView {
    fn of(&mut self, ctx: &Context, project: &Project, path: &ProjectPath) -> &Conflicts {
        self.conflicts.get((project.into(), path.clone()), || {
            Conflicts::of(ctx, project, path)
        })
    }

    pub(crate) fn has_conflicts(
        &mut self,
        ctx: &Context,
        project: &Project,
        path: &ProjectPath,
    ) -> bool {
        !self.of(ctx, project, path).marked.is_empty()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, path: &ProjectPath) {
        let project = context.project();
        let conflicts = self.of(ui.ctx(), &project, path);
        let mut chosen = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(Margin::symmetric(14, 8)).show(ui, |ui| {
                ui.heading(format!("A merge left {} in {}", counted(conflicts.marked.len(), "conflict"), path.name()));
                ui.weak(
                    "All else is merged. In a merge, ours is your branch and theirs is the one that comes in. \
                     In a rebase, theirs is your own commit.",
                );
                ui.add_space(6.0);
                ui.columns(2, |columns| {
                    for (ui, side) in columns.iter_mut().zip(MergeSide::BOTH) {
                        picture(ui, &project, path, conflicts, side);
                        if labelled_button(ui, Icon::CheckCheck, &format!("Keep all of {}", name_of(side))).clicked() {
                            chosen = Some((name_of(side), conflicts.all_resolved(side)));
                        }
                    }
                });
                let mut positions = Positions::new(&conflicts.text);
                for conflict in conflicts.marked.iter().take(MAX_SHOWN) {
                    let line = format!("line {}", positions.of(conflict.range.start).0);
                    if let Some((name, kept)) = choice(ui, conflict, conflict.place.as_ref().unwrap_or(&line), path) {
                        let mut text = conflicts.text.clone();
                        conflict.resolve(&mut text, &kept);
                        chosen = Some((name, text));
                    }
                }
            });
        });
        if let Some((name, text)) = chosen
            && context.edit(&format!("Keep {name} in {}", path.name()), None, |edit| {
                edit.replace_text(path, text)
            })
        {
            match &marked_files(&context.project())[..] {
                [] => context.show_status(
                    "No conflict is left. Save, and then finish the merge in Git".to_owned(),
                ),
                marked if marked.contains(path) => {}
                [next, ..] => context
                    .requests
                    .push(Request::ShowSource(next.clone(), None)),
            }
        }
    }
}

/// A side's whole grid, with the cells in which the other's differs outlined.
fn picture(
    ui: &mut Ui,
    project: &Project,
    path: &ProjectPath,
    conflicts: &Conflicts,
    side: MergeSide,
) -> Option<()> {
    let ([ours, theirs], layer) = (
        conflicts.layers.as_ref()?,
        project.collection_of(path)?.layer_at(path)?,
    );
    let (own, other) = side.of((ours, theirs), (theirs, ours));
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), PICTURE_HEIGHT), Sense::hover());
    let cells = Rect::from_min_size(
        Pos2::ZERO,
        Vec2::from(own.grid.size().map(|side| side as f32)),
    );
    let to_screen = match &own.level {
        Some(texture) => {
            let size = texture.size_vec2() * (rect.size() / texture.size_vec2()).min_elem();
            let fitted = Rect::from_center_size(rect.center(), size);
            egui::Image::new(texture).paint_at(ui, fitted);
            RectTransform::from_to(cells, fitted)
        }
        None => paint_grid(ui, project, &layer.palette, &own.grid, rect),
    };
    let (own, other) = (&own.grid, &other.grid);
    for ([x, y], _) in own
        .cells()
        .filter(|&(cell, code)| own.size() == other.size() && other.get(cell) != Some(code))
    {
        let cell =
            to_screen.transform_rect(Rect::from_min_size(pos2(x as f32, y as f32), Vec2::ONE));
        ui.painter().rect_stroke(
            cell,
            0,
            Stroke::new(2.0, colors(ui).error),
            StrokeKind::Inside,
        );
    }
    Some(())
}

/// Returns what is kept, in a word and as text, once that is chosen.
fn choice(
    ui: &mut Ui,
    conflict: &MarkedConflict,
    place: &str,
    path: &ProjectPath,
) -> Option<(&'static str, String)> {
    let mut chosen = None;
    let mut button = |ui: &mut Ui, name, kept: &dyn Fn() -> String| {
        if labelled_button(ui, Icon::Check, &format!("Keep {name}"))
            .accessible_name(format!("Keep {name} at {place}"))
            .clicked()
        {
            chosen = Some((name, kept()));
        }
    };
    ui.add_space(10.0);
    ui.label(RichText::new(place).color(colors(ui).accent));
    ui.columns(2, |columns| {
        for (ui, side) in columns.iter_mut().zip(MergeSide::BOTH) {
            let (own, other) = side.of(
                (&conflict.ours, &conflict.theirs),
                (&conflict.theirs, &conflict.ours),
            );
            ui.vertical(|ui| {
                Frame::new()
                    .fill(colors(ui).deep)
                    .corner_radius(6)
                    .inner_margin(8)
                    .show(ui, |ui| {
                        ui.set_width(ui.available_width());
                        ui.label(side_text(ui, own, other));
                    });
                ui.horizontal(|ui| {
                    button(ui, name_of(side), &|| own.clone());
                    // Without the driver, Git makes a conflict of two records that were both added.
                    if side == MergeSide::Theirs
                        && conflict.place.is_none()
                        && path.has_extension("ron")
                    {
                        button(ui, "both", &|| conflict.ours.clone() + &conflict.theirs);
                    }
                });
            });
        }
    });
    chosen
}
