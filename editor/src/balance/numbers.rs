//! Picks a number in the content, and a range for it.

use egui::{DragValue, Ui};
use playbench_core::{Address, Project};
use playbench_lab::tune::Number;

use super::picker;

/// A picker of one of a game's records, and one of a number in it. `chosen` is either, and so is what is picked.
pub(super) fn pick_number(
    ui: &mut Ui,
    project: &Project,
    game: &str,
    chosen: Option<&Address>,
) -> Option<Address> {
    let record = chosen.and_then(|address| project.record(address));
    let records = || {
        let records = project
            .collections_of(game)
            .flat_map(|own| project.records(&own.name));
        records.map(|record| record.address().to_string()).collect()
    };
    let shown = record.map_or_else(|| "none".to_owned(), |record| record.address().to_string());
    if let Some(other) = picker(ui, project, "Record", &shown, records) {
        return other.parse().ok();
    }
    let numbers = || {
        record
            .into_iter()
            .flat_map(|own| Number::all_in(project, own))
    };
    // A record may be a number itself.
    let name = |address: &Address| match address.path() {
        path if path.is_empty() => address.id().to_owned(),
        path => path,
    };
    let shown = chosen
        .filter(|own| Number::at(project, own).is_ok())
        .map(name);
    let names = || numbers().map(|number| name(&number.address)).collect();
    let picked = picker(
        ui,
        project,
        "Number",
        shown.as_deref().unwrap_or("none"),
        names,
    );
    let picked = picked.filter(|_| record.is_some())?;
    numbers()
        .map(|number| number.address)
        .find(|address| name(address) == picked)
}

/// Fields for the two ends of a range of `number`.
pub(super) fn range_fields(ui: &mut Ui, number: &Number, ends: &mut [f64; 2]) {
    for (name, end) in ["From", "to"].into_iter().zip(ends) {
        let label = ui.label(name);
        let field = DragValue::new(end)
            .range(number.range[0]..=number.range[1])
            .speed(if number.value == 0.0 {
                0.1
            } else {
                number.value.abs() / 100.0
            });
        ui.add(field.max_decimals(if number.is_whole { 0 } else { 6 }))
            .labelled_by(label.id);
    }
}
