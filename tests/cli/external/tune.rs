//! `tune`.

use super::*;

#[test]
fn values_are_confirmed_and_only_written_when_asked() {
    let sandbox = project();
    let before = sandbox.read("levels.ron");
    let line =
        "tune coin --vary levels/easy.luck=-50..500 --vary levels/fair.luck=0..100 --format json";
    let tuned = run(&sandbox, &format!("{line} --jobs 1"))
        .succeeded()
        .json();
    let luck = tuned["values"]["levels/easy.luck"].as_u64().unwrap();
    assert!((57..=64).contains(&luck) && tuned["met"] == true, "{tuned}");
    assert_eq!(tuned["values"]["levels/fair.luck"], 60);
    assert_eq!(sandbox.read("levels.ron"), before);

    assert_eq!(
        run(&sandbox, &format!("{line} --jobs 3 --apply"))
            .succeeded()
            .json(),
        tuned
    );
    assert_eq!(
        sandbox.read("levels.ron"),
        before.replace("luck: 90", &format!("luck: {luck}"))
    );
    let again = run(
        &sandbox,
        &format!("playtest coin --seed {} --format json", tuned["seed"]),
    );
    assert_eq!(again.succeeded().json()["results"], tuned["results"]);
    run(&sandbox, "playtest coin --seed 1000").succeeded();
    let text = run(&sandbox, "tune coin --vary levels/easy.luck=0..100")
        .succeeded()
        .output;
    assert!(text.starts_with("The targets are met already"), "{text}");
}

#[test]
fn each_target_gets_the_number_that_moves_it() {
    let sandbox = project();
    replace(&sandbox, "levels.ron", "luck: 60", "luck: 5");
    let tuned = run(
        &sandbox,
        "tune coin --vary levels/fair.luck=0..100 levels/easy.luck=0..100 --format json",
    );
    for luck in tuned.succeeded().json()["values"]
        .as_object()
        .unwrap()
        .values()
    {
        assert!((55..=65).contains(&luck.as_u64().unwrap()), "{luck}");
    }
}

#[test]
fn with_no_answer_the_nearest_is_shown_and_nothing_is_written() {
    let sandbox = project();
    let before = sandbox.read("levels.ron");
    let outcome = run(
        &sandbox,
        "tune coin --vary levels/easy.luck=75..100 --apply --format json",
    );
    assert!(
        outcome.status == Some(1) && outcome.errors.contains("no values were found"),
        "{outcome:?}"
    );
    assert!(outcome.json()["met"] == false && outcome.json()["values"]["levels/easy.luck"] == 75);
    assert_eq!(sandbox.read("levels.ron"), before);
}

#[test]
fn a_bad_request_names_its_cause() {
    let sandbox = project();
    for (arguments, status, words) in [
        ("coin --vary levels/easy.luck", 2, "it is ADDRESS=LOW..HIGH"),
        (
            "coin --vary levels/easy.luck=9..1",
            2,
            "the lower end of a range comes first",
        ),
        (
            "coin --vary levels/easy.luck=0..inf",
            2,
            "the ends of a range are numbers",
        ),
        (
            "coin --vary levels/easy.lock=1..9",
            1,
            "did you mean `luck`?",
        ),
        (
            "coin --vary levels/easy.rows=1..9",
            1,
            "`levels/easy.rows` is no number",
        ),
        (
            "coin --vary levels/easy.luck=200..300",
            1,
            "it is a whole number from 0 to 100",
        ),
        (
            "coin --vary levels/easy.luck=1..2 levels/easy.luck=1..2",
            1,
            "is varied twice",
        ),
        (
            "dice --vary levels/easy.luck=1..9",
            1,
            "no subject that is measured has a target",
        ),
    ] {
        run(&sandbox, &format!("tune {arguments}")).failed_with(status, words);
    }
}

#[test]
fn values_that_give_no_figure_or_that_the_game_refuses_are_passed_over() {
    let sandbox = project();
    let python = "if level['luck'] > 90: reply['error'] = 'no'\nif level['luck'] > 80: reply['samples']['win_rate'] = None";
    inject(&sandbox, "coin", python);
    let tuned = run(
        &sandbox,
        "tune coin --vary levels/easy.luck=0..100 --only easy --format json",
    );
    let luck = tuned.succeeded().json()["values"]["levels/easy.luck"]
        .as_u64()
        .unwrap();
    assert!((55..=65).contains(&luck), "{luck}");
}
