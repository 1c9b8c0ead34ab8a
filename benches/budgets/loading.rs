//! What `check` and `init` cost on large projects and on the sample, and what one changed file costs after that.

use std::fs;
use std::path::Path;

use playbench_authoring::Workspace;
use playbench_core::ProjectPath;

use crate::large::{self, IN_ONE_FILE, Item, Size, TENTH, WHOLE};
use crate::process::{self, Cost, MEGABYTE};
use crate::report::{Report, median, milliseconds};

pub(crate) const AS_RON: &str = "--as-ron";
pub(crate) const RUNS: usize = 11;

/// The peer: all that a game does which reads its content with `ron` alone.
pub(crate) fn deserialise(folder: &Path) {
    let files = fs::read_dir(folder.join("items")).expect("the folder is there");
    let read = |file: std::io::Result<fs::DirEntry>| {
        let text = file
            .and_then(|file| fs::read_to_string(file.path()))
            .expect("the file is there");
        ron::from_str::<Vec<Item>>(&text).expect("`ron` reads it")
    };
    let items = Vec::from_iter(files.map(read));
    println!("{} records", items.iter().map(Vec::len).sum::<usize>());
    // Freeing them is no part of reading them.
    std::mem::forget(items);
}

pub(crate) fn checked(folder: &Path) -> Cost {
    let cost = Cost::of(process::playbench(folder).arg("check"));
    assert!(
        cost.output.contains(": 0 errors, 0 warnings"),
        "{}",
        cost.output
    );
    cost
}

/// Returns the seconds and the megabytes.
fn beside_ron(report: &mut Report, size: Size) -> [f64; 2] {
    let (folder, bytes) = size.generate();
    let pair = |_| {
        [
            checked(folder.path()),
            Cost::of(process::this().arg(AS_RON).arg(folder.path())),
        ]
    };
    let pairs = Vec::from_iter((0..RUNS).map(pair));
    assert!(
        pairs
            .iter()
            .flatten()
            .all(|cost| cost.output.contains(&format!("{} records", size.records)))
    );
    let medians = |figure: fn(&Cost) -> f64| {
        [0, 1].map(|side| median(pairs.iter().map(|pair| figure(&pair[side]))))
    };
    let ([seconds, ron_seconds], [cpu, ron_cpu]) = (
        medians(|cost| cost.seconds),
        medians(|cost| cost.cpu_seconds),
    );
    let ([megabytes, _], source) = (medians(|cost| cost.peak_megabytes), bytes as f64 / MEGABYTE);
    report.row(
        format_args!("`check` on {size}, {source:.1} MB"),
        seconds <= ron_seconds,
        format_args!("{seconds:.3} s, with {cpu:.3} s of CPU"),
        format_args!("`ron`'s {ron_seconds:.3} s, with {ron_cpu:.3} s of CPU"),
    );
    // The peak of a smaller project is mostly the program's own code.
    if size.records == WHOLE.records {
        report.row(
            "its memory",
            megabytes <= 12.0 * source,
            format_args!("{megabytes:.0} MB, {:.1} × the source", megabytes / source),
            "12 ×",
        );
    }
    [seconds, megabytes]
}

pub(crate) fn check(report: &mut Report) {
    let [tenth, whole, _] = [TENTH, WHOLE, IN_ONE_FILE].map(|size| beside_ron(report, size));
    let [time, memory] = [0, 1].map(|figure| whole[figure] / tenth[figure]);
    report.row(
        "Ten times the content",
        time.max(memory) <= 12.0,
        format_args!("{time:.1} × the time, {memory:.1} × the memory"),
        "12 ×",
    );

    let sample = crate::reload::copy_of_sample();
    let mut row = |what| {
        let seconds = median((0..RUNS).map(|_| checked(sample.path()).seconds));
        report.row(
            what,
            seconds <= 0.5,
            format_args!("{seconds:.3} s"),
            "0.5 s",
        );
    };
    row("`check` on the sample");
    forget_solutions(sample.path());
    row("the same with no stored solution, so that every stage is solved");
}

pub(crate) fn init(report: &mut Report) {
    let run = |_| {
        let folder = tempfile::tempdir().expect("there is room for a folder");
        for index in 0..500 {
            let (kind, next) = (index % 10, (index + 10) % 500);
            let drop = format!("(item: \"n{next}\", chance: 0.5, effect: Some(Heal({index}))), ");
            let text = format!("(size_{kind}: (1, 2.5), drops: [{}])", drop.repeat(30));
            let place = folder.path().join(format!("kind-{kind}"));
            fs::create_dir_all(&place).expect("the folder is made");
            fs::write(place.join(format!("n{index}.ron")), text).expect("the file is written");
        }
        let cost = Cost::of(process::playbench(folder.path()).arg("init"));
        assert!(cost.output.contains("500 records"), "{}", cost.output);
        cost.seconds
    };
    let seconds = median((0..RUNS).map(run));
    report.row(
        "`init` on 500 files",
        seconds <= 2.0,
        format_args!("{seconds:.3} s"),
        "2 s",
    );
}

fn forget_solutions(folder: &Path) {
    let mut workspace =
        Workspace::open(folder, crate::games().definitions()).expect("the sample opens");
    let solutions = Vec::from_iter(
        workspace
            .project()
            .records("stages")
            .map(|stage| (stage.address().field("solution"), None)),
    );
    workspace
        .edit("Forget", |edit| edit.set_all(solutions))
        .expect("a solution is optional");
    assert!(
        !workspace
            .save()
            .expect("the copy can be written")
            .is_empty()
    );
}

pub(crate) fn one_change(report: &mut Report) {
    let (folder, _) = WHOLE.generate();
    let open = || Workspace::open(folder.path(), Vec::new()).expect("the project opens");
    let (full, mut workspace) = (median((0..RUNS).map(|_| milliseconds(open))), open());
    let added = r#"[
  (id: "new_NUMBER", name: "", price: 1, weight: 1, rarity: Rare, upgrade: None, needs: [], effects: []),"#;
    let changes = [
        ("a value", "price: ", "price: 1"),
        ("a new record", "[\n", added),
    ];
    for (what, old, new) in changes {
        let change = |number: usize| {
            let name = large::file_name(number * 37);
            let text = fs::read_to_string(folder.path().join(&name)).expect("the file is there");
            let text = text.replacen(old, &new.replace("NUMBER", &number.to_string()), 1);
            fs::write(folder.path().join(&name), text).expect("the file can be written");
            let path = [ProjectPath::new(&name).expect("it is a path")];
            milliseconds(|| assert_eq!(workspace.refresh(&path), path))
        };
        let time = median((0..2 * RUNS).map(change));
        assert_eq!(workspace.project().findings(), []);
        report.row(
            format_args!("One file of {} gets {what}", WHOLE.files),
            time <= 0.05 * full,
            format_args!(
                "{time:.1} ms, {:.1}% of a full load's {full:.0} ms",
                100.0 * time / full
            ),
            "5%",
        );
    }
}
