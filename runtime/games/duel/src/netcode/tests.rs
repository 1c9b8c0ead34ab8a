//! Whole matches over a bad connection.

use playbench_net::simulation::{Pair, assert_both_win_after_a_partition, survive_corruption};
use playbench_net::{DisconnectCause, EndReason};
use playbench_sim::{Game, Seat, TICKS_PER_SECOND};
use playbench_testing::try_changing;

use super::packet::PacketBody;
use super::{Packet, Rollback};
use crate::rules::{Duel, Event, Slot};
use crate::testing::sample;

/// Each side has its own changes to the sample.
fn pair_on(values: [&[(&str, &str)]; 2], seed: u64, are_bots: bool) -> Pair<Rollback> {
    let load = |values| Duel::load(&try_changing(&sample(), values).unwrap()).unwrap();
    Pair::new(values.map(load), seed, are_bots)
}

#[test]
fn a_duel_never_desyncs_and_each_side_sees_the_other_s_actions() {
    for seed in 1..=3 {
        let mut pair = pair_on([&[], &[]], seed, true);
        let [first, second] = pair.play_out();
        assert_eq!(
            (first, first.reason, first.score.iter().max()),
            (second, EndReason::Score, Some(&11))
        );
        let hands = Seat::BOTH.map(|seat| pair.state(seat).fight.hands);
        assert!(
            hands[0] == hands[1] && hands[0].iter().any(|hand| hand.cards().count() >= 5),
            "cards were picked"
        );
        let uses = Seat::BOTH.map(|seat| {
            pair.events(seat)
                .iter()
                .filter(|event| matches!(event, Event::Used(Seat::Two, _)))
                .count()
        });
        assert!(
            uses[1] > 30 && uses[0].abs_diff(uses[1]) * 5 < uses[1],
            "{uses:?}"
        );
        let ticks = pair
            .state(Seat::One)
            .report(&Duel::load(&sample()).unwrap())["tick"]
            .as_u64()
            .unwrap();
        assert!(
            ticks as f64 > 0.9 * pair.ticks(),
            "it hardly ever has to wait"
        );
    }
}

#[test]
fn a_short_press_counts_and_nobody_works_the_other_s_seat() {
    let mut pair = pair_on([&[], &[]], 1, false);
    let inputs = [
        "hold 1 dash",
        "hold 1",
        "hold 2 ranged",
        "hp 2 1",
        "score 9 0",
    ]
    .map(|line| Duel::parse_line(line).unwrap());
    pair.wait(4 * TICKS_PER_SECOND).tick([&inputs, &[]]);
    let uses = Vec::from_iter(
        pair.wait(60)
            .events(Seat::Two)
            .iter()
            .filter(|event| matches!(event, Event::Used(..)))
            .cloned(),
    );
    assert_eq!(uses, [Event::Used(Seat::One, Slot::Dash)]);
    assert_eq!(
        (
            pair.state(Seat::One).score,
            pair.state(Seat::One).fight.fighters[1].hp
        ),
        ([0, 0], 90)
    );
}

#[test]
fn a_desync_is_reported_on_both_sides() {
    let endings = pair_on(
        [&[], &[("duel_settings/settings.fighter.speed", "8.1")]],
        1,
        true,
    )
    .play_out();
    assert_eq!(
        endings.map(|ending| (ending.reason, ending.winner)),
        [(EndReason::Desync, None); 2]
    );
}

#[test]
fn a_player_whose_machine_stands_still_loses_whether_or_not_they_are_told() {
    for is_cut in [false, true] {
        let mut pair = pair_on([&[], &[]], 1, true);
        pair.wait(300).frozen = Some(Seat::Two);
        pair.wait(4 * TICKS_PER_SECOND).frozen = None;
        pair.is_cut = is_cut;
        let endings = pair.play_out().map(|ending| (ending.reason, ending.winner));
        assert_eq!(
            endings,
            [
                EndReason::Disconnect(DisconnectCause::Silent),
                EndReason::Dropped
            ]
            .map(|reason| (reason, Some(Seat::One)))
        );
    }
}

#[test]
fn what_would_make_ggrs_panic_or_allocate_drops_its_sender() {
    let input = |start, bytes: &[u8]| PacketBody::Input {
        statuses: vec![(false, 0); 2],
        is_leaving: false,
        start,
        acknowledged: 0,
        bytes: bytes.to_vec(),
    };
    let bodies = [
        input(2, &[0x80]),
        input(2, &[0xfd, 0xff, 0xff, 0xff, 0xff, 0x0f]),
        input(2, &[0xfd, 0x7f]),
        input(2, &[10, 1]),
        input(i32::MAX, &[14, 5, 0, 0, 0, 0, 0, 0]),
        input(-5, &[]),
        PacketBody::Input {
            statuses: vec![(true, -9); 2],
            is_leaving: false,
            start: 2,
            acknowledged: 0,
            bytes: Vec::new(),
        },
        PacketBody::Checksum {
            checksum: 0,
            frame: i32::MIN,
        },
    ];
    for body in bodies {
        let reason = pair_on([&[], &[]], 1, false).reason_after(Some(&Packet {
            magic: 1,
            body: body.clone(),
        }));
        assert_eq!(
            reason,
            Some(EndReason::Disconnect(DisconnectCause::BadMessage)),
            "{body:?}"
        );
    }
}

#[test]
fn after_three_seconds_of_a_partition_both_win() {
    assert_both_win_after_a_partition(pair_on([&[], &[]], 1, true));
}

#[test]
fn no_damaged_message_makes_a_match_panic() {
    assert!(survive_corruption(pair_on([&[], &[]], 1, true)) > 100);
}
