//! What a playtest measures: the difficulty of each stage, in the order of play.

use std::collections::BTreeMap;

use playbench_core::{Address, RecordType};
use playbench_sim::Random;
use playbench_sim::playtest::{PersonPlay, Playtest, PlaytestError, Run};

use super::{Content, Event, Level, Sokoban};
use crate::difficulty::Difficulty;
use crate::difficulty::novice::Novice;
use crate::schema::metric::{DIFFICULTY, EFFORT, PUSHES, SOLVED, SokobanMetrics, WIN_RATE};
use crate::schema::{Settings, Stage};
use crate::solver::{self, Budget, Mode, QUICK_STATES, Solvability};

/// The pushes of the stored solution or the solver's, whichever has fewer.
fn best_pushes(stage: &Stage, should_stop: &dyn Fn() -> bool) -> Option<u32> {
    let level = Level(&stage.grid);
    let budget = Budget::of_states(QUICK_STATES);
    let search = |mode| match solver::solve(level, mode, budget, should_stop).verdict {
        Solvability::Solved(solution) => Some(solution.pushes),
        Solvability::Unsolvable | Solvability::Undecided => None,
    };
    let stored = stage
        .solution
        .as_ref()
        .and_then(|lurd| solver::replay(level, lurd).ok());
    let found = search(Mode::FewestPushes).or_else(|| search(Mode::Quick));
    found
        .into_iter()
        .chain(stored.map(|solution| solution.pushes))
        .min()
}

fn measure(
    content: &Content,
    run: &mut Run<'_>,
    stage: &Stage,
    subject: &Address,
) -> Result<(), PlaytestError> {
    // A watched run shows the bot's solution. Where it knows none, it stands still.
    if run.is_recorded() {
        let mut play = run.begin::<Sokoban>(content, Some(&stage.id))?;
        run.play_out(&mut play, subject)?;
    }
    let effort = Novice::of(Level(&stage.grid)).attempt(&mut Random::new(run.seed(), 0));
    run.note(&EFFORT, subject, effort.pushes);
    run.note(&WIN_RATE, subject, effort.is_cleared);
    if run.is_first() {
        let pushes = best_pushes(stage, run.should_stop);
        run.note(&SOLVED, subject, pushes.is_some());
        if let Some(pushes) = pushes {
            run.note(&PUSHES, subject, pushes);
        }
        if let Some(difficulty) = Difficulty::of(Level(&stage.grid), run.should_stop) {
            run.note(&DIFFICULTY, subject, difficulty.figure);
        }
    }
    if (run.should_stop)() {
        Err(PlaytestError::Cancelled)
    } else {
        Ok(())
    }
}

impl Playtest for Sokoban {
    const SETTINGS: &'static str = Settings::COLLECTION;
    type Metrics = SokobanMetrics;

    fn subjects(content: &Content) -> Vec<Address> {
        content
            .stages
            .iter()
            .map(|stage| Stage::address(&stage.id))
            .collect()
    }

    fn experiment(content: &Content, run: &mut Run<'_>) -> Result<(), PlaytestError> {
        for stage in &content.stages {
            let subject = Stage::address(&stage.id);
            if run.wants(&subject) {
                measure(content, run, stage, &subject)?;
            }
        }
        Ok(())
    }

    /// Each stage that is new to the person, from their first move in it until they clear it or their play ends.
    fn observe(content: &Content, play: &mut PersonPlay<'_, Self>) {
        let progress = play.state().progress.clone();
        let mut efforts: BTreeMap<&str, (u32, bool)> = BTreeMap::new();
        while let Some(events) = play.next_step() {
            let stage = play.state().stage(content);
            for event in events {
                if let Event::Moved(made) = event
                    && progress.best(content, stage).is_none()
                    && let (pushes, is_cleared @ false) = efforts.entry(&stage.id).or_default()
                {
                    *pushes += u32::from(made.is_push);
                    *is_cleared = play.state().is_solved(content);
                }
            }
        }
        for (id, (pushes, is_cleared)) in efforts {
            play.note(&EFFORT, &Stage::address(id), pushes);
            play.note(&WIN_RATE, &Stage::address(id), is_cleared);
        }
    }
}

#[cfg(test)]
mod tests {
    use playbench_sim::playtest::{Report, RunOptions};
    use playbench_testing::try_changing;

    use crate::testing::sample;

    #[test]
    fn a_stage_that_is_not_solved_fails_the_playtest_with_no_target() {
        let changes = [
            ("sokoban_settings/settings.targets", "[]"),
            ("stages/doorstep.grid[2][4]", "0"),
        ];
        let lab = crate::testing::games()
            .playtester(&try_changing(&sample(), &changes).unwrap(), "sokoban", 1)
            .unwrap();
        let lab = lab.only(&["stages/doorstep".parse().unwrap()]);
        let mut study = lab.study(1);
        lab.play(&[0], &mut study.samples, RunOptions::with_jobs(1))
            .unwrap();
        let report = Report::of(&study);
        assert_eq!(report.broken, ["stages/doorstep has no known solution"]);
        assert_eq!(report.failure().unwrap(), "1 broken record");
    }
}
