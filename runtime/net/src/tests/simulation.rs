//! Whole matches over a bad connection.

use std::time::Duration;

use playbench_games::duel::{self, Duel};
use playbench_games::fruit::{FruitMerge, Report};
use playbench_games::{Game, TICKS_PER_SECOND};

use super::sample;
use crate::contest::{Contest, Played};
use crate::duel::{Body, Packet};
use crate::message::Message;
use crate::{Cause, Ending, Reason, Seat};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
const DELAY: Duration = Duration::from_millis(100);
/// Several ticks, so that datagrams overtake each other.
const JITTER: Duration = Duration::from_millis(60);
const LOSS: f64 = 0.1;

struct Side<G: Played> {
    content: G::Content,
    contest: Contest<G>,
    events: Vec<G::Event>,
    /// What is on its way to this side, and when it comes.
    coming: Vec<(Duration, Vec<u8>)>,
    last_reliable: Duration,
}

struct Pair<G: Played> {
    sides: [Side<G>; 2],
    now: Duration,
    random: fastrand::Rng,
    is_cut: bool,
    frozen: Option<Seat>,
}

impl<G: Played> Pair<G> {
    /// Each side has its own changes to the sample.
    fn on(values: [&[(&str, &str)]; 2], seed: u64, are_bots: bool) -> Self {
        let side = |seat: Seat| {
            let content = G::load(&sample(values[seat])).unwrap();
            Side {
                contest: Contest::begin(&content, seed, seat, are_bots),
                content,
                events: Vec::new(),
                coming: Vec::new(),
                last_reliable: Duration::ZERO,
            }
        };
        Self {
            sides: Seat::BOTH.map(side),
            now: Duration::ZERO,
            random: fastrand::Rng::with_seed(seed),
            is_cut: false,
            frozen: None,
        }
    }

    fn tick(&mut self, inputs: [&[G::Input]; 2]) {
        self.now += TICK;
        for seat in Seat::BOTH {
            let (side, now) = (&mut self.sides[seat], self.now);
            if self.frozen == Some(seat) {
                continue;
            }
            side.contest.set_time(now);
            side.coming.sort_by_key(|(when, _)| *when);
            for (_, bytes) in side
                .coming
                .extract_if(.., |(when, _)| *when <= now)
                .filter(|_| !self.is_cut)
            {
                side.contest
                    .hear(&side.content, Message::from_bytes(&bytes).unwrap());
            }
            side.events
                .extend(side.contest.tick(&side.content, inputs[seat]));
            for message in side.contest.take_outbox() {
                let (other, mut when) = (
                    &mut self.sides[seat.other()],
                    now + DELAY + JITTER.mul_f64(self.random.f64()),
                );
                if message.is_reliable() {
                    // A loss costs it a round trip, and holds up all that is behind it.
                    while self.random.f64() < LOSS {
                        when += 2 * DELAY;
                    }
                    when = when.max(other.last_reliable);
                    other.last_reliable = when;
                } else if self.random.f64() < LOSS {
                    continue;
                }
                other.coming.push((when, message.to_bytes()));
            }
        }
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.tick([&[], &[]]));
        self
    }

    fn play_out(&mut self) -> [Ending; 2] {
        for _ in 0..20 * 60 * TICKS_PER_SECOND {
            if let [Some(first), Some(second)] =
                self.sides.each_ref().map(|side| side.contest.ending())
            {
                return [first, second];
            }
            self.wait(1);
        }
        panic!("the match has no end");
    }

    fn state(&self, seat: Seat) -> G {
        self.sides[seat].contest.state(&self.sides[seat].content)
    }

    /// Has the first seat hear this, and returns why its match is then over.
    fn reason_after(&mut self, message: Message) -> Option<Reason> {
        let side = &mut self.sides[0];
        side.contest.hear(&side.content, message);
        self.wait(3).sides[0]
            .contest
            .ending()
            .map(|ending| ending.reason)
    }
}

