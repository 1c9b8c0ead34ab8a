//! Has bots play one case of any game, and looks at what becomes of the state.

use fastrand::Rng;
use playbench_sim::{BotSeats, Game, MAX_ENTITIES, Session, Start};
use serde_json::Value as Json;

use super::Case;

/// The length of each play. The first is left alone once it is set up, and the last begins on the sample.
const TICKS: [u32; 3] = [3600, 900, 900];
/// How often the whole state is checked, and how often the play is steered to a changed record.
const TICKS_PER_CHECK: u32 = 40;
const TICKS_PER_COMMAND: u32 = 150;

/// JSON would write such a number as `null`. RON and `Debug` write it as a word, and put quotes round a name.
fn has_non_finite(text: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && !"\"_".contains(letter))
        .any(|word| word == "NaN" || word == "inf")
}

/// A game's entities are in one list of its state.
fn longest_list(value: &Json) -> usize {
    match value {
        Json::Array(items) => items.iter().map(longest_list).fold(items.len(), usize::max),
        Json::Object(fields) => fields.values().map(longest_list).max().unwrap_or(0),
        _ => 0,
    }
}

/// A headless command of this usage, with `id` for a record and chance for the rest.
fn command<G: Game>(usage: &str, id: &str, random: &mut Rng) -> Option<G::Input> {
    let word = |word: &str| match word.trim_matches(['[', ']']) {
        "ID" => id.to_owned(),
        "PLAYER" => random.u8(1..=2).to_string(),
        "N" | "X" | "Y" | "A" | "B" => random.u8(1..=5).to_string(),
        other => other.to_owned(),
    };
    G::parse_line(&Vec::from_iter(usage.split(' ').map(word)).join(" "))
}

/// Brings some changed records into play, by whichever commands take their ids, and gives one other command.
fn steer<G: Game>(
    session: &mut Session<G>,
    content: &G::Content,
    ids: &[&str],
    is_start: bool,
    random: &mut Rng,
) {
    let (naming, others): (Vec<&str>, Vec<&str>) =
        G::COMMANDS.iter().partition(|usage| usage.contains("ID"));
    let mut lines = Vec::new();
    for id in random.choose_multiple(ids, if is_start { 12 } else { 1 }) {
        lines.extend(naming.iter().map(|usage| (*usage, *id)));
    }
    lines.extend(random.choice(others).map(|usage| (usage, "")));
    for (usage, id) in lines {
        // Most commands take no record of this kind, and refuse it.
        if let Some(input) = command::<G>(usage, id, random) {
            let _ = session.apply(content, &input);
        }
    }
}

/// Returns how many events there were, and panics if a play does. The one that begins on the sample is given the changes as a reload.
pub(crate) fn play_case<G: Game>(case: &Case) -> usize {
    let [sample, changed] = [&case.sample, &case.project].map(|project| G::load(project).unwrap());
    let mut ids = Vec::from_iter(case.changes.iter().map(|change| change.address.id()));
    ids.dedup();
    let mut event_count = 0;
    let mut random = Rng::with_seed(case.seed);
    for (play, ticks) in TICKS.into_iter().enumerate() {
        let reload_at = (play + 1 == TICKS.len()).then_some(ticks / 3);
        let mut content = if reload_at.is_some() {
            &sample
        } else {
            &changed
        };
        let start = Start {
            at: None,
            seed: random.u64(..),
        };
        let mut session = Session::<G>::start(content, &start, None, BotSeats::All).unwrap();
        for tick in 0..ticks {
            if reload_at == Some(tick) {
                session.reload(std::mem::replace(&mut content, &changed), &changed);
            }

            if tick == 0 || play > 0 && tick.is_multiple_of(TICKS_PER_COMMAND) {
                steer(&mut session, content, &ids, tick == 0, &mut random);
            }
            let events = session.tick(content);
            assert!(
                !has_non_finite(&format!("{events:?}")),
                "on tick {tick} of play {play}: {events:?}"
            );
            event_count += events.len();
            if (tick + 1).is_multiple_of(TICKS_PER_CHECK) {
                let state = session.state();
                let text = ron::to_string(state).unwrap();
                assert!(
                    !has_non_finite(&text),
                    "on tick {tick} of play {play}: {text}"
                );
                let entities = longest_list(&serde_json::json!([state, state.report(content)]));
                assert!(
                    entities <= MAX_ENTITIES,
                    "{entities} things live on tick {tick} of play {play}"
                );
            }
        }
    }
    event_count
}

#[test]
fn it_sees_a_number_that_is_not_finite_and_a_long_list() {
    for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let state = ("inf", [1.0, number]);
        assert!(
            has_non_finite(&ron::to_string(&state).unwrap())
                && has_non_finite(&format!("{state:?}"))
        );
    }
    assert!(!has_non_finite(
        &ron::to_string(&("inf", [1.0, f32::MAX])).unwrap()
    ));
    assert_eq!(
        longest_list(&serde_json::json!([{"a": [1], "b": {"c": [1, 2, 3]}}])),
        3
    );
}
