//! The card gallery, the designers and the arena editor, and Zodiac Duel in the play panel.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use crate::driver::*;

const GLADE: &str = "duel/arenas/open_glade.ron";

/// On the duel alone, at what Go to anything finds for `words`.
fn at(words: &str) -> Driver {
    let mut driver = Driver::on_game("duel", |_| ());
    driver.go_to(words);
    driver
}

/// Clicks the last widget whose name ends so.
fn click_ending(driver: &mut Driver, start: &str, end: &str) {
    let is_it = |label: String| label.starts_with(start) && label.ends_with(end);
    driver
        .harness
        .get_all_by(|node| node.label().is_some_and(is_it))
        .last()
        .unwrap()
        .click();
    driver.settle();
}

fn hold(driver: &mut Driver, key: Key, frames: usize) {
    let event = |pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    driver.harness.event(event(true));
    driver.harness.run_steps(frames);
    driver.send(event(false));
}

#[test]
fn a_card_is_made_previewed_and_played_with_no_text_typed_but_its_id() {
    let mut driver = at("Card gallery");
    assert!(driver.shows("60 cards") && driver.shows("Slippery Tail: "));
    driver
        .click("New card")
        .write("pebble")
        .press(&[Key::Enter])
        .wait_until(|driver| driver.shows("does nothing"));
    driver.click("Add to pebble.effects").click("Projectile");
    click_ending(&mut driver, "Add to", "Projectile.effects");
    driver
        .click("Damage")
        .wait_until(|driver| driver.shows("Preview: 60 and 80 hit points"));
    assert!(!driver.shows("does nothing"));
    driver.press(&[Key::F5]);
    hold(&mut driver, Key::Q, 20);
    let state = driver.game();
    assert_eq!(
        json!([state["fighters"][0]["cards"], state["fighters"][1]["hp"]]),
        json!([["pebble"], 80])
    );
}

#[test]
fn a_gimmick_is_made_and_shows_in_its_timeline_and_its_preview() {
    let mut driver = at("Card gallery");
    driver
        .click("New gimmick")
        .write("drought")
        .press(&[Key::Enter])
        .click("Add to drought.update");
    click_ending(&mut driver, "Add to", "update[0].effects");
    driver.click("Drain").click("Pause the preview");
    assert!(driver.shows("Every 3 s: 10 marks") && driver.shows("Preview: 90 and 90"));
    let timeline = driver.harness.get_by_label("Timeline").rect();
    let second = timeline.left() + 112.0 + (timeline.width() - 122.0) * 13.0 / 30.0;
    driver.drag(
        PointerButton::Primary,
        &[Pos2::new(second, timeline.bottom() - 5.0)],
    );
    assert!(driver.shows("Preview: 70 and 70"));
}

#[test]
fn parts_are_moved_and_removed_and_the_face_follows_their_numbers() {
    let mut driver = at("big_meal");
    let file = "duel/skills/pig.ron";
    let before = driver.read("duel/skills/pig.ron");
    click_ending(&mut driver, "Heal ", "");
    driver.fill("effects[0].Heal", "77").press(&[Key::Enter]);
    assert!(driver.shows("Big Meal: Heal for 77."));
    driver.click("Move down");
    assert!(driver.saved(file).contains("]), Heal(77)]"));
    driver
        .click("Remove this part")
        .wait_until(|driver| driver.shows("`{heal}` names no number"));
    assert_eq!(
        driver
            .control(Key::Z)
            .control(Key::Z)
            .control(Key::Z)
            .saved(file),
        before
    );
}

#[test]
fn a_round_goes_on_while_the_held_card_is_changed() {
    let mut driver = at("wide_slash");
    driver.press(&[Key::F5]);
    hold(&mut driver, Key::D, 26);
    hold(&mut driver, Key::F, 1);
    driver.harness.run_steps(10);
    let before = driver.game()["fighters"].clone();
    assert_eq!(before[1]["hp"], 50);
    click_ending(&mut driver, "Damage ", "");
    driver
        .fill("effects[0].Area.effects[0].Damage", "7")
        .press(&[Key::Enter]);
    assert_eq!(
        ["x", "hp"].map(|key| driver.game()["fighters"][1][key].clone()),
        ["x", "hp"].map(|key| before[1][key].clone())
    );
    driver.click("Game");
    hold(&mut driver, Key::D, 3);
    hold(&mut driver, Key::Q, 1);
    assert_eq!(driver.game()["fighters"][1]["hp"], 43);
}

