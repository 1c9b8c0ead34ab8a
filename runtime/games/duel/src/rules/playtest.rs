//! What a playtest measures: single rounds between two bots, for each card, arena and gimmick.

use playbench_core::{Address, RecordType};
use playbench_sim::playtest::{PersonPlay, Playtest, PlaytestError, Run};

use super::space::{seconds_of, ticks_of};
use super::{Bot, Content, Duel, Event, Input, Phase, PressedButtons, Reason, Seat};
use crate::schema::metric::{
    ARENA_SECONDS, DuelMetrics, FALL_BIAS, FIRST_SEAT_WIN_RATE, GIMMICK_SECONDS, PLAIN_SECONDS,
    STALEMATE_RATE, WIN_RATE,
};
use crate::schema::{Arena, Gimmick, Settings, Skill};

struct Round {
    winner: Seat,
    seconds: f32,
    is_by_fall: bool,
    is_stalemate: bool,
}

/// How a round is set up.
#[derive(Default)]
struct RoundSetup {
    inputs: Vec<Input>,
    /// How many rounds before this one the inputs were applied.
    earlier_rounds: usize,
    bot: Bot,
}

fn play_round(
    content: &Content,
    run: &mut Run<'_>,
    subject: &Address,
    arena: &Arena,
    setup: RoundSetup,
) -> Result<Round, PlaytestError> {
    let mut play = run
        .begin::<Duel>(content, Some(&arena.id))?
        .with_bot(setup.bot);
    // Whoever takes over a replay of it then has the bot to play against.
    play.apply(
        [Input::Bot(true), Input::Practice]
            .into_iter()
            .chain(setup.inputs),
    )?;
    play.apply(std::iter::repeat_n(
        Input::Arena(arena.id.clone()),
        1 + setup.earlier_rounds,
    ))?;
    run.play_out(&mut play, subject)?;
    let duel = play.state();
    Ok(Round {
        winner: duel
            .result()
            .expect("a round is played until it has a result"),
        seconds: seconds_of(duel.fight.clock),
        is_by_fall: matches!(duel.phase, Phase::Point(_, Reason::Fall)),
        is_stalemate: matches!(duel.phase, Phase::Point(_, Reason::Lot))
            && duel.fight.clock >= ticks_of(content.settings.round_seconds),
    })
}

fn draw_arena<'a>(content: &'a Content, run: &Run<'_>, purpose: &str) -> &'a Arena {
    run.draw(
        purpose,
        content.arenas.iter().filter(|arena| !arena.draft.0),
    )
    .unwrap_or(&content.arenas[0])
}

/// The cards are shuffled into pairs, and each pair plays twice, with the seats swapped.
fn measure_cards(content: &Content, run: &mut Run<'_>) -> Result<(), PlaytestError> {
    let (drafts, mut field): (Vec<&Skill>, Vec<_>) =
        content.cards.iter().partition(|card| card.draft.0);
    field.sort_by_cached_key(|card| run.random_key("pairs", *card));
    let (pairs, odd) = field.as_chunks::<2>();
    // The odd one out and the drafts meet a finished card too, for which that does not count.
    let extras = odd
        .iter()
        .chain(&drafts)
        .filter_map(|extra| Some(([*extra, *field.first()?], 1)));
    for (cards, counted) in pairs.iter().map(|pair| (*pair, 2)).chain(extras) {
        let subjects = cards.map(|card| Skill::address(&card.id));
        if cards[0].id == cards[1].id
            || !subjects[..counted].iter().any(|subject| run.wants(subject))
        {
            continue;
        }
        let lot = run.random_key("round", cards[0]);
        let arena = draw_arena(content, run, &lot.to_string());
        // Some cards grow with each round, and in a match one is held for about this many.
        let earlier_rounds = (lot % u64::from(content.settings.points_to_win)) as usize;
        for first in Seat::BOTH {
            let seats = [first, first.other()];
            let inputs =
                Vec::from_iter([0, 1].map(|side| Input::Card(seats[side], cards[side].id.clone())));
            let round = play_round(
                content,
                run,
                &subjects[0],
                arena,
                RoundSetup {
                    inputs,
                    earlier_rounds,
                    ..RoundSetup::default()
                },
            )?;
            for side in 0..counted {
                run.note(&WIN_RATE, &subjects[side], round.winner == seats[side]);
            }
        }
    }
    Ok(())
}

