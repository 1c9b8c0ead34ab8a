//! Whole matches over a bad connection.

use playbench_net::simulation::{Pair, assert_both_win_after_a_partition, survive_corruption};
use playbench_net::{DisconnectCause, EndReason};
use playbench_sim::{Game, Seat, TICKS_PER_SECOND};
use playbench_testing::try_changing;

use super::{Message, StateSync};
use crate::rules::{BoxReport, FruitMerge, Piece};
use crate::testing::sample;

/// Each side has its own changes to the sample.
fn pair_on(values: [&[(&str, &str)]; 2], seed: u64, are_bots: bool) -> Pair<StateSync> {
    let load = |values| FruitMerge::load(&try_changing(&sample(), values).unwrap()).unwrap();
    Pair::new(values.map(load), seed, are_bots)
}

#[test]
fn a_fruit_match_ends_with_the_same_scores_and_boxes_on_both_sides() {
    for seed in 1..=2 {
        let mut pair = pair_on([&[], &[]], seed, true);
        pair.wait(40 * TICKS_PER_SECOND);
        let own = pair.state(Seat::Two).player;
        let seen = pair.state(Seat::One).rival.unwrap();
        let is_where_it_is = |piece: &&Piece| {
            let mut same = seen
                .pile
                .pieces()
                .iter()
                .filter(|other| other.serial == piece.serial);
            same.any(|other| {
                (other.motion.x - piece.motion.x).hypot(other.motion.y - piece.motion.y) < 0.3
            })
        };
        assert!(
            own.pile.pieces().iter().filter(is_where_it_is).count() * 2 > own.pile.pieces().len()
        );

        let [first, second] = pair.play_out();
        assert_eq!((first, first.reason), (second, EndReason::Score));
        for seat in Seat::BOTH {
            let boxes = [
                pair.state(seat).player,
                pair.state(seat.other()).rival.unwrap(),
            ];
            let [own, seen] = boxes.map(|fruit_box| {
                (
                    fruit_box.score,
                    Vec::from_iter(
                        fruit_box
                            .pile
                            .pieces()
                            .iter()
                            .map(|piece| (piece.serial, piece.level)),
                    ),
                )
            });
            assert!(own == seen && own.0 == first.score[seat] && own.0 > 100);
        }
    }
}

#[test]
fn leaving_loses() {
    let mut pair = pair_on([&[], &[]], 1, false);
    pair.wait(600).leave(Seat::One);
    let endings = pair.play_out().map(|ending| (ending.reason, ending.winner));
    assert_eq!(
        endings,
        [
            (EndReason::GaveUp, Some(Seat::Two)),
            (
                EndReason::Disconnect(DisconnectCause::Left),
                Some(Seat::Two)
            )
        ]
    );
}

#[test]
fn a_report_that_cannot_be_true_drops_its_sender() {
    let reports = [
        BoxReport::Merge {
            survivor: 1,
            absorbed: 2,
        },
        BoxReport::Drop { serial: 7, x: 0 },
        BoxReport::Create {
            serial: 1,
            levels: [99, 1],
        },
    ];
    for message in reports
        .map(|report| Some(Message::Report(report)))
        .into_iter()
        .chain([None])
    {
        assert_eq!(
            pair_on([&[], &[]], 1, false).reason_after(message.as_ref()),
            Some(EndReason::Disconnect(DisconnectCause::BadMessage))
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
