//! What a playtest measures: how the competent bot fares in each battle, and what each augment adds to that.

use playbench_core::{Address, RecordType};
use playbench_sim::playtest::{Metric, PersonPlay, Playtest, PlaytestError, Run};

use super::{Content, Defense, Ending, Input};
use crate::schema::metric::{
    DefenseMetrics, GATE_GAIN, GATE_LEFT, KILLING_WAVE, WIN_RATE, WIN_RATE_GAIN,
};
use crate::schema::{Augment, Battle, Settings};

/// 1 for a win, and the share of the gate that is left.
fn result(Defense { fight, .. }: &Defense, content: &Content) -> [f64; 2] {
    [
        (fight.ending == Some(Ending::Won)).into(),
        f64::from(fight.score(content)) / 100.0,
    ]
}

/// What is measured of a battle that has ended.
fn battle_samples(game: &Defense, content: &Content) -> Vec<(&'static Metric, f64)> {
    let [won, gate] = result(game, content);
    let mut samples = vec![(&WIN_RATE, won), (&GATE_LEFT, gate)];
    if game.fight.ending == Some(Ending::Lost) {
        samples.push((&KILLING_WAVE, game.fight.wave.number() as f64));
    }
    samples
}

fn measure_battle(
    content: &Content,
    run: &mut Run<'_>,
    battle: &Battle,
) -> Result<(), PlaytestError> {
    let subject = Battle::address(&battle.id);
    let mut play = run.begin::<Defense>(content, Some(&battle.id))?;
    run.play_out(&mut play, &subject)?;
    for (metric, value) in battle_samples(play.state(), content) {
        run.note(metric, &subject, value);
    }
    Ok(())
}

/// One battle is played up to the bot's first pick. From there it goes on as it is, and with each augment added.
fn measure_augments(content: &Content, run: &mut Run<'_>) -> Result<(), PlaytestError> {
    let wanted = Vec::from_iter(
        content
            .augments
            .iter()
            .filter(|augment| run.wants(&Augment::address(&augment.id))),
    );
    let Some(battle) = run
        .draw("augments", content.progression().iter())
        .filter(|_| !wanted.is_empty())
    else {
        return Ok(());
    };
    let battle_address = Battle::address(&battle.id);
    let mut opening = run.begin::<Defense>(content, Some(&battle.id))?;
    run.play_until(&mut opening, &battle_address, |game| {
        !game.fight.augments.is_empty()
    })?;
    if opening.state().fight.ending.is_some() {
        return Ok(());
    }
    let mut baseline = opening.fork();
    run.play_out(&mut baseline, &battle_address)?;
    let [baseline_won, baseline_gate] = result(baseline.state(), content);
    for augment in wanted
        .into_iter()
        .filter(|augment| !opening.state().fight.augments.contains(&augment.id))
    {
        let subject = Augment::address(&augment.id);
        let mut play = opening.fork();
        play.apply([Input::Augment(augment.id.clone())])?;
        run.play_out(&mut play, &subject)?;
        let [won, gate] = result(play.state(), content);
        run.note(&WIN_RATE_GAIN, &subject, won - baseline_won);
        run.note(&GATE_GAIN, &subject, gate - baseline_gate);
    }
    Ok(())
}

impl Playtest for Defense {
    const SETTINGS: &'static str = Settings::COLLECTION;
    type Metrics = DefenseMetrics;

    fn subjects(content: &Content) -> Vec<Address> {
        let battles = content
            .battles
            .iter()
            .map(|battle| Battle::address(&battle.id));
        battles
            .chain(
                content
                    .augments
                    .iter()
                    .map(|augment| Augment::address(&augment.id)),
            )
            .collect()
    }

    fn experiment(content: &Content, run: &mut Run<'_>) -> Result<(), PlaytestError> {
        for battle in &content.battles {
            if run.wants(&Battle::address(&battle.id)) {
                measure_battle(content, run, battle)?;
            }
        }
        measure_augments(content, run)
    }

    fn observe(content: &Content, play: &mut PersonPlay<'_, Self>) {
        while play.reach_next_ending() {
            let subject = Battle::address(&play.state().fight.battle);
            for (metric, value) in battle_samples(play.state(), content) {
                play.note(metric, &subject, value);
            }
        }
    }
}
