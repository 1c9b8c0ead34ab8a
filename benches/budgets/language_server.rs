//! From a key to diagnostics and to completions, through the pipes of the real server.

use std::fs;

use playbench_testing::language_client::{LanguageClient, uri};
use serde_json::json;

use crate::large::{self, Size};
use crate::process;
use crate::report::{Report, median, milliseconds, quantile};

const BUDGET_MILLISECONDS: f64 = 50.0;

/// It is typed a key at a time before the first record, so for most keys the file does not parse.
const TYPED: &str = r#"(id: "new_1", name: "Kettle", price: 12, weight: 1.5, rarity: Rare, upgrade: "item_4242", needs: ["item_77777"], effects: [Damage(amount: 3)]),"#;

pub(crate) fn keys(report: &mut Report) {
    measure(report, large::WHOLE, false);
    measure(report, large::WHOLE, true);
}

fn measure(report: &mut Report, size: Size, has_formulas: bool) {
    let (folder, _) = size.generate();
    if has_formulas {
        large::add_formulas(folder.path(), large::OF_OTHERS);
    }
    let file = folder.path().join(large::file_name(size.files / 2));
    let (mut client, _) =
        LanguageClient::start(process::playbench(folder.path()).arg("lsp"), &json!({}));
    let opening = milliseconds(|| {
        let version = client.open(&file, &fs::read_to_string(&file).expect("it was generated"));
        client.diagnostics(&file, |own| own["version"] == version)
    });
    let (mut diagnostics, mut completions, mut offered) = (Vec::new(), Vec::new(), 0);
    // Each pass waits for one of the two.
    for (times, completes) in [(&mut diagnostics, false), (&mut completions, true)] {
        for column in 0..TYPED.len() {
            let [at, next] =
                [column, column + 1].map(|column| json!({"line": 3, "character": column}));
            times.push(milliseconds(|| {
                let version = client.change(
                    &file,
                    &json!({"start": at, "end": at}),
                    &TYPED[column..=column],
                );
                if completes {
                    let list = client.ask(
                        "textDocument/completion",
                        json!({"textDocument": {"uri": uri(&file)}, "position": next}),
                    );
                    offered += list.expect("it answers")["items"]
                        .as_array()
                        .map_or(0, Vec::len);
                } else {
                    client.diagnostics(&file, |own| own["version"] == version);
                }
            }));
        }
    }
    assert!(offered > 1000, "only {offered} completions were offered");
    let project = if has_formulas {
        format!("{size}, with formulas")
    } else {
        size.to_string()
    };
    report.note(
        format!("{project}, from opening a file to its diagnostics"),
        format!("{opening:.0} ms"),
    );
    for (what, times) in [("diagnostics", diagnostics), ("completions", completions)] {
        let slow = quantile(0.95, times.iter().copied());
        report.row(
            format!("{project}, from a key to {what}"),
            slow <= BUDGET_MILLISECONDS,
            format!(
                "{slow:.1} ms at the 95th percentile, {:.1} ms at the median",
                median(times)
            ),
            format!("{BUDGET_MILLISECONDS} ms"),
        );
    }
    client.exit();
}
