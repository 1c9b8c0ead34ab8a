//! Finds triggers that set themselves off.

use playbench_core::{Address, Code, RecordType};
use playbench_schemas::duel::{Effect, Move, Rule, Target, Trigger, Whom};

use crate::Fault;
use crate::duel::run::LONGEST_CHAIN;
use crate::duel::{Branch, Content, Kit, Slot};

pub(super) const FEEDS_ITSELF: Code = Code::error("feeds-itself");

/// The holder, and the foe.
type Who = [bool; 2];
const HOLDER: Who = [true, false];
const FOE: Who = [false, true];

/// The triggers that an effect can set off by itself, each for the holder and for the foe.
#[derive(Clone, Copy, Default)]
struct Echoes {
    hit_dealt: Who,
    hit_taken: Who,
    impact: Who,
}

fn either(one: Who, other: Who) -> Who {
    [one[0] || other[0], one[1] || other[1]]
}

/// The targets of one of an effect's lists, where its own are `who`.
fn targets_in(effect: &Effect, branch: Branch, who: Who) -> Who {
    match effect {
        Effect::Projectile { .. } if branch == Branch::Main => FOE,
        Effect::Area {
            touches: Whom::Foe, ..
        }
        | Effect::On {
            target: Target::Foe,
            ..
        } => FOE,
        Effect::Area {
            touches: Whom::Me, ..
        }
        | Effect::On {
            target: Target::Me, ..
        } => HOLDER,
        Effect::Area {
            touches: Whom::Both,
            ..
        }
        | Effect::On {
            target: Target::Both,
            ..
        } => [true; 2],
        _ => who,
    }
}

impl Echoes {
    fn gather(&mut self, effects: &[Effect], who: Who, content: Option<&Content>) {
        for effect in effects {
            match effect {
                Effect::Damage(_) => {
                    (self.hit_taken, self.hit_dealt[0]) =
                        (either(self.hit_taken, who), self.hit_dealt[0] || who[1])
                }
                Effect::Projectile { .. } => self.impact = HOLDER,
                // A move's own `Perform`s are left to the check on moves.
                Effect::Perform(action) => content.into_iter().for_each(|content| {
                    let slots = Slot::BASIC
                        .into_iter()
                        .filter(|slot| Slot::of_action(*action).is_none_or(|own| own == *slot));
                    slots.for_each(|slot| self.gather(&content.basic(slot).effects, HOLDER, None));
                }),
                _ => {}
            }
            // A status's rules that wait for something else than time are links of their own.
            let kit = Kit::from(effect);
            let follows = |branch: &Branch| match branch {
                Branch::Rule(index) => matches!(kit.rules[*index].on, Trigger::Every(_)),
                Branch::Modifier(_) => false,
                Branch::Main | Branch::Other => true,
            };
            kit.branches().filter(follows).for_each(|branch| {
                self.gather(kit.list(branch), targets_in(effect, branch, who), content)
            });
        }
    }

    fn set_off(self, trigger: Trigger, who: Who) -> bool {
        let heard = match trigger {
            Trigger::HitDealt => self.hit_dealt,
            Trigger::HitTaken => self.hit_taken,
            Trigger::Impact => self.impact,
            _ => return false,
        };
        heard[0] && who[0] || heard[1] && who[1]
    }
}

/// A rule, with the fighters that it listens to.
struct Link<'a> {
    address: Address,
    rule: &'a Rule,
    who: Who,
}

fn gather_links<'a>(
    links: &mut Vec<Link<'a>>,
    address: &Address,
    kit: Kit<'a>,
    who_in: &dyn Fn(Branch) -> Who,
) {
    for branch in kit.branches() {
        let (list, who) = (kit.address(address, branch), who_in(branch));
        if let Branch::Rule(index) = branch {
            links.push(Link {
                address: list.clone(),
                rule: &kit.rules[index],
                who,
            });
        }
        for (index, effect) in kit.list(branch).iter().enumerate() {
            gather_links(links, &list.item(index), effect.into(), &|branch| {
                targets_in(effect, branch, who)
            });
        }
    }
}

/// The first rule of a record that sets itself off, alone or through the record's other rules.
pub(super) fn loops(address: &Address, kit: Kit<'_>, content: Option<&Content>) -> Option<Fault> {
    let mut links = Vec::new();
    gather_links(&mut links, address, kit, &|_| HOLDER);
    // Both fighters have the moves and the gimmick, so one's rule also sets off the other's.
    let is_shared = address.collection() != playbench_schemas::duel::Skill::COLLECTION;
    let echoes = Vec::from_iter(links.iter().map(|link| {
        let mut echoes = Echoes::default();
        echoes.gather(&link.rule.effects, link.who, content);
        echoes
    }));
    let leads = |from: usize, to: usize| {
        echoes[from].set_off(
            links[to].rule.on,
            if is_shared { [true; 2] } else { links[to].who },
        )
    };
    // What leads to nothing that is left, or is led to by nothing, is on no loop.
    let mut left = Vec::from_iter(0..links.len());
    loop {
        let kept = Vec::from_iter(left.iter().copied().filter(|link| {
            left.iter().any(|other| leads(*link, *other))
                && left.iter().any(|other| leads(*other, *link))
        }));
        if std::mem::replace(&mut left, kept).len() == left.len() {
            break;
        }
    }
    let link = &links[*left.first()?];
    Some(Fault::new(
        FEEDS_ITSELF,
        link.address.clone(),
        format!(
            "in `{}`, what follows `{:?}` sets that trigger off again",
            address.id(),
            link.rule.on
        ),
        format!(
            "use `Drain` for harm that is no hit, or an `Area` in place of a `Projectile`; in play such a chain is cut after {LONGEST_CHAIN} links"
        ),
    ))
}

/// Basic moves that perform themselves, or each other.
pub(super) fn performing_moves(content: &Content) -> impl Iterator<Item = Fault> {
    let performs = move |from: Slot, to: Slot| {
        Kit::from(content.basic(from)).has(
            &|effect| matches!(effect, Effect::Perform(action) if Slot::of_action(*action) == Some(to)),
        )
    };
    let comes_back = move |slot: &Slot| {
        Slot::BASIC.into_iter().any(|second| {
            Slot::BASIC.into_iter().any(|third| {
                performs(*slot, second)
                    && (second == *slot
                        || performs(second, *slot)
                        || performs(second, third) && performs(third, *slot))
            })
        })
    };
    Slot::BASIC
        .into_iter()
        .filter(comes_back)
        .take(1)
        .map(|slot| {
            let id = &content.basic(slot).id;
            Fault::new(
                FEEDS_ITSELF,
                Move::address(id),
                format!("`{id}` performs itself"),
                "use `Repeat` to do something several times",
            )
        })
}
