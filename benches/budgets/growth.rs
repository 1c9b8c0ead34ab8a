//! What ten times the content costs `check`, `import`, `set` and `playtest`.

use std::fs;
use std::path::Path;

use crate::process::{self, Cost};
use crate::reload::copy_of_sample;
use crate::report::{Report, median};

const RUNS: usize = 5;
const BUDGET: f64 = 12.0;

/// Adds so many records of some kind to a copy of the sample.
type Generator = fn(&Path, usize);

/// Each with its smaller size, and words that `check` must print.
const PROGRESS: [(&str, usize, Generator, &str); 10] = [
    ("plain items", 5000, plain_items, CLEAN),
    ("items in a chain", 5000, item_chain, CLEAN),
    ("items in a reversed chain", 5000, reversed_items, CLEAN),
    ("items that one item requires", 5000, item_fan, CLEAN),
    ("items in a cycle", 5000, item_cycle, "requirement-cycle"),
    (
        "items with a finding each",
        5000,
        dear_items,
        "unaffordable",
    ),
    ("quests in a chain", 2000, quest_chain, CLEAN),
    ("quests in a reversed chain", 2000, reversed_quests, CLEAN),
    ("quests that pay for each other's items", 2000, trade, CLEAN),
    ("achievements that fund each other", 2000, savings, CLEAN),
];
const CLEAN: &str = "0 errors, 0 warnings";

fn write(folder: &Path, name: &str, text: &str) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().expect("it is in a folder"))
        .and_then(|()| fs::write(path, text))
        .expect("the folder can be written");
}

fn write_records(folder: &Path, collection: &str, records: impl Iterator<Item = String>) {
    let text = format!("[\n{}]\n", String::from_iter(records));
    write(folder, &format!("sokoban/{collection}/more.ron"), &text);
}

fn item(number: usize, price: u32, requires: impl IntoIterator<Item = usize>) -> String {
    let requires = String::from_iter(requires.into_iter().map(|other| format!("\"i{other}\",")));
    format!(
        "(id: \"i{number}\", name: {{\"en\": \"Item\", \"ko\": \"물건\"}}, art: \"📚\", price: {price}, requires: [{requires}]),\n"
    )
}

/// A quest or an achievement of one task, which pays one coin.
fn quest(number: usize, counts: &str, amount: usize, more: &str) -> String {
    format!(
        "(id: \"q{number}\", name: {{\"en\": \"Quest\", \"ko\": \"퀘스트\"}}, icon: \"⭐\", groups: [(tasks: [(counts: {counts}, amount: {amount})])], rewards: [Coins(1)], {more}),\n"
    )
}

fn chained_item(number: usize) -> String {
    item(number, 0, number.checked_sub(1))
}

fn chained_quest(number: usize) -> String {
    let after = number
        .checked_sub(1)
        .map(|before| format!("accept_when: [QuestComplete(\"q{before}\")]"));
    quest(number, "Pushes", 1, &after.unwrap_or_default())
}

fn plain_items(folder: &Path, count: usize) {
    write_records(folder, "furniture", (0..count).map(|n| item(n, 0, None)));
}

fn item_chain(folder: &Path, count: usize) {
    write_records(folder, "furniture", (0..count).map(chained_item));
}

fn reversed_items(folder: &Path, count: usize) {
    write_records(folder, "furniture", (0..count).rev().map(chained_item));
}

fn item_fan(folder: &Path, count: usize) {
    let required = (1..count).map(|n| item(n, 0, None));
    write_records(folder, "furniture", required.chain([item(0, 0, 1..count)]));
}

fn item_cycle(folder: &Path, count: usize) {
    let items = (0..count).map(|n| item(n, 0, [(n + 1) % count]));
    write_records(folder, "furniture", items);
}

fn dear_items(folder: &Path, count: usize) {
    write_records(folder, "furniture", (0..count).map(|n| item(n, 9999, None)));
}

fn quest_chain(folder: &Path, count: usize) {
    write_records(folder, "quests", (0..count).map(chained_quest));
}

fn reversed_quests(folder: &Path, count: usize) {
    write_records(folder, "quests", (0..count).rev().map(chained_quest));
}

fn trade(folder: &Path, count: usize) {
    let items = (0..count).map(|n| item(n, 1, n.checked_sub(1)));
    write_records(folder, "furniture", items);
    let quests = (0..count).map(|n| quest(n, &format!("PurchaseOf(\"i{n}\")"), 1, ""));
    write_records(folder, "quests", quests);
}

fn savings(folder: &Path, count: usize) {
    let achievements = (0..count).map(|n| quest(n, "CoinsEarned", 700 + count - n, ""));
    write_records(folder, "achievements", achievements);
}

