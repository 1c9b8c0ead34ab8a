//! A record's tab: its painter if it has a grid, its form, and its uses.

use egui::{Align, Frame, Layout, Margin, RichText, ScrollArea, Ui};
use playbench_core::tooling::{Mention, Record};
use playbench_core::{Address, Project};
use playbench_player::window::Icon;
use playbench_player::window::widgets::{icon_button, labelled_button};

use crate::commands::Command;
use crate::derived::Derived;
use crate::desk::{Desk, Request};
use crate::dock::Tab;
use crate::form::Form;
use crate::painter::Painter;
use crate::panels::finding_note;
use crate::specialist::{Specialist, Specialists};
use crate::used_by;
use crate::widgets::{placeholder, words_width};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Paint,
    /// A view that the record's game has for it.
    Own(&'static str),
    Fields,
    Uses,
}

#[derive(Default)]
pub(crate) struct RecordView {
    /// With none, it is the first that the record has.
    pub(crate) side: Option<Side>,
    uses: Derived<Vec<Mention>>,
    painter: Painter,
    /// The value to bring into view.
    reveal: Option<Address>,
}

impl RecordView {
    /// Whether it is on a view of its game's, if its game has one for it.
    pub(crate) fn shows_own_side(&self) -> bool {
        matches!(self.side, None | Some(Side::Own(_)))
    }

    /// Brings a field or a cell into view.
    pub(crate) fn reveal(&mut self, project: &Project, address: &Address) {
        if let Some(record) = project
            .record(address)
            .filter(|_| !address.steps().is_empty())
        {
            let cell = record.cell_at(address.steps());
            self.side = cell.is_none().then_some(Side::Fields);
            self.reveal = cell.is_none().then(|| address.clone());
            cell.filter(|_| address.steps().len() > 1)
                .into_iter()
                .for_each(|cell| self.painter.reveal(cell));
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        specialists: &mut Specialists,
        address: &Address,
    ) {
        let project = desk.project();
        let Some(record) = project.record(address) else {
            let reason = project.find(address).err().unwrap_or_default();
            return placeholder(ui, format!("This record is not there now.\n{reason}"));
        };
        let specialist = specialists.of(record.collection().game);
        let own = specialist
            .iter()
            .flat_map(|specialist| specialist.sides(address.collection()))
            .map(|name| Side::Own(name));
        let sides: Vec<Side> = record
            .collection()
            .grid
            .iter()
            .map(|_| Side::Paint)
            .chain(own)
            .chain([Side::Fields, Side::Uses])
            .collect();
        Frame::new()
            .inner_margin(Margin::symmetric(10, 6))
            .show(ui, |ui| {
                ui.horizontal(|ui| self.header(ui, desk, record, &sides))
            });
        let side = self.side.unwrap_or(sides[0]);
        if let Side::Own(name) = side {
            return specialist
                .into_iter()
                .for_each(|specialist| specialist.show_side(name, ui, desk, record));
        }
        if side == Side::Uses {
            let uses = self.uses.get(&project, || project.uses_of(address));
            Frame::new()
                .inner_margin(Margin::symmetric(10, 6))
                .show(ui, |ui| {
                    uses.is_empty()
                        .then(|| ui.weak(format!("Nothing refers to {}.", record.id())));
                    used_by::list(ui, desk, address, uses, f32::INFINITY);
                });
            return;
        }
        if side == Side::Paint {
            return self
                .painter
                .show(ui, desk, specialist.and_then(Specialist::grids), record);
        }
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            Frame::new()
                .inner_margin(Margin::symmetric(14, 6))
                .show(ui, |ui| {
                    if let Some(damage) = record.damage() {
                        finding_note(ui, damage);
                        if labelled_button(ui, Icon::Code, "Mend it in the source").clicked() {
                            desk.requests.push(Request::ShowSource(
                                damage.file.clone(),
                                Some(damage.span.start()),
                            ));
                        }
                        ui.disable();
                    }
                    Form::new(desk, &project, record, self.reveal.take()).show(ui);
                });
        });
    }

    fn header(&mut self, ui: &mut Ui, desk: &mut Desk, record: Record<'_>, sides: &[Side]) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut run = |is_clicked: bool, command| {
                desk.requests
                    .extend(is_clicked.then(|| Request::Run(command, record.address().into())))
            };
            if record.collection().game.is_some() {
                run(
                    labelled_button(ui, Icon::Play, "Play")
                        .on_hover_text("Play this (F5)")
                        .clicked(),
                    Command::Play,
                );
            }
            run(
                icon_button(ui, Icon::Trash2, "Delete record").clicked(),
                Command::Delete,
            );
            run(
                icon_button(ui, Icon::Copy, "Duplicate record").clicked(),
                Command::Duplicate,
            );
            run(
                icon_button(ui, Icon::Pencil, "Rename record").clicked(),
                Command::Rename,
            );
            run(
                icon_button(ui, Icon::Code, "Show source").clicked(),
                Command::Source,
            );
            ui.separator();
            let project = desk.project();
            let uses = format!(
                "Used by {}",
                self.uses
                    .get(&project, || project.uses_of(&record.address()))
                    .len()
            );
            for &side in sides.iter().rev() {
                let name = match side {
                    Side::Paint => "Paint",
                    Side::Own(name) => name,
                    Side::Fields => "Fields",
                    Side::Uses => &uses,
                };
                ui.selectable_label(self.side.unwrap_or(sides[0]) == side, name)
                    .clicked()
                    .then(|| self.side = Some(side));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(record.id()).heading()).truncate())
                    .on_hover_text(record.file().as_str());
                let collection = &record.collection().name;
                let words = format!("in {collection}");
                if words_width(ui, &words) < ui.available_width() {
                    let link = ui.link(words).on_hover_text("Show its table (Ctrl+T)");
                    desk.requests.extend(
                        link.clicked()
                            .then(|| Request::Keep(Tab::Table(collection.clone()))),
                    );
                }
            });
        });
    }
}