#[test]
fn two_players_have_their_own_keys_and_a_tap_within_one_frame_counts() {
    let mut driver = at("open_glade");
    driver.press(&[Key::F5]);
    hold(&mut driver, Key::ArrowLeft, 4);
    driver.press(&[Key::L, Key::G]);
    let [one, two] = [0, 1].map(|seat| driver.game()["fighters"][seat].clone());
    assert!(
        one["x"] == -6.0
            && one["cooldowns"]["ranged"].as_f64() > Some(1.5)
            && one["cooldowns"]["dash"] == 0.0
    );
    assert!(
        two["x"].as_f64() < Some(1.0) && two["cooldowns"]["dash"].as_f64() > Some(1.5),
        "{two}"
    );
}

#[test]
fn platforms_are_drawn_moved_resized_and_turned_in_one_step_each() {
    let mut driver = at("open_glade");
    let before = driver.read(GLADE);
    // The floor is the arena's whole width, and the second spawn is at 6, 2.
    let metre = (driver.harness.get_by_label("Platform 1").rect().width() - 4.0) / 24.0;
    let spawn = driver.harness.get_by_label("Spawn 2").rect().center();
    let place = |x: f32, y: f32| spawn + vec2(x - 6.0, 2.0 - y) * metre;
    let added = |driver: &mut Driver| {
        driver
            .saved(GLADE)
            .lines()
            .find(|line| !before.contains(line))
            .unwrap()
            .trim()
            .to_owned()
    };

    driver.click("Draw one-way platforms").drag(
        PointerButton::Primary,
        &[place(-2.05, 8.05), place(0.0, 8.0), place(2.05, 7.95)],
    );
    assert_eq!(
        added(&mut driver),
        "(kind: OneWay, x: 0.0, y: 7.75, width: 4.0),"
    );
    driver.drag(
        PointerButton::Primary,
        &[place(1.0, 7.75), place(2.0, 7.0), place(4.05, 6.7)],
    );
    assert_eq!(
        added(&mut driver),
        "(kind: OneWay, x: 3.0, y: 6.75, width: 4.0),"
    );
    driver.pull("Left edge", vec2(-2.0 * metre, 0.0));
    assert_eq!(
        added(&mut driver),
        "(kind: OneWay, x: 2.0, y: 6.75, width: 6.0),"
    );
    let knob = driver.harness.get_by_label("Turn").rect().center();
    driver.drag(
        PointerButton::Primary,
        &[knob, place(1.0, 9.0), place(0.0, 8.75)],
    );
    assert_eq!(
        added(&mut driver),
        "(kind: OneWay, x: 2.0, y: 6.75, width: 6.0, angle: 45.0),"
    );
    driver.click("Add its mirror image");
    assert!(
        driver
            .saved(GLADE)
            .contains("x: -2.0, y: 6.75, width: 6.0, angle: -45.0")
    );
    driver
        .drag(PointerButton::Primary, &[place(-2.0, 6.75)])
        .press(&[Key::Delete]);
    assert!(!driver.saved(GLADE).contains("-45.0") && !driver.shows("Delete open_glade?"));
    driver
        .pull("Spawn 1", vec2(0.0, 1.5 * metre))
        .wait_until(|driver| driver.shows("player 1 starts inside `platforms[0]`"));
    for _ in 0..7 {
        driver.control(Key::Z);
    }
    assert_eq!(driver.saved(GLADE), before);
}

