//! The menu of games, and every game's screens as `play` shows them, with no display.

use egui::{Key, Shape};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use playbench_core::Project;
use playbench_player::Setup;
use playbench_player::launcher::GameMenu;
use playbench_ui::theme;

use crate::sample;

type Window = Harness<'static, GameMenu>;

fn runners() -> playbench_player::GameRunners {
    crate::binary::app().runners().clone()
}

fn window(arcade: impl FnOnce(Project) -> GameMenu) -> Window {
    Harness::builder()
        .with_size([1280.0, 720.0])
        .with_step_dt(0.1)
        .with_max_steps(100)
        .allow_missing_glyphs()
        .with_context_setup(theme::install)
        .build_ui_state(
            |ui, arcade: &mut GameMenu| arcade.show(ui),
            arcade(sample()),
        )
}

/// Its games are played by bots, so that no player's save is touched.
fn menu(setup: Setup) -> Window {
    let setup = Setup {
        bots: playbench_sim::BotSeats::All,
        ..setup
    };
    window(|project| GameMenu::new(runners(), project, setup, None))
}

fn game(name: &str) -> Window {
    window(|project| {
        let view = (runners().get(name).unwrap())
            .view(&project, Setup::default())
            .unwrap();
        GameMenu::new(runners(), project, Setup::default(), Some(view))
    })
}

/// Time passes for a curtain to close and open, whether or not the game comes to rest.
fn click(window: &mut Window, name: &str) {
    window.get_by_label(name).click();
    window.run_steps(8);
}

fn press(window: &mut Window, keys: &[Key]) {
    for &key in keys {
        window.key_press(key);
        window.run_steps(8);
    }
}

fn shows(window: &Window, name: &str) -> bool {
    window.query_all_by_label(name).next().is_some()
}

#[test]
fn a_game_is_chosen_by_keys_or_a_click_and_left_for_the_menu() {
    let mut window = menu(Setup::default());
    press(&mut window, &[Key::ArrowDown, Key::Enter]);
    assert!(shows(&window, "New game") && !shows(&window, "Choose a game"));
    click(&mut window, "All games");
    click(&mut window, "Parcel Cat");
    assert!(shows(&window, "Undo move"));
    assert!(!shows(&game("2048"), "All games"));
}

#[test]
fn a_game_that_does_not_start_says_why_in_the_menu() {
    let record = Some(sample().root().join("playbench.ron"));
    let mut window = menu(Setup {
        record,
        ..Setup::default()
    });
    click(&mut window, "2048");
    window.get_by_label_contains("holds something else than a recording");
    assert!(shows(&window, "Choose a game"));
}

#[test]
fn the_options_take_the_arrow_keys_and_lead_back_to_where_they_were_opened() {
    for (name, way_in, back_in_korean) in [
        ("2048", &[][..], "시작"),
        ("2048", &["Play", "Menu"], "계속하기"),
        ("defense", &["Play", "Fight", "Menu"], "계속하기"),
        ("duel", &[], "둘이서 하기"),
        ("duel", &["Two players", "Menu"], "계속하기"),
        ("fruit", &["Single play", "Menu"], "계속하기"),
        ("sokoban", &["Play", "1. Doorstep", "Menu"], "계속하기"),
    ] {
        let mut window = game(name);
        for button in way_in.iter() {
            click(&mut window, button);
        }
        click(&mut window, "Options");
        // The second step is the music's, and must leave the language alone.
        press(
            &mut window,
            &[
                Key::ArrowRight,
                Key::ArrowDown,
                Key::ArrowRight,
                Key::Escape,
            ],
        );
        assert!(shows(&window, back_in_korean), "{name} by {way_in:?}");
    }
}

#[test]
fn escape_closes_a_menu_of_the_bar_before_it_reaches_the_game() {
    let mut window = game("2048");
    click(&mut window, "Play");
    click(&mut window, "Speed");
    press(&mut window, &[Key::Escape]);
    assert!(!shows(&window, "Options"));
    press(&mut window, &[Key::Escape]);
    assert!(shows(&window, "Options"));
}

#[test]
fn no_words_of_the_sample_are_cut_short() {
    for (name, buttons) in [
        (
            "sokoban",
            &[
                "Shop",
                "Back",
                "Quests",
                "Back",
                "Play",
                "1. Doorstep",
                "Menu",
            ][..],
        ),
        ("2048", &["Options", "Back", "Play"]),
        (
            "defense",
            &["Play", "Graveyard", "Volcano", "Meadow", "Fight", "Menu"],
        ),
        ("duel", &["Online", "Back", "Two players", "Menu"]),
        (
            "fruit",
            &["Ranking", "Back", "Versus", "Play the bot", "Menu"],
        ),
    ] {
        let mut window = game(name);
        for button in buttons {
            click(&mut window, button);
            for clipped in &window.output().shapes {
                if let Shape::Text(text) = &clipped.shape {
                    assert!(!text.galley.elided, "{name}: {}", text.galley.text());
                }
            }
        }
    }
}

#[test]
fn a_game_with_no_screens_shows_its_state_and_takes_its_commands() {
    let mut window = window(|project| {
        let setup = Setup {
            is_rewindable: true,
            ..Setup::default()
        };
        let player = playbench_player::TypedRunner::<playbench_2048::rules::Twenty48>::default();
        let view = playbench_player::GameRunner::view(&player, &project, setup).unwrap();
        GameMenu::new(runners(), project, Setup::default(), Some(view))
    });
    let mut enter = |line: &str| {
        window.run_steps(2);
        window.event(egui::Event::Paste(line.to_owned()));
        press(&mut window, &[Key::Enter]);
    };
    enter("board 2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0");
    enter("left");
    enter("lefft");
    window.get_by_label_contains(r#""score": 4"#);
    window.get_by_label_contains("did you mean `left`?");

    window.get_by_label("Rewind").focus();
    window.run_steps(2);
    press(&mut window, &[Key::ArrowLeft]);
    window.get_by_label_contains(r#""score": 0"#);
}
