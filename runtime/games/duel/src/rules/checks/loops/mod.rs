//! Finds cards, moves and gimmicks that set each other off, or clear each other's cooldowns, without end.
//!
//! What is in play together makes a branching process over the fighters' events, which dies out if an event is
//! expected to repeat less than once. Each record is tried alone, and then hands are searched for longer loops.

mod links;
mod matrix;
mod outcomes;

use std::collections::{BTreeMap, BTreeSet};

use links::{Member, Placement};
use matrix::Matrix;
use outcomes::LoopOutcome;
pub(super) use outcomes::probability;
use playbench_core::Code;
use playbench_sim::{PlayFinding, Seat};

use crate::rules::content::kind_of;
use crate::rules::interpreter::MAX_CHAIN_DEPTH;
use crate::rules::{Content, Slot};
use crate::schema::CardKind;

pub(super) const FEEDS_ITSELF: Code = Code::error("feeds-itself");

/// The most cards and gimmicks in one loop.
const MAX_MEMBERS: usize = 12;
/// How many hands of each size the search goes on from.
const BEAM_WIDTH: usize = 128;
/// The most loops of several records that are reported at once. Each takes a search.
const MAX_LOOPS: usize = 10;

pub(super) fn check(content: &Content) -> Vec<PlayFinding> {
    let moves = Slot::BASIC.map(|slot| Member::of_move(content, slot));
    let mut records = Vec::new();
    for card in &content.cards {
        let in_slot = |slot| {
            Seat::BOTH.map(|seat| match kind_of(card) {
                CardKind::Active => Member::of_card(content, card, Placement::Active(seat, slot)),
                CardKind::Passive => Member::of_card(content, card, Placement::Passive(seat)),
            })
        };
        let mut members = Vec::from(in_slot(Slot::Card1));
        if kind_of(card) == CardKind::Active {
            members.extend(in_slot(Slot::Card2));
        }
        records.push(members);
    }
    for gimmick in &content.gimmicks {
        records.push(vec![Member::of_gimmick(content, gimmick)]);
    }

    let mut search = Search {
        content,
        base: Matrix::base(content),
        moves: Vec::from_iter(&moves),
        findings: Vec::new(),
    };
    while search.loops(&[]) {
        let blamed = search.report(&[]);
        search.moves.retain(|basic| basic.record != blamed.record);
    }
    let mut candidates = Vec::new();
    for members in &records {
        // Both fighters can hold the same card.
        let hand = Vec::from_iter(members.iter().take(2));
        if hand.iter().any(|member| !member.links.is_empty()) && search.loops(&hand) {
            search.report(&hand);
        } else {
            candidates.extend(members);
        }
    }
    // A draft must not hide a loop of finished records.
    for with_drafts in [false, true] {
        for _ in 0..MAX_LOOPS {
            let allowed = candidates.iter().filter(|own| with_drafts || !own.is_draft);
            let Some(hand) = search.find(&search.shortlist(allowed.copied())) else {
                break;
            };
            let blamed = search.report(&hand);
            candidates.retain(|member| member.record != blamed.record);
        }
    }
    search.findings
}

struct Search<'a> {
    content: &'a Content,
    base: Matrix,
    /// They are in play with any hand.
    moves: Vec<&'a Member>,
    findings: Vec<PlayFinding>,
}

impl<'a> Search<'a> {
    fn chain_length(&self, hand: &[&Member]) -> f64 {
        let members = self.moves.iter().copied().chain(hand.iter().copied());
        self.base.with(members).chain_length()
    }

    fn loops(&self, hand: &[&Member]) -> bool {
        self.chain_length(hand).is_infinite()
    }

    /// How many records a match can put in a place.
    fn capacity(&self, place: Placement) -> usize {
        let picks = |kind| self.content.picks(kind);
        match place {
            Placement::Basic | Placement::Gimmick => 1,
            Placement::Active(_, slot) => {
                usize::from(picks(CardKind::Active) > usize::from(slot == Slot::Card2))
            }
            Placement::Passive(_) => picks(CardKind::Passive).min(MAX_MEMBERS),
        }
    }

