//! `prove`.

use serde_json::{Value as Json, json};

use super::*;

fn lines(outcome: &Outcome) -> Vec<Json> {
    outcome
        .output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn each_level_gets_a_verdict_and_all_must_be_solved() {
    let sandbox = project();
    let outcome = run(&sandbox, "prove boxes --format json");
    assert_eq!(outcome.status, Some(1));
    assert_eq!(
        lines(&outcome),
        [
            json!({"subject": "levels/easy", "verdict": "solved", "actions": ["right", "right"], "states": 3}),
            json!({"subject": "levels/fair", "verdict": "unsolvable", "actions": [], "states": 2}),
        ]
    );
    let solved = run(&sandbox, "prove boxes --only easy").succeeded().output;
    assert_eq!(solved, "levels/easy: solved in 2 actions: right, right\n");
    let limited = run(&sandbox, "prove boxes --only easy --states 1");
    assert!(
        limited.status == Some(1) && limited.output.contains("undecided"),
        "{limited:?}"
    );
    run(&sandbox, "prove coin").failed_with(2, "is no turn-based external game");
    run(&sandbox, "prove boxes --only easyy").failed_with(1, "nothing is measured of `easyy`");
}

#[test]
fn it_agrees_with_the_sokoban_solver_on_generated_levels() {
    let mut random = fastrand::Rng::with_seed(19);
    let mut level = || {
        let mut inside = Vec::from_iter("@$$..##             ".chars());
        // A box in a corner would make most of them unsolvable at a glance.
        while [0, 4, 15, 19].iter().any(|own| inside[*own] == '$') || inside[..3] == ['@', '$', '$']
        {
            random.shuffle(&mut inside);
        }
        let rows = inside
            .chunks(5)
            .map(|row| format!("#{}#", String::from_iter(row)));
        let wall = ["#######".to_owned()];
        Vec::from_iter(wall.clone().into_iter().chain(rows).chain(wall))
    };
    let levels = Vec::from_iter((0..120).map(|_| level()));
    let sandbox = project();
    let records = levels
        .iter()
        .zip(0..)
        .map(|(rows, id)| format!("\"l{id}\": (luck: 0, rows: {rows:?}),"));
    sandbox.write("levels.ron", format!("{{{}}}", String::from_iter(records)));
    sandbox.write(
        "levels.xsb",
        String::from_iter(levels.iter().map(|rows| rows.join("\n") + "\n\n")),
    );
    let [proved, solved] = ["prove boxes", "solve levels.xsb"]
        .map(|line| lines(&run(&sandbox, &format!("{line} --format json"))));
    assert_eq!([proved.len(), solved.len()], [120; 2]);
    let mut solvable = 0;
    for ((proof, solution), rows) in proved.iter().zip(&solved).zip(&levels) {
        assert_eq!(proof["verdict"], solution["verdict"], "{rows:#?}");
        if let Some(moves) = solution["moves"].as_u64() {
            assert!((1..=moves as usize).contains(&proof["actions"].as_array().unwrap().len()));
            solvable += 1;
        }
    }
    assert!((10..110).contains(&solvable), "{solvable}");
}
