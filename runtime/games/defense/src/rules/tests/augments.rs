//! Offers, and what each kind of augment does to play.

use serde_json::json;

use super::*;

/// The game after these commands, given with an augment of these effects taken, and then with none.
fn with_and_without(effects: &str, commands: &str) -> [Play; 2] {
    ["augment a0", "step 0"].map(|first| {
        let mut play = play(
            &["bat 3 0 0, boar", "ant"],
            &[
                ("augments.ron", &augments(&[effects])),
                ("units.ron", &units("range: 2")),
            ],
        );
        play.apply(&format!("{first}, {commands}"));
        play
    })
}

#[test]
fn each_kind_of_economy_changes_the_gold() {
    const ARMY: &str = "board 4,4,4,4/4,4,4,4/0,0,0,0/0,0,0,0, step 200";
    for (effect, commands, gold) in [
        ("Gold(25)", "step 1", [125, 100]),
        ("Income(7)", ARMY, [138, 131]),
        ("Bounty(15)", ARMY, [135, 131]),
        ("Discount(3)", "summon, summon", [86, 80]),
        ("Discount(99)", "summon", [99, 90]),
        (
            "Refund(2)",
            "board 1,1,2,0/1,1,0,0/0,0,0,0/0,0,0,0, left",
            [106, 100],
        ),
    ] {
        assert_eq!(
            with_and_without(effect, commands).map(|play| play.game.fight.gold),
            gold,
            "{effect}"
        );
    }
}

#[test]
fn a_shield_absorbs_first() {
    assert_eq!(
        with_and_without("Shield(120)", "step 310")
            .map(|play| (play.game.fight.shield, play.game.fight.gate)),
        [(0, 970), (0, 850)]
    );
}

#[test]
fn a_boost_changes_the_shots_of_its_ranks_and_of_later_units() {
    const LOW: &str = "board 0,0,0,0/0,0,0,0/1,0,0,0/0,0,0,0";
    // The bats have reached the gate by tick 310, and the boar is 2.6 cells along.
    const LATE: &str = "step 310, board 0,0,0,2/0,0,0,0/0,0,0,0/0,0,0,0";
    for (boost, commands, boar) in [
        (
            "stat: Damage, percent: 50",
            format!("{LATE}, step 1"),
            [370, 380],
        ),
        (
            "stat: Damage, percent: -50",
            format!("{LATE}, step 1"),
            [390, 380],
        ),
        (
            "stat: Damage, percent: 50, from_rank: 2, to_rank: 2",
            format!("{LATE}, step 1"),
            [370, 380],
        ),
        (
            "stat: Damage, percent: 50, from_rank: 3",
            format!("{LATE}, step 1"),
            [380, 380],
        ),
        (
            "stat: Damage, percent: 50, to_rank: 1",
            format!("{LATE}, step 1"),
            [380, 380],
        ),
        (
            "stat: Damage, percent: 10, per: Gold(30)",
            format!("{LATE}, step 1"),
            [374, 380],
        ),
        (
            "stat: Damage, percent: 10, per: GateDamage(30)",
            format!("{LATE}, step 1"),
            [370, 380],
        ),
        (
            "stat: Rate, percent: 100",
            format!("{LATE}, step 61"),
            [340, 360],
        ),
        (
            "stat: Range, percent: 150",
            format!("step 310, {LOW}, step 1"),
            [390, 400],
        ),
    ] {
        assert_eq!(
            with_and_without(&format!("Boost(({boost}))"), &commands)
                .map(|play| hit_points(&play)[0]),
            boar,
            "{boost}"
        );
    }
}

#[test]
fn an_evolution_raises_its_units_and_never_the_top_rank() {
    for (which, row) in [
        ("All", [2, 3, 4, 4]),
        ("Lowest", [2, 2, 3, 4]),
        ("Highest", [1, 2, 4, 4]),
        ("Rank(2)", [1, 3, 3, 4]),
        ("Rank(4)", [1, 2, 3, 4]),
    ] {
        let mut play = play(
            &["ant"],
            &[("augments.ron", &augments(&[&format!("Raise({which})")]))],
        );
        play.apply("board 1,2,3,4/0,0,0,0/0,0,0,0/0,0,0,0, augment a0");
        assert_eq!(play.get("board")[0], json!(row), "{which}");
    }
}

#[test]
fn play_waits_on_three_different_offers_and_the_chosen_one_leaves_the_pool() {
    for seed in 0..20 {
        let mut play = Play::on(
            &project(&["bat"; 3], &[("augments.ron", &augments(&["Gold(1)"; 4]))]),
            seed,
        );
        play.apply("step 400");
        let first = play.game.fight.offer.clone();
        let waiting = play.game.fight.clone();
        assert_eq!(std::collections::BTreeSet::from_iter(&first).len(), 3);
        play.apply("summon, left, pick 4, pick 0, step 100");
        assert_eq!(play.game.fight, waiting);

        play.apply("pick 2, step 400");
        assert_eq!(
            (play.get("wave"), play.get("augments")),
            (json!(2), json!([first[1]]))
        );
        assert!(play.game.fight.offer.len() == 3 && !play.game.fight.offer.contains(&first[1]));
        play.apply("pick 1, step 400");
        assert_eq!(
            (play.get("offer"), play.get("result")),
            (json!([]), json!("won"))
        );
    }
}
