//! Augments and units in words, made from their numbers so that the two never disagree.

use playbench_player::window::Canvas;

use crate::rules::Stats;
use crate::schema::{Boost, Effect, Raised, Scaling, ShotEffect, Stat, Targeting, Unit};

pub(super) fn effect(canvas: &Canvas<'_>, effect: &Effect) -> String {
    let (english, korean) = match *effect {
        Effect::Gold(gold) => (format!("Gain {gold} gold"), format!("골드 {gold} 획득")),
        Effect::Income(gold) => (
            format!("Gain {gold} gold after each wave"),
            format!("웨이브마다 골드 {gold} 획득"),
        ),
        Effect::Bounty(percent) => (
            format!("Kills pay {percent}% more"),
            format!("처치 보상 +{percent}%"),
        ),
        Effect::Discount(gold) => (
            format!("Summons cost {gold} less"),
            format!("소환 비용 −{gold}"),
        ),
        Effect::Refund(gold) => (
            format!("Each merge pays {gold} gold"),
            format!("합칠 때마다 골드 {gold} 획득"),
        ),
        Effect::Shield(shield) => (
            format!("The gate gains a shield of {shield}"),
            format!("성문에 보호막 {shield}"),
        ),
        Effect::Boost(boost) => return self::boost(canvas, boost),
        Effect::Raise(Raised::All) => (
            "Every unit rises a rank".to_owned(),
            "모든 유닛 1등급 상승".to_owned(),
        ),
        Effect::Raise(Raised::Lowest) => (
            "Your lowest units rise a rank".to_owned(),
            "가장 낮은 유닛 1등급 상승".to_owned(),
        ),
        Effect::Raise(Raised::Highest) => (
            "Your highest units rise a rank".to_owned(),
            "가장 높은 유닛 1등급 상승".to_owned(),
        ),
        Effect::Raise(Raised::Rank(rank)) => (
            format!("Units of rank {rank} rise a rank"),
            format!("{rank}등급 유닛 1등급 상승"),
        ),
    };
    canvas.say(english, korean)
}

fn boost(
    canvas: &Canvas<'_>,
    Boost {
        stat,
        percent,
        from_rank,
        to_rank,
        per,
    }: Boost,
) -> String {
    let stat = match stat {
        Stat::Damage => canvas.say("damage", "공격력"),
        Stat::Range => canvas.say("range", "사거리"),
        Stat::Rate => canvas.say("fire rate", "공격 속도"),
    };
    let who = match (from_rank, to_rank) {
        (1, None) => String::new(),
        (from, None) => canvas.say(
            format!("Rank {from} and up: "),
            format!("{from}등급 이상: "),
        ),
        (from, Some(to)) if from == to => {
            canvas.say(format!("Rank {from}: "), format!("{from}등급: "))
        }
        (from, Some(to)) => {
            canvas.say(format!("Ranks {from}–{to}: "), format!("{from}–{to}등급: "))
        }
    };
    let (english, korean) = match per {
        None => Default::default(),
        Some(Scaling::Gold(gold)) => (
            format!(" per {gold} gold held"),
            format!("보유 골드 {gold}마다 "),
        ),
        Some(Scaling::GateDamage(lost)) => (
            format!(" per {lost} of the gate lost"),
            format!("잃은 성문 체력 {lost}마다 "),
        ),
    };
    canvas.say(
        format!("{who}{percent:+}% {stat}{english}"),
        format!("{who}{korean}{stat} {percent:+}%"),
    )
}

/// Two lines: a unit's numbers, and how it shoots.
pub(super) fn unit(
    canvas: &Canvas<'_>,
    unit: &Unit,
    Stats {
        damage,
        range,
        cooldown,
    }: Stats,
) -> [String; 2] {
    let name = canvas.text_of(&unit.name, &unit.id);
    let numbers = canvas.say(
        format!("{name}  ·  {damage} damage every {cooldown:.2} s  ·  range {range:.1}"),
        format!("{name}  ·  {cooldown:.2}초마다 피해 {damage}  ·  사거리 {range:.1}"),
    );
    let targeting = match unit.targeting {
        Targeting::Nearest => canvas.say("Hits the nearest", "가장 가까운 적"),
        Targeting::Furthest => canvas.say("Hits the foremost", "가장 앞선 적"),
        Targeting::Strongest => canvas.say("Hits the strongest", "가장 강한 적"),
        Targeting::Weakest => canvas.say("Hits the weakest", "가장 약한 적"),
        Targeting::All => canvas.say("Hits all in range", "사거리 안 모든 적"),
        Targeting::Line { .. } => canvas.say("Pierces in a line", "일직선 관통"),
    };
    let (chance, times) = ((unit.critical_chance * 100.0).round(), unit.critical_damage);
    let critical = (chance > 0.0).then(|| {
        canvas.say(
            format!("{chance}% for ×{times}"),
            format!("치명타 {chance}% ×{times}"),
        )
    });
    let effects = unit.effects.iter().map(|effect| match effect {
        ShotEffect::Splash { percent, .. } => {
            format!("{} {percent}%", canvas.say("splash", "범위 피해"))
        }
        ShotEffect::Slow { percent, .. } => format!("{} {percent}%", canvas.say("slows", "감속")),
        ShotEffect::KnockBack(_) => canvas.say("knocks back", "밀쳐내기").to_owned(),
    });
    [
        numbers,
        Vec::from_iter(
            [targeting.to_owned()]
                .into_iter()
                .chain(critical)
                .chain(effects),
        )
        .join("  ·  "),
    ]
}
