//! The list of a record's uses, each a link to its place.

use egui::{Atom, AtomExt, RichText, ScrollArea, Ui};
use playbench_core::Address;
use playbench_core::project::Usage;
use playbench_ui::theme::colors;

use crate::context::{EditorContext, Request};
use crate::widgets::{SMALL_ART, list_row, small_art};

const ROW_HEIGHT: f32 = 26.0;

/// Lists the `uses` of the record at `address`. Returns whether one was followed.
pub(crate) fn list(
    ui: &mut Ui,
    context: &mut EditorContext,
    address: &Address,
    uses: &[Usage],
    height: f32,
) -> bool {
    let project = context.project();
    if let Some(cause) = project.error_hiding_uses(address.collection()) {
        ui.colored_label(
            colors(ui).warning,
            format!(
                "There may be more uses in {}, which has to be mended first.",
                cause.file
            ),
        );
    }
    let row = |ui: &mut Ui, used: &Usage| {
        let art = used
            .address
            .as_ref()
            .and_then(|user| project.record(user)?.art());
        let picture = art.map_or_else(
            || Atom::default().atom_size([SMALL_ART; 2].into()),
            |art| small_art(ui, &project, &art).into(),
        );
        let place = RichText::new(format!("{}:{}", used.file.name(), used.line));
        let atoms = (picture, used.holder().atom_shrink(true));
        list_row(ui, false, ROW_HEIGHT, atoms, place.weak().small())
            .accessible_name(used.holder())
            .clicked()
    };
    let rows = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical()
            .max_height(height)
            .auto_shrink([false, true]);
        area.show_rows(ui, ROW_HEIGHT, uses.len(), |ui, shown| {
            let mut clicked = None;
            for used in &uses[shown] {
                if row(ui, used) {
                    clicked = Some(used);
                }
            }
            clicked
        })
        .inner
    };
    let followed = ui.scope(rows).inner;
    let Some(used) = followed else {
        return false;
    };
    context.requests.push(match &used.address {
        Some(address) => Request::Show(address.clone()),
        None => Request::ShowSource(used.file.clone(), Some(used.span.start())),
    });
    true
}
