//! A match: its rounds, points, offers of cards and draws of arenas and gimmicks.

use playbench_sim::Random;
use serde::Serialize;

use super::fight::Cooldown;
use super::interpreter::Interpreter;
use super::parts::Id;
use super::space::ticks_of;
use super::{Content, Duel, Event, Seat};
use crate::schema::{Arena, CardKind, Skill};

/// Why a round has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    KnockOut,
    Fall,
    Time,
    /// Both were out at once, or had the same hit points at the end.
    Lot,
}

/// The stage that a match is in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Phase {
    /// The round is about to begin.
    Ready,
    Fight,
    /// This seat has taken the round.
    Point(Seat, Reason),
    /// This seat takes one of these cards.
    Pick(Seat, Vec<Id>),
    /// This seat has won the match.
    Over(Seat),
}

/// Takes one of `choices`, and another than `last` if there is one.
fn draw<'a, T>(
    random: &mut Random,
    choices: Vec<&'a T>,
    is_last: impl Fn(&T) -> bool,
) -> Option<&'a T> {
    let others: Vec<_> = choices
        .iter()
        .copied()
        .filter(|choice| !is_last(choice))
        .collect();
    let choices = if others.is_empty() { choices } else { others };
    Some(choices[random.below(choices.len())?])
}

impl Duel {
    /// The sum of the scores.
    pub fn points(&self) -> u8 {
        self.score[0].saturating_add(self.score[1])
    }

    pub fn winner(&self) -> Option<Seat> {
        if let Phase::Over(winner) = self.phase {
            Some(winner)
        } else {
            None
        }
    }

    /// Who has won the match or, in practice, the round that has just ended.
    pub(super) fn result(&self) -> Option<Seat> {
        match self.phase {
            Phase::Point(winner, _) if self.is_practice => Some(winner),
            _ => self.winner(),
        }
    }

    /// The ticks until this phase ends by itself.
    pub fn ticks_left(&self, content: &Content) -> u32 {
        ticks_of(self.phase_seconds(content)).saturating_sub(self.phase_ticks)
    }

    /// How long this phase lasts in all.
    pub fn phase_seconds(&self, content: &Content) -> f32 {
        let settings = &content.settings;
        match self.phase {
            Phase::Ready
                if self
                    .fight
                    .gimmick
                    .as_ref()
                    .is_some_and(|gimmick| gimmick.rounds == 1) =>
            {
                settings.gimmick_seconds
            }
            Phase::Ready => settings.ready_seconds,
            Phase::Fight => settings.round_seconds,
            Phase::Point(..) => settings.point_seconds,
            Phase::Pick(..) => settings.pick_seconds,
            Phase::Over(_) => 0.0,
        }
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.phase_ticks = 0;
    }

    /// Takes away the score, the cards and the gimmick.
    pub(super) fn clear(&mut self, is_practice: bool, events: &mut Vec<Event>) {
        self.score = [0; 2];
        self.is_practice = is_practice;
        self.fight.hands = Default::default();
        self.fight.gimmick = None;
        events.push(Event::Began);
    }