#[test]
fn a_duel_never_desyncs_and_each_side_sees_the_other_s_deeds() {
    for seed in 1..=3 {
        let mut pair = Pair::<Duel>::on([&[], &[]], seed, true);
        let [first, second] = pair.play_out();
        assert_eq!(
            (first, first.reason, first.score.iter().max()),
            (second, Reason::Score, Some(&11))
        );
        let hands = Seat::BOTH.map(|seat| pair.state(seat).fight.hands);
        assert!(
            hands[0] == hands[1] && hands[0].iter().any(|hand| hand.cards().count() >= 5),
            "cards were picked"
        );
        let uses = pair.sides.each_ref().map(|side| {
            side.events
                .iter()
                .filter(|event| matches!(event, duel::Event::Used(Seat::Two, _)))
                .count()
        });
        assert!(
            uses[1] > 30 && uses[0].abs_diff(uses[1]) * 5 < uses[1],
            "{uses:?}"
        );
        let ticks = pair.state(Seat::One).report(&pair.sides[0].content)["tick"]
            .as_u64()
            .unwrap();
        assert!(
            ticks as f64 > 0.9 * pair.now.div_duration_f64(TICK),
            "it hardly ever has to wait"
        );
    }
}

#[test]
fn a_fruit_match_ends_with_the_same_scores_and_boxes_on_both_sides() {
    for seed in 1..=2 {
        let mut pair = Pair::<FruitMerge>::on([&[], &[]], seed, true);
        pair.wait(40 * TICKS_PER_SECOND);
        let (own, seen) = (
            pair.state(Seat::Two).player,
            pair.state(Seat::One).rival.unwrap(),
        );
        let is_where_it_is = |piece: &&playbench_games::fruit::Piece| {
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
        assert_eq!((first, first.reason), (second, Reason::Score));
        for seat in Seat::BOTH {
            let boxes = [
                pair.state(seat).player,
                pair.state(seat.other()).rival.unwrap(),
            ];
            let [own, seen] = boxes.map(|basket| {
                (
                    basket.score,
                    Vec::from_iter(
                        basket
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
fn a_short_press_counts_and_nobody_works_the_other_s_seat() {
    let mut pair = Pair::<Duel>::on([&[], &[]], 1, false);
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
        pair.wait(60).sides[1]
            .events
            .iter()
            .filter(|event| matches!(event, duel::Event::Used(..)))
            .cloned(),
    );
    assert_eq!(uses, [duel::Event::Used(Seat::One, duel::Slot::Dash)]);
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
    let endings = Pair::<Duel>::on(
        [&[], &[("duel_settings/settings.fighter.speed", "8.1")]],
        1,
        true,
    )
    .play_out();
    assert_eq!(
        endings.map(|ending| (ending.reason, ending.winner)),
        [(Reason::Desync, None); 2]
    );
}

fn assert_both_win_after_a_partition<G: Played>() {
    let mut pair = Pair::<G>::on([&[], &[]], 1, true);
    pair.wait(300).is_cut = true;
    let (cut_at, endings) = (pair.now, pair.play_out());
    assert_eq!(
        endings.map(|ending| (ending.reason, ending.winner)),
        Seat::BOTH.map(|seat| (Reason::Disconnect(Cause::Silent), Some(seat)))
    );
    assert!((2.7..3.1).contains(&(pair.now - cut_at).as_secs_f64()));
}

#[test]
fn after_three_seconds_of_a_partition_both_win() {
    assert_both_win_after_a_partition::<Duel>();
    assert_both_win_after_a_partition::<FruitMerge>();
}

#[test]
fn a_player_whose_machine_stands_still_loses_whether_or_not_they_are_told() {
    for is_cut in [false, true] {
        let mut pair = Pair::<Duel>::on([&[], &[]], 1, true);
        pair.wait(300).frozen = Some(Seat::Two);
        pair.wait(4 * TICKS_PER_SECOND).frozen = None;
        pair.is_cut = is_cut;
        let endings = pair.play_out().map(|ending| (ending.reason, ending.winner));
        assert_eq!(
            endings,
            [Reason::Disconnect(Cause::Silent), Reason::Dropped]
                .map(|reason| (reason, Some(Seat::One)))
        );
    }
}

#[test]
fn leaving_loses() {
    let mut pair = Pair::<FruitMerge>::on([&[], &[]], 1, false);
    pair.wait(600).sides[0].contest.leave();
    let endings = pair.play_out().map(|ending| (ending.reason, ending.winner));
    assert_eq!(
        endings,
        [
            (Reason::GaveUp, Some(Seat::Two)),
            (Reason::Disconnect(Cause::Left), Some(Seat::Two))
        ]
    );
}

#[test]
fn what_would_make_ggrs_panic_or_allocate_drops_its_sender() {
    let input = |start, bytes: &[u8]| Body::Input {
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
        Body::Input {
            statuses: vec![(true, -9); 2],
            is_leaving: false,
            start: 2,
            acknowledged: 0,
            bytes: Vec::new(),
        },
        Body::Checksum {
            checksum: 0,
            frame: i32::MIN,
        },
    ];
    for body in bodies {
        let reason =
            Pair::<Duel>::on([&[], &[]], 1, false).reason_after(Message::Rollback(Packet {
                magic: 1,
                body: body.clone(),
            }));
        assert_eq!(
            reason,
            Some(Reason::Disconnect(Cause::BadMessage)),
            "{body:?}"
        );
    }
}

#[test]
fn a_report_that_cannot_be_true_drops_its_sender() {
    let reports = [
        Report::Merge {
            survivor: 1,
            swallowed: 2,
        },
        Report::Drop { serial: 7, x: 0 },
        Report::Create {
            serial: 1,
            levels: [99, 1],
        },
    ];
    for message in reports
        .map(Message::Fruit)
        .into_iter()
        .chain([Message::Beat])
    {
        assert_eq!(
            Pair::<FruitMerge>::on([&[], &[]], 1, false).reason_after(message),
            Some(Reason::Disconnect(Cause::BadMessage))
        );
    }
}

/// Changes a few bytes of real messages, which gets much further than noise does. Returns how many were still messages.
fn survive_damage<G: Played>() -> usize {
    let (mut pair, mut random, mut heard) = (
        Pair::<G>::on([&[], &[]], 1, true),
        fastrand::Rng::with_seed(1),
        0,
    );
    for _ in 0..6000 {
        if pair
            .sides
            .iter()
            .any(|side| side.contest.ending().is_some())
        {
            for seat in Seat::BOTH {
                let side = &mut pair.sides[seat];
                (side.contest, side.coming) =
                    (Contest::begin(&side.content, 1, seat, true), Vec::new());
            }
            (
                pair.now,
                pair.sides[0].last_reliable,
                pair.sides[1].last_reliable,
            ) = Default::default();
        }
        let side = &mut pair.sides[0];
        if let Some((_, mut bytes)) = random
            .choice(&side.coming)
            .cloned()
            .filter(|_| random.u8(..4) == 0)
        {
            let at = random.usize(..bytes.len());
            bytes.splice(
                at..at + random.usize(..2),
                (0..random.usize(..3))
                    .map(|_| [0, 0x7f, 0x80, 0xff, random.u8(..)][random.usize(..5)]),
            );
            if let Ok(message) = Message::from_bytes(&bytes) {
                side.contest.hear(&side.content, message);
                heard += 1;
            }
        }
        pair.wait(1);
    }
    heard
}

#[test]
fn no_damaged_message_makes_a_match_panic() {
    assert!(survive_damage::<Duel>() > 100 && survive_damage::<FruitMerge>() > 100);
}