#[test]
fn a_drag_counts_to_where_it_is_let_go_and_stays_in_the_arena() {
    let mut driver = at("open_glade");
    let from = driver.harness.get_by_label("Platform 2").rect().center();
    let press = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    driver
        .send(Event::PointerMoved(from))
        .send(press(from, true))
        .send(Event::PointerMoved(from - vec2(0.0, 20.0)));
    let to = Pos2::new(from.x, 5.0);
    driver
        .harness
        .input_mut()
        .events
        .extend([Event::PointerMoved(to), press(to, false)]);
    assert!(driver.settle().saved(GLADE).contains("x: -8.5, y: 13.5,"));
    assert!(
        driver
            .click("Make it spin")
            .click("Make it travel")
            .saved(GLADE)
            .contains("spin: 30.0, travel: (x: 4.0, seconds: 4.0)")
    );
    assert!(!driver.click("Make it spin").saved(GLADE).contains("spin"));
}

#[test]
fn a_part_that_changes_its_kind_keeps_the_parts_in_it() {
    let mut driver = at("egg_toss");
    click_ending(&mut driver, "Projectile ", "");
    driver.click("effects[0]").click("Area");
    let text = driver.saved("duel/skills/rooster.ron");
    let card = text
        .split("egg_toss")
        .nth(1)
        .unwrap()
        .split("second_crow")
        .next()
        .unwrap();
    assert!(
        card.contains("Area(") && card.contains("Blind") && !card.contains("Projectile"),
        "{card}"
    );
}

#[test]
fn a_match_that_has_ended_can_be_played_again() {
    let mut driver = Driver::on_game("duel", |root| {
        let settings = std::fs::read_to_string(root.join("duel/settings.ron")).unwrap();
        let short = settings
            .replace("points_to_win: 11", "points_to_win: 1")
            .replace("round_seconds: 60.0", "round_seconds: 1.0");
        std::fs::write(root.join("duel/settings.ron"), short).unwrap();
    });
    driver
        .click("Playtest")
        .click("Begin a match")
        .click("Playtest")
        .wait_until(|driver| driver.shows(" wins"));
    driver.harness.run_steps(20);
    assert_eq!(driver.click("Again").game()["score"], json!([0, 0]));
}

#[test]
fn a_part_is_wrapped_and_duplicated_with_its_comments() {
    const FILE: &str = "duel/skills/yours.ron";
    let card = r#"[(id: "pebble", name: {"en": "P"}, animal: "rat", art: "🪨", reveal: "hop", effects: [Projectile(speed: 9, /* slow */ effects: [Damage(5)])])]"#;
    let mut driver = Driver::on_game("duel", |root| {
        std::fs::write(root.join(FILE), card).unwrap();
    });
    driver.go_to("pebble");
    click_ending(&mut driver, "Projectile ", "");
    driver
        .click("Duplicate or wrap this part")
        .click("Wrap in Repeat")
        .click("Duplicate or wrap this part")
        .click("Duplicate");
    let wrapped = "Repeat(times:3,effects:[Projectile(speed:9,/*slow*/effects:[Damage(5)]),])";
    let text = driver.saved(FILE).replace(char::is_whitespace, "");
    assert!(
        text.ends_with(&format!("effects:[{wrapped},{wrapped}])]")),
        "{text}"
    );
    assert_eq!(driver.control(Key::Z).control(Key::Z).saved(FILE), card);
}

#[test]
fn a_wrapped_part_of_several_lines_is_indented_for_its_new_place() {
    let mut driver = at("bull_charge");
    click_ending(&mut driver, "Area ", "");
    let text = driver
        .click("Duplicate or wrap this part")
        .click("Wrap in If")
        .saved("duel/skills/ox.ron");
    let indent_of = |words| {
        text.lines()
            .find(|line| line.contains(words))
            .unwrap()
            .find(words)
            .unwrap()
    };
    assert!(
        indent_of("Area(") > 12 && indent_of("follows: true") == indent_of("Area(") + 4,
        "{text}"
    );
}