fn measure_arenas(content: &Content, run: &mut Run<'_>) -> Result<(), PlaytestError> {
    for arena in &content.arenas {
        let subject = Arena::address(&arena.id);
        if run.wants(&subject) {
            let round = play_round(
                content,
                run,
                &subject,
                arena,
                RoundSetup {
                    bot: Bot::clumsy(),
                    ..RoundSetup::default()
                },
            )?;
            run.note(&FIRST_SEAT_WIN_RATE, &subject, round.winner == Seat::One);
            let side = if round.winner == Seat::One { -1.0 } else { 1.0 };
            run.note(
                &FALL_BIAS,
                &subject,
                if round.is_by_fall { side } else { 0.0 },
            );
            run.note(&STALEMATE_RATE, &subject, round.is_stalemate);
            run.note(&ARENA_SECONDS, &subject, round.seconds);
        }
    }
    Ok(())
}

/// All of them play on one arena, as does a round with none.
fn measure_gimmicks(content: &Content, run: &mut Run<'_>) -> Result<(), PlaytestError> {
    let arena = draw_arena(content, run, "gimmicks");
    let gimmicks = content.gimmicks.iter().map(|gimmick| {
        (
            &GIMMICK_SECONDS,
            Gimmick::address(&gimmick.id),
            Some(gimmick.id.clone()),
        )
    });
    for (metric, subject, id) in gimmicks.chain([(
        &PLAIN_SECONDS,
        Settings::address(&content.settings.id),
        None,
    )]) {
        if run.wants(&subject) {
            let round = play_round(
                content,
                run,
                &subject,
                arena,
                RoundSetup {
                    inputs: vec![Input::Gimmick(id)],
                    ..RoundSetup::default()
                },
            )?;
            run.note(metric, &subject, round.seconds);
        }
    }
    Ok(())
}

impl Playtest for Duel {
    const SETTINGS: &'static str = Settings::COLLECTION;
    type Metrics = DuelMetrics;

    fn subjects(content: &Content) -> Vec<Address> {
        let cards = content.cards.iter().map(|card| Skill::address(&card.id));
        let arenas = content.arenas.iter().map(|arena| Arena::address(&arena.id));
        let gimmicks = content
            .gimmicks
            .iter()
            .map(|gimmick| Gimmick::address(&gimmick.id));
        cards
            .chain(arenas)
            .chain(gimmicks)
            .chain([Settings::address(&content.settings.id)])
            .collect()
    }

    fn experiment(content: &Content, run: &mut Run<'_>) -> Result<(), PlaytestError> {
        measure_cards(content, run)?;
        measure_arenas(content, run)?;
        measure_gimmicks(content, run)
    }

    /// Each round against the bot, in which the person, who has the first seat, has pressed something.
    fn observe(_: &Content, play: &mut PersonPlay<'_, Self>) {
        let mut has_acted = false;
        while let Some(events) = play.next_step() {
            let duel = play.state();
            has_acted |= matches!(duel.phase, Phase::Fight)
                && duel.fight.controls[Seat::One].held != PressedButtons::default();
            for event in events {
                let duel = play.state();
                if let Event::Point(winner, _) = event
                    && std::mem::take(&mut has_acted)
                    && duel.has_bot
                {
                    let subject = Arena::address(&duel.fight.arena);
                    let seconds = seconds_of(duel.fight.clock);
                    play.note(&FIRST_SEAT_WIN_RATE, &subject, winner == Seat::One);
                    play.note(&ARENA_SECONDS, &subject, seconds);
                }
            }
        }
    }
}
