//! Rewinding, whichever game it is.

use playbench_sim::{BotSeats, Game, Session, Start};

/// A session that bots play, and that can be rewound.
pub fn bots<G: Game>(content: &G::Content) -> Session<G> {
    Session::rewindable(content, &Start { at: None, seed: 7 }, None, BotSeats::All).unwrap()
}

/// The current step of its timeline.
pub fn step_of<G: Game>(session: &Session<G>) -> usize {
    session.position().unwrap().at
}

/// Ticks until it is no longer rewound.
pub fn play_to_the_present<G: Game>(session: &mut Session<G>, content: &G::Content) {
    while session.is_rewound() {
        session.tick(content);
    }
}

/// Panics unless seeking in a bot's play of the sample gives the very states that were played.
pub fn assert_rewinds<G: Game>() {
    let content = G::load(&crate::sample_of::<G>()).unwrap();
    let mut session = bots::<G>(&content);
    let seen = Vec::from_iter((0..1500).map(|_| {
        session.tick(&content);
        (step_of(&session), session.state().hash())
    }));
    let mut untouched = session.clone();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..30 {
        let (step, hash) = seen[random.usize(..seen.len())];
        // A little at a time, as a window does it.
        while step_of(&session) != step {
            session.seek(step, 50);
        }
        assert_eq!(session.state().hash(), hash);
    }
    for from in [0, 700] {
        session.seek(seen[from].0, usize::MAX);
        for (step, hash) in &seen[from + 1..] {
            session.tick(&content);
            assert_eq!((step_of(&session), session.state().hash()), (*step, *hash));
        }
    }
    // The bots go on as if nothing had happened.
    for _ in 0..200 {
        session.tick(&content);
        untouched.tick(&content);
    }
    assert_eq!(
        (session.state().hash(), session.endings()),
        (untouched.state().hash(), untouched.endings())
    );
}