/// Writes `levels.xsb`: rooms of one size, told apart by the pillars in their lower rows.
fn level_file(folder: &Path, count: usize) {
    let level = |number: usize| {
        let row = |first: usize| {
            let cell = |bit: usize| if number >> bit & 1 == 1 { '#' } else { ' ' };
            String::from_iter((first..first + 7).map(cell))
        };
        let [upper, lower] = [0, 7].map(row);
        format!("Level {number}\n#########\n#@$   . #\n#{upper}#\n#{lower}#\n#########\n\n")
    };
    write(
        folder,
        "levels.xsb",
        &String::from_iter((0..count).map(level)),
    );
}

fn levels(folder: &Path, count: usize) {
    level_file(folder, count);
    run(folder, &["import", "stages", "levels.xsb"], "");
}

/// Makes a project of 200 texts in so many languages, and a sheet that changes every translation.
fn languages(folder: &Path, count: usize) {
    let letter = |number: usize| char::from(b'a' + (number % 26) as u8);
    let codes = Vec::from_iter((0..count).map(|n| format!("{}{}", letter(n / 26), letter(n))));
    let each = |cell: &dyn Fn(&String) -> String| String::from_iter(codes.iter().map(cell));
    fs::remove_dir_all(folder).expect("the sample can be removed");
    let manifest = format!(r#"(format: 1, languages: {codes:?}, games: ["sokoban"])"#);
    write(folder, "playbench.ron", &manifest);
    let name = each(&|code| format!("\"{code}\": \"Old\", "));
    let items =
        (0..200).map(|n| format!("(id: \"i{n}\", name: {{{name}}}, art: \"📚\", price: 0),\n"));
    write_records(folder, "furniture", items);
    let header = each(&|code| format!(",name.{code}"));
    let rows = String::from_iter((0..200).map(|n| format!("i{n}{}\n", ",New".repeat(count))));
    write(folder, "names.csv", &format!("id{header}\n{rows}"));
}

/// Adds the battle `long`, of so many easy waves.
fn waves(folder: &Path, count: usize) {
    let wave = "(groups: [(monster: \"grub\", count: 5, interval: 0.7)]),\n";
    let battle = format!(
        "(id: \"long\", name: {{\"en\": \"Long\", \"ko\": \"긴 전투\"}}, art: \"🌼\", ground: Some(\"#6a9c5b\"), gold: 80, \
         path: [(x: -1.2, y: 4.0), (x: -1.0, y: -1.0), (x: 4.0, y: -1.0), (x: 4.2, y: 4.0)], waves: [\n{}])\n",
        wave.repeat(count)
    );
    write(folder, "defense/battles/long.ron", &battle);
}

/// Runs a command, which must print `expected`, or succeed if that is empty.
fn run(folder: &Path, arguments: &[&str], expected: &str) -> Cost {
    let cost = Cost::of(
        process::playbench(folder)
            .current_dir(folder)
            .args(arguments),
    );
    assert!(
        cost.output.contains(expected) && (cost.is_success || !expected.is_empty()),
        "{arguments:?}: {}",
        cost.output
    );
    cost
}

/// The median seconds and megabytes of a command, at a size and at ten times that. Each run has a new project.
fn measure(size: usize, generate: Generator, arguments: &[&str], expected: &str) -> [[f64; 2]; 2] {
    let cost_at = |size: usize| {
        let folder = copy_of_sample();
        generate(folder.path(), size);
        run(folder.path(), arguments, expected)
    };
    let pairs = [(); RUNS].map(|()| [size, 10 * size].map(cost_at));
    let medians = |figure: fn(&Cost) -> f64| {
        [0, 1].map(|side| median(pairs.iter().map(|pair| figure(&pair[side]))))
    };
    [
        medians(|cost| cost.seconds),
        medians(|cost| cost.peak_megabytes),
    ]
}

fn row(report: &mut Report, what: &str, [small, large]: [f64; 2], unit: &str) {
    report.row(
        what,
        large <= BUDGET * small,
        format_args!(
            "{:.1} ×, from {small:.3} to {large:.3} {unit}",
            large / small
        ),
        format_args!("{BUDGET} ×"),
    );
}

pub(crate) fn tenfold(report: &mut Report) {
    for (what, size, generate, expected) in PROGRESS {
        let [seconds, megabytes] = measure(size, generate, &["check"], expected);
        let what = format!("`check`, {size} to {} {what}", 10 * size);
        row(report, &what, seconds, "s");
        row(report, "its memory", megabytes, "MB");
    }
    let commands: [(&str, &str, usize, Generator); 7] = [
        ("import stages levels.xsb", "levels", 200, level_file),
        ("set stages/kitchen.reward 20", "levels", 200, levels),
        ("playtest sokoban --runs 20", "levels", 200, levels),
        ("import furniture names.csv", "languages", 20, languages),
        ("set furniture/i7.price 1", "languages", 20, languages),
        ("set battles/long.gold 90", "waves", 10, waves),
        ("playtest defense --only long --runs 20", "waves", 10, waves),
    ];
    for (command, what, size, generate) in commands {
        let arguments = Vec::from_iter(command.split(' '));
        let [seconds, _] = measure(size, generate, &arguments, "");
        let what = format!("`{command}`, {size} to {} {what}", 10 * size);
        row(report, &what, seconds, "s");
    }
}
