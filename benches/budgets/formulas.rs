//! What rules, computed fields and a search cost on the large project.

use playbench_authoring::search::Search;
use playbench_authoring::{Transaction, Workspace};
use playbench_core::Address;
use playbench_formulas::Evaluation;

use crate::large::{OF_OTHERS, OF_THE_RECORD, WHOLE, add_formulas};
use crate::loading::{RUNS, checked};
use crate::report::{Report, median, milliseconds};

pub(crate) fn rules(report: &mut Report) {
    let folders = [(); 3].map(|()| WHOLE.generate().0);
    add_formulas(folders[1].path(), OF_THE_RECORD);
    add_formulas(folders[2].path(), OF_OTHERS);
    let round = |_| folders.each_ref().map(|own| checked(own.path()).seconds);
    let rounds = Vec::from_iter((0..RUNS).map(round));
    let [plain, own, others] = [0, 1, 2].map(|side| median(rounds.iter().map(|round| round[side])));
    for (what, seconds) in [("the record", own), ("other records too", others)] {
        report.row(
            format_args!("`check` with ten rules and three computed fields that read {what}"),
            seconds <= 2.0 * plain,
            format_args!(
                "{seconds:.3} s, {:.2} × its {plain:.3} s without",
                seconds / plain
            ),
            "2 ×",
        );
    }

    let project = crate::open(folders[2].path());
    let evaluation = Evaluation::of(&project);
    let (mut times, mut counts) = (Vec::new(), Vec::new());
    for number in 0..RUNS {
        let price = Address::new("items", format!("item_{}", number * 997)).field("price");
        let mut edit = Transaction::new(&project, "Set");
        edit.set(&price, &7.into()).expect("it is a price");
        times.push(milliseconds(|| {
            counts.push(evaluation.updated(edit.project()).evaluated_records());
        }));
    }
    let most = counts.into_iter().max().unwrap_or_default();
    report.row(
        "The formulas after an edit of a price",
        (1..=100).contains(&most),
        format_args!("{most} records at most, in {:.1} ms", median(times)),
        "the record, and those that refer to it",
    );
}

pub(crate) fn search(report: &mut Report) {
    let (folder, _) = WHOLE.generate();
    let workspace = Workspace::open(folder.path(), Vec::new()).expect("the project opens");
    for (text, is_whole) in [("item_4321", false), ("kettle", false), ("Epic", true)] {
        let search = Search {
            text: text.to_owned(),
            is_whole,
            matches_case: false,
        };
        let found = search.run(workspace.project()).len();
        let time = median((0..RUNS).map(|_| milliseconds(|| search.run(workspace.project()))));
        let how = if is_whole { " as a whole value" } else { "" };
        report.row(
            format_args!("A search for `{text}`{how}"),
            found > 0 && time <= 100.0,
            format_args!("{time:.0} ms for {found} values"),
            "100 ms",
        );
    }
}
