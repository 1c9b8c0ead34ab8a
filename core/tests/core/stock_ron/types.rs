//! A type of every form that serde has, with some values of each.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use playbench_core::RecordType;
use proptest::prelude::*;
use proptest::sample::select;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! types {
    ($($type:item)*) => { $(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)] $type)* };
}

types! {
    pub(super) struct Record {
        variant: Variant,
        options: Options,
        lists: Lists,
    }

    struct Hp(u8);
    struct Boxed(Shot);
    struct Twice(Hp);
    struct Perhaps(Option<Hp>);
    struct Marker;
    struct Empty {}
    struct Pair(i8, String);
    #[derive(Eq, PartialOrd, Ord)]
    struct Name(String);
    #[derive(Eq, PartialOrd, Ord)]
    enum Element { Fire, #[serde(alias = "Frost")] Ice, Weapon(String) }
    struct Shot { #[serde(alias = "pace")] speed: f32, #[serde(default = "seven")] r#loop: u16, trail: Option<char> }
    enum Effect {
        None,
        /// It has help, so its schema is a `const`.
        #[serde(rename = "big-glow")]
        Glow,
        Heal(Hp),
        Move(i16, i16),
        To((u8, u8)),
        Area { radius: u8, effects: Vec<Effect> },
    }
    #[serde(tag = "type")]
    enum Internal { Idle, Melee { reach: f32, hp: Option<Hp>, on: Element }, Shoots(Shot) }
    #[serde(tag = "t", content = "c")]
    enum Adjacent { Wait, Heal(Hp), Move(u8, u8), Area { radius: Hp } }
    #[serde(untagged)]
    enum Untagged { Fixed(u32), Between(u32, u32), Word(String), Shot { power: f32 } }
    struct Flat { hp: Hp, #[serde(flatten)] at: Place }
    struct Place { x: f32, glyph: char }
    struct FlatEnum { life: Hp, #[serde(flatten)] kind: Internal }
    struct FlatMap { hp: Hp, #[serde(flatten)] rest: BTreeMap<String, u8> }
}

impl RecordType for Record {
    const COLLECTION: &str = "records";
}

fn seven() -> u16 {
    7
}

fn shot(speed: f32) -> Shot {
    Shot {
        speed,
        r#loop: 7,
        trail: (speed > 1.0).then_some('~'),
    }
}

fn melee() -> Internal {
    Internal::Melee {
        reach: 1.5,
        hp: None,
        on: Element::Weapon("club".into()),
    }
}

/// Puts each form where RON has rules of its own: in a variant, in a `Some`, and in a list.
macro_rules! forms {
    ($($name:ident: $type:ty = $values:expr,)*) => {
        types! {
            #[expect(non_camel_case_types)]
            enum Variant { $($name($type),)* }
            #[derive(Default)]
            struct Options { $(#[serde(skip_serializing_if = "Option::is_none")] $name: Option<$type>,)* }
            #[derive(Default)]
            #[serde(default)]
            struct Lists { $($name: Vec<$type>,)* }
        }

        fn parts() -> Vec<Record> {
            let mut parts = Vec::new();
            $(for value in $values {
                let value: $type = value;
                parts.push(Record {
                    options: Options { $name: Some(value.clone()), ..Options::default() },
                    lists: Lists { $name: vec![value.clone(); 2], ..Lists::default() },
                    variant: Variant::$name(value),
                });
            })*
            parts
        }
    };
}

forms! {
    whole: u8 = [0, 255],
    float: f64 = [-0.5, 3.0, 1e300],
    text: String = [String::new(), "a \"b\"\n가".into()],
    character: char = ['g', '\'', '가'],
    unit: () = [()],
    marker: Marker = [Marker],
    empty: Empty = [Empty {}],
    newtype: Hp = [Hp(1), Hp(30)],
    twice: Twice = [Twice(Hp(2))],
    boxed: Boxed = [Boxed(shot(0.5)), Boxed(shot(2.0))],
    perhaps: Perhaps = [Perhaps(Some(Hp(4))), Perhaps(Some(Hp(5)))],
    nested: Option<u8> = [Some(1), Some(2)],
    pair: Pair = [Pair(-1, "a".into()), Pair(1, "b".into())],
    tuple: (i8, bool) = [(1, true), (-1, false)],
    single: (u8,) = [(1,), (2,)],
    array: [f32; 3] = [[0.0, 1.0, 2.5], [1.0; 3]],
    set: BTreeSet<u8> = [[].into(), [1, 2].into()],
    range: Range<u32> = [1..3, 0..9],
    inclusive: RangeInclusive<u32> = [1..=3, 2..=2],
    duration: Duration = [Duration::from_millis(1500), Duration::ZERO],
    shot: Shot = [shot(0.25), Shot { r#loop: 1, ..shot(2.0) }],
    by_number: BTreeMap<u8, Hp> = [[].into(), [(1, Hp(1)), (200, Hp(2))].into()],
    by_name: BTreeMap<Name, ()> = [[(Name("a.b".into()), ())].into(), [(Name(String::new()), ())].into()],
    by_variant: BTreeMap<Element, f32> = [[(Element::Ice, 0.5)].into(), [(Element::Fire, 1.0), (Element::Weapon("club".into()), 2.0)].into()],
    by_tuple: BTreeMap<(i8, Element), char> = [[((1, Element::Fire), 'x')].into(), [((-1, Element::Ice), 'y')].into()],
    by_character: BTreeMap<char, bool> = [[('#', true)].into(), [('.', false)].into()],
    element: Element = [Element::Fire, Element::Ice],
    effect: Effect = [
        Effect::None,
        Effect::Glow,
        Effect::Heal(Hp(3)),
        Effect::Move(1, -1),
        Effect::To((1, 2)),
        Effect::Area { radius: 2, effects: vec![Effect::None, Effect::Heal(Hp(1))] },
    ],
    internal: Internal = [Internal::Idle, melee(), Internal::Shoots(shot(0.5))],
    adjacent: Adjacent = [Adjacent::Wait, Adjacent::Heal(Hp(1)), Adjacent::Move(1, 2), Adjacent::Area { radius: Hp(2) }],
    untagged: Untagged = [Untagged::Fixed(3), Untagged::Between(1, 2), Untagged::Word("w".into()), Untagged::Shot { power: 0.5 }],
    flat: Flat = [Flat { hp: Hp(1), at: Place { x: 1.0, glyph: 'a' } }, Flat { hp: Hp(2), at: Place { x: 0.5, glyph: 'b' } }],
    flat_enum: FlatEnum = [FlatEnum { life: Hp(1), kind: Internal::Idle }, FlatEnum { life: Hp(2), kind: melee() }],
    flat_map: FlatMap = [FlatMap { hp: Hp(1), rest: [].into() }, FlatMap { hp: Hp(2), rest: [("two words".into(), 2)].into() }],
}

/// A record with values of three forms.
pub(super) fn record() -> impl Strategy<Value = Record> {
    [select(parts()), select(parts()), select(parts())].prop_map(|[first, second, third]| Record {
        variant: first.variant,
        options: second.options,
        lists: third.lists,
    })
}

/// Two records whose values are mostly of the same forms.
pub(super) fn similar_records() -> impl Strategy<Value = (Record, Record)> {
    (0..parts().len() - 1, any::<bool>()).prop_map(|(index, is_reversed)| {
        let [first, second] = [index, index + 1].map(|index| parts().swap_remove(index));
        if is_reversed {
            (second, first)
        } else {
            (first, second)
        }
    })
}
