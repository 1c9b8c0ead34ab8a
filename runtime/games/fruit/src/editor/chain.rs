//! The page of the chain: what can be done with it, and its findings, around the drawing.

use egui::{Panel, ScrollArea, Ui};
use playbench_authoring::new_id_error;
use playbench_core::{Address, Finding, Project, RecordType};
use playbench_editor::widgets::{finding_note, labelled_button_if};
use playbench_editor::{Cache, EditorContext, show_load_errors};
use playbench_player::window::TryRequest;
use playbench_sim::Game;
use playbench_ui::Icon;
use playbench_ui::widgets::labelled_button;
use serde_json::json;

use super::drawing::{Drawing, pack, rounded};
use crate::rules::{Content, FruitMerge, Input};
use crate::schema::{Fruit, MAX_LEVEL, MAX_SCORE, RADII, Settings};

/// It is as high with no finding as with many, so that the drawing keeps its place.
const NOTES_HEIGHT: f32 = 44.0;

#[derive(Default)]
pub(super) struct ChainPage {
    content: Cache<Result<Content, Vec<Finding>>>,
    drawing: Drawing,
}

impl ChainPage {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        let project = context.project();
        let content = match self.content.get(&project, || FruitMerge::load(&project)) {
            Ok(content) => content,
            Err(findings) => return show_load_errors(ui, context, findings),
        };
        Panel::top("chain tools").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| tools(ui, context, content))
        });
        Panel::bottom("chain notes")
            .exact_size(NOTES_HEIGHT)
            .show(ui, |ui| notes(ui, context));
        self.drawing.show(ui, context, content);
    }
}

fn tools(ui: &mut Ui, context: &mut EditorContext, content: &Content) {
    let can_grow = content.chain.iter().all(|fruit| fruit.level < MAX_LEVEL);
    let add = labelled_button_if(ui, can_grow, Icon::Plus, "Add a fruit");
    if add
        .on_hover_text("A new top level, which continues the sizes and the scores")
        .clicked()
    {
        add_fruit(context, content);
    }
    let play = labelled_button(ui, Icon::Play, "Play this box");
    if play
        .on_hover_text("Starts a game with the fruit as it is drawn here")
        .clicked()
    {
        let put = |(fruit, at): (&Fruit, egui::Pos2)| {
            Input::Put(fruit.id.clone(), [at.x.into(), at.y.into()]).to_string()
        };
        let under_line = content.chain.iter().zip(pack(content));
        let under_line =
            under_line.filter(|(fruit, at)| at.y + content.radius(fruit) < content.line_height());
        context.play(TryRequest {
            address: Settings::address(&content.settings.id),
            is_fresh: true,
            commands: under_line.map(put).collect(),
        });
    }
}

fn notes(ui: &mut Ui, context: &EditorContext) {
    let is_ours = |address: &Address| {
        [Fruit::COLLECTION, Settings::COLLECTION].contains(&address.collection())
    };
    let mut findings = context
        .findings()
        .iter()
        .filter(|finding| finding.address.as_ref().is_some_and(is_ours))
        .peekable();
    ScrollArea::vertical()
        .min_scrolled_height(0.0)
        .auto_shrink(false)
        .show(ui, |ui| {
            if findings.peek().is_none() {
                ui.weak(
                    "Tags give level and radius. Drag a knob to size a fruit, the box or the \
                     line. Click a fruit to open it.",
                );
            }
            for finding in findings {
                finding_note(ui, finding);
            }
        });
}

fn free_id(project: &Project, level: u8) -> Option<String> {
    let mut ids = (u32::from(level)..1000).map(|number| format!("fruit_{number}"));
    ids.find(|id| new_id_error(project, Fruit::COLLECTION, id).is_none())
}

/// Adds a level over the top one, as far from it as that is from the one below, and opens it.
fn add_fruit(context: &mut EditorContext, content: &Content) {
    let (below, top) = match &content.chain[..] {
        [.., below, top] => (Some(below), top),
        [top] => (None, top),
        [] => return,
    };
    let level = top.level + 1;
    let Some(id) = free_id(&context.project(), level) else {
        return context.show_error("There is no free id for a new fruit".to_owned());
    };
    let growth = below
        .map(|below| top.radius - below.radius)
        .filter(|growth| *growth > 0.0);
    let radius = rounded(top.radius + growth.unwrap_or(top.radius / 4.0), &RADII);
    let score = top.score
        + top
            .score
            .saturating_sub(below.map_or(0, |below| below.score));
    let address = Fruit::address(&id);
    let values = [
        ("level", json!(level)),
        ("radius", json!(radius)),
        ("score", json!(score.min(MAX_SCORE))),
    ];
    let is_added = context.edit(&format!("New {id}"), None, |edit| {
        edit.create(&address)?;
        for (field, value) in &values {
            edit.set(&address.field(*field), value)?;
        }
        Ok(())
    });
    if is_added {
        context.pin_record(address);
    }
}