    /// One of the theme that the score has come to. A theme with none borrows from the others.
    pub(super) fn draw_arena<'a>(&mut self, content: &'a Content) -> &'a Arena {
        let theme = content.theme_at(self.points());
        let finished = content.arenas.iter().filter(|arena| !arena.draft.0);
        let own: Vec<_> = finished
            .clone()
            .filter(|arena| arena.theme.id() == theme.id)
            .collect();
        let choices = if own.is_empty() {
            finished.collect()
        } else {
            own
        };
        draw(&mut self.random.arenas, choices, |arena| {
            self.tick > 0 && *arena.id == *self.fight.arena
        })
        .unwrap_or(&content.arenas[0])
    }

    pub(super) fn set_up_round(
        &mut self,
        content: &Content,
        arena: &Arena,
        events: &mut Vec<Event>,
    ) {
        self.fight.reset(content, arena);
        self.enter(Phase::Ready);
        events.push(Event::RoundSetUp);
    }

    pub(super) fn begin_round(&mut self, content: &Content, events: &mut Vec<Event>) {
        self.enter(Phase::Fight);
        events.push(Event::RoundBegan);
        Interpreter::new(content, &mut self.fight, events).begin_round();
    }

    pub(super) fn next_round(&mut self, content: &Content, events: &mut Vec<Event>) {
        if self.is_practice {
            self.set_up_round(content, self.fight.arena(content), events);
            return self.begin_round(content, events);
        }
        let arena = self.draw_arena(content);
        self.set_up_round(content, arena, events);
        if self.points() > 0 && self.points().is_multiple_of(content.settings.gimmick_every) {
            let last = self.fight.gimmick.as_ref().map(|gimmick| &*gimmick.id);
            let choices = content
                .gimmicks
                .iter()
                .filter(|gimmick| !gimmick.draft.0)
                .collect();
            if let Some(gimmick) = draw(&mut self.random.gimmicks, choices, |gimmick| {
                Some(&*gimmick.id) == last
            }) {
                self.change_gimmick(content, Some(&gimmick.id), events);
            }
        }
    }

    pub(super) fn change_gimmick(
        &mut self,
        content: &Content,
        id: Option<&str>,
        events: &mut Vec<Event>,
    ) {
        if let Some(id) = id {
            events.push(Event::GimmickBegan(id.into()));
        }
        Interpreter::new(content, &mut self.fight, events)
            .change_gimmick(id, self.phase == Phase::Fight);
        // It counts the round that it is drawn for.
        if let Some(gimmick) = &mut self.fight.gimmick {
            gimmick.rounds = u32::from(self.phase == Phase::Ready);
        }
    }

    pub(super) fn give_card(
        &mut self,
        content: &Content,
        seat: Seat,
        card: &Skill,
        events: &mut Vec<Event>,
    ) {
        if let Some(slot) = self.fight.hands[seat].take(card) {
            self.fight.fighters[seat].cooldowns[slot as usize] = Cooldown::default();
        }
        events.push(Event::Took(seat, card.id.as_str().into()));
        Interpreter::new(content, &mut self.fight, events).follow_max_hp();
    }

    /// Takes the card at this position of the offer, if there is one.
    pub(super) fn pick(&mut self, content: &Content, index: usize, events: &mut Vec<Event>) {
        if let Phase::Pick(seat, offer) = &self.phase
            && let Some(Ok(card)) = offer.get(index).map(|id| content.card(id))
        {
            self.give_card(content, *seat, card, events);
            self.next_round(content, events);
        }
    }

    pub(super) fn pass_tick(&mut self, content: &Content, events: &mut Vec<Event>) {
        self.phase_ticks = self.phase_ticks.saturating_add(1);
        let is_due = self.ticks_left(content) == 0;
        match &self.phase {
            Phase::Fight => {
                self.fight.clock += 1;
                let mut interpreter = Interpreter::new(content, &mut self.fight, events);
                interpreter.tick();
                let has_fallen = Seat::BOTH.map(|seat| {
                    interpreter
                        .terrain
                        .is_deadly(interpreter.fight.at(seat), content.settings.fighter.radius)
                });
                if let Some((winner, reason)) = self.round_result(has_fallen, is_due) {
                    self.award(content, winner, reason, events);
                }
            }
            _ if !is_due => {}
            Phase::Ready => self.begin_round(content, events),
            Phase::Point(winner, _) => self.offer_or_go_on(content, *winner, events),
            Phase::Pick(_, offer) => {
                let index = self.random.lots.below(offer.len()).unwrap_or(0);
                self.pick(content, index, events);
            }
            Phase::Over(_) => {}
        }
    }

    fn round_result(&mut self, has_fallen: [bool; 2], is_time_up: bool) -> Option<(Seat, Reason)> {
        let hp = self.fight.fighters.each_ref().map(|fighter| fighter.hp);
        let is_out = Seat::BOTH.map(|seat| has_fallen[seat] || hp[seat] == 0);
        let beats = |seat: &Seat| {
            if is_out.contains(&true) {
                !is_out[*seat]
            } else {
                hp[*seat] > hp[seat.other()]
            }
        };
        if !is_time_up && !is_out.contains(&true) {
            return None;
        }
        Some(match Seat::BOTH.into_iter().find(beats) {
            Some(winner) if has_fallen[winner.other()] => (winner, Reason::Fall),
            Some(winner) if is_out[winner.other()] => (winner, Reason::KnockOut),
            Some(winner) => (winner, Reason::Time),
            None => (
                Seat::BOTH[usize::from(self.random.lots.chance(0.5))],
                Reason::Lot,
            ),
        })
    }

    fn award(&mut self, content: &Content, winner: Seat, reason: Reason, events: &mut Vec<Event>) {
        self.score[winner] += u8::from(!self.is_practice);
        events.push(Event::Point(winner, reason));
        if !self.is_practice && self.score[winner] >= content.settings.points_to_win {
            self.enter(Phase::Over(winner));
            events.push(Event::Won(winner));
        } else {
            self.enter(Phase::Point(winner, reason));
        }
    }

    fn offer_or_go_on(&mut self, content: &Content, winner: Seat, events: &mut Vec<Event>) {
        let pick = content
            .settings
            .picks
            .iter()
            .find(|pick| !self.is_practice && pick.score == self.score[winner]);
        let offer = pick
            .map(|pick| self.draw_offer(content, winner.other(), pick.kind))
            .unwrap_or_default();
        if offer.is_empty() {
            self.next_round(content, events);
        } else {
            self.enter(Phase::Pick(winner.other(), offer));
            events.push(Event::Offered(winner.other()));
        }
    }

    fn draw_offer(&mut self, content: &Content, seat: Seat, kind: CardKind) -> Vec<Id> {
        let mut pool: Vec<_> = content
            .pool(kind)
            .filter(|card| !self.fight.hands[seat].has(&card.id))
            .collect();
        (0..content.settings.offer)
            .filter_map(|_| {
                Some(
                    pool.swap_remove(self.random.offers.below(pool.len())?)
                        .id
                        .as_str()
                        .into(),
                )
            })
            .collect()
    }
}