    /// For each place and each step from one event to another, the candidates that take that step most often.
    /// So the search does not grow with the number of cards.
    fn shortlist(&self, candidates: impl Iterator<Item = &'a Member>) -> Vec<&'a Member> {
        let candidates = Vec::from_iter(candidates);
        let mut rankings = BTreeMap::<_, Vec<(usize, f64)>>::new();
        for (index, member) in candidates.iter().enumerate() {
            let place = match member.place {
                Placement::Active(seat, slot) => Some((seat.number(), Some(slot as u8))),
                Placement::Passive(seat) => Some((seat.number(), None)),
                Placement::Basic | Placement::Gimmick => None,
            };
            let cooldown = f64::from(member.cooldown);
            let mut strengths = BTreeMap::new();
            if let Placement::Active(..) = member.place {
                // Others clear a short cooldown most easily.
                strengths.insert(None, 1.0 / cooldown);
            }
            for link in &member.links {
                *strengths.entry(Some((link.from, link.to()))).or_default() += match link.outcome {
                    LoopOutcome::Raises(_) => link.count,
                    LoopOutcome::Shortens(_, ticks) => link.count * f64::from(ticks) / cooldown,
                };
            }
            for (step, strength) in strengths {
                rankings
                    .entry((place, step))
                    .or_default()
                    .push((index, strength));
            }
        }
        let mut chosen = BTreeSet::new();
        for mut ranking in rankings.into_values() {
            ranking.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            // One more than fit, since the best may be needed in the other slot.
            let count = self.capacity(candidates[ranking[0].0].place) + 1;
            chosen.extend(ranking.iter().take(count).map(|(index, _)| *index));
        }
        chosen.into_iter().map(|index| candidates[index]).collect()
    }

    /// Whether a match can add `member` to `hand`.
    fn fits(&self, hand: &[&Member], member: &Member) -> bool {
        let is_held = hand.iter().any(|other| {
            other.record == member.record
                && match (other.place, member.place) {
                    (Placement::Active(one, _), Placement::Active(two, _)) => one == two,
                    (one, two) => one == two,
                }
        });
        let taken = hand.iter().filter(|other| other.place == member.place);
        !is_held && taken.count() < self.capacity(member.place)
    }

    /// A beam search for a hand that loops. It adds one candidate at a time to the hands with the longest chains.
    fn find(&self, candidates: &[&'a Member]) -> Option<Vec<&'a Member>> {
        let hand_of = |indices: &[usize]| Vec::from_iter(indices.iter().map(|at| candidates[*at]));
        let mut beam = vec![(Vec::new(), self.chain_length(&[]))];
        for _ in 0..MAX_MEMBERS {
            let mut larger = BTreeMap::new();
            for (indices, length) in &beam {
                let hand = hand_of(indices);
                for (index, member) in candidates.iter().enumerate() {
                    let mut indices = [&indices[..], &[index]].concat();
                    indices.sort_unstable();
                    if larger.contains_key(&indices) || !self.fits(&hand, member) {
                        continue;
                    }
                    let hand = hand_of(&indices);
                    let new_length = self.chain_length(&hand);
                    if new_length.is_infinite() {
                        return Some(hand);
                    }
                    // A card alone may wait for another to fill the slot that it clears.
                    if new_length > *length || indices.len() == 1 {
                        larger.insert(indices, new_length);
                    }
                }
            }
            beam = Vec::from_iter(larger);
            beam.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            beam.truncate(BEAM_WIDTH);
        }
        None
    }

    /// Reports the loop that a hand makes with the moves. Returns the member that the finding is put on.
    fn report(&mut self, hand: &[&'a Member]) -> &'a Member {
        let mut members = [&self.moves[..], hand].concat();
        for index in (0..members.len()).rev() {
            let member = members.remove(index);
            let rest = self.base.with(members.iter().copied());
            if rest.chain_length().is_finite() {
                members.insert(index, member);
            }
        }
        let matrix = self.base.with(members.iter().copied());
        let link_of = |member: &'a Member| {
            let mut links = member.links.iter();
            links.find(|link| matrix.is_on_cycle(link.from, link.to()))
        };
        let blamed = members
            .iter()
            .copied()
            .max_by_key(|own| {
                (
                    own.is_draft,
                    own.place != Placement::Basic,
                    link_of(own).is_some(),
                )
            })
            .expect("nothing loops with no record in play");
        let link = link_of(blamed);

        let mut records = Vec::from_iter(members.iter().map(|member| &member.record));
        records.dedup();
        let mut names = Vec::from_iter(records.iter().map(|record| format!("`{}`", record.id())));
        let last = names.pop().unwrap_or_default();
        let is_of_cooldowns =
            link.is_none_or(|link| matches!(link.outcome, LoopOutcome::Shortens(..)));
        let mut message = match (names.is_empty(), is_of_cooldowns) {
            (true, false) => format!("{last} sets itself off"),
            (true, true) => format!("{last} makes slots clear each other's cooldowns"),
            (false, false) => format!("{} and {last} set each other off", names.join(", ")),
            (false, true) => format!(
                "{} and {last} clear each other's cooldowns",
                names.join(", ")
            ),
        } + " without end";
        let holds = |seat| {
            members.iter().any(|member| {
                matches!(member.place, Placement::Active(own, _) | Placement::Passive(own) if own == seat)
            })
        };
        if Seat::BOTH.into_iter().all(holds) {
            message += ", in the hands of both fighters";
        }
        let help = if is_of_cooldowns {
            "shorten the cooldowns by less, or those of other slots".to_owned()
        } else {
            format!(
                "use `Drain` for harm that is no hit, or a `Chance` that leaves less than one repeat to expect; \
                 in play such a chain is cut after {MAX_CHAIN_DEPTH} links"
            )
        };
        let address = link.map_or(&blamed.record, |link| &link.address).clone();
        self.findings
            .push(PlayFinding::new(FEEDS_ITSELF, address, message, help));
        blamed
    }
}