#[test]
fn the_keys_that_duplicate_and_delete_act_on_the_chosen_platform_or_part() {
    let mut driver = at("open_glade");
    let before = driver.read(GLADE);
    let platforms = |text: &str| text.matches("width:").count();
    let copied = driver.click("Platform 2").control(Key::D).saved(GLADE);
    assert!(
        platforms(&copied) == platforms(&before) + 1 && copied.contains("x: -7.5,"),
        "{copied}"
    );
    assert_eq!(
        platforms(&driver.press(&[Key::Delete]).saved(GLADE)),
        platforms(&before)
    );
    assert!(driver.control(Key::D).shows("Duplicate open_glade"));
    driver.click("Cancel");

    let file = "duel/skills/pig.ron";
    let heals = driver.read(file).matches("Heal(").count();
    driver.go_to("big_meal");
    click_ending(&mut driver, "Heal ", "");
    assert_eq!(
        driver.control(Key::D).saved(file).matches("Heal(").count(),
        heals + 1
    );
    // The form has no chosen part, whatever the view beside it has.
    assert!(
        driver
            .click("Fields")
            .control(Key::D)
            .shows("Duplicate big_meal")
    );
    driver.click("Cancel").click("Design").press(&[Key::Delete]);
    assert_eq!(driver.saved(file).matches("Heal(").count(), heals);
}

#[test]
fn a_broken_card_leaves_the_other_cards_and_the_arenas_to_work_on() {
    for broken_field in ["reveal: \"none_such\"", "reveal: \""] {
        let mut driver = Driver::on_game("duel", |root| {
            let card = format!(
                r#"[(id: "pebble", name: {{"en": "P"}}, animal: "rat", art: "🪨", {broken_field})]"#
            );
            std::fs::write(root.join("duel/skills/yours.ron"), card).unwrap();
        });
        driver.go_to("Card gallery");
        assert!(
            driver.shows("60 cards") && driver.shows("until duel/skills/yours.ron:1 is mended"),
            "{broken_field}"
        );
        driver.go_to("open_glade");
        let text = driver
            .click("Platform 2")
            .click("Make it spin")
            .saved(GLADE);
        assert!(text.contains("spin: 30.0"));
        assert!(!driver.click("Make it spin").saved(GLADE).contains("spin"));
    }
}

#[test]
fn a_broken_arena_gives_way_to_its_finding_which_leads_to_its_field() {
    let mut driver = Driver::on_game("duel", |root| {
        let file = root.join("duel/arenas/fox_den.ron");
        let text = std::fs::read_to_string(&file).unwrap();
        std::fs::write(file, text.replace("theme: \"", "theme: \"no_")).unwrap();
    });
    driver.go_to("arenas/fox_den");
    assert!(driver.shows("This view comes back") && !driver.shows("Platform 1"));
    driver
        .harness
        .get_all_by_label_contains("in `duel_themes`")
        .min_by_key(|row| row.rect().top() as i32)
        .unwrap()
        .click();
    assert!(driver.settle().harness.query_by_label("theme").is_some());
}

#[test]
fn no_field_of_a_deeply_nested_card_is_squeezed_or_out_of_view_in_a_small_window() {
    let mut driver = at("skills/grab_bag");
    driver.click("Fields").harness.set_size(vec2(1280.0, 720.0));
    let edge = driver.settle().harness.get_by_label("Play").rect().right();
    let fields = Vec::from_iter(driver.harness.get_all_by(|node| {
        node.role() == egui::Role::TextInput
            && node
                .label()
                .is_some_and(|name| name.starts_with("effects["))
    }));
    assert!(fields.len() > 10);
    for field in fields {
        assert!(
            field.rect().width() >= 80.0 && field.rect().right() < edge,
            "{field:?}"
        );
    }
}

#[test]
fn the_placeholders_of_a_text_follow_a_part_that_is_moved() {
    let mut driver = at("skills/mood_swing");
    driver
        .harness
        .get_all_by_label("Status seconds 3")
        .next()
        .unwrap()
        .click();
    driver.settle().click("Move down");
    assert_eq!(
        driver.stored("skills/mood_swing.text.en"),
        "Every {every} s, roll for {+change.percent#2}% speed, {+change.percent}% damage or {+change.percent#3}% damage taken."
    );
}
