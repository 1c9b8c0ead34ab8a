use serde_json::json;

use super::*;

const CATALOG: &str = r#"[
    (id: "desk", name: {}, art: "📚", price: 0, footprint: (width: 2, height: 1)),
    (id: "chair", name: {}, art: "📚", price: 0),
    (id: "clock", name: {}, art: "📚", price: 0, place: Wall),
    (id: "cup", name: {}, art: "📚", price: 0, place: OnTop),
    (id: "pot", name: {}, art: "📚", price: 0, place: OnTop),
    (id: "red", name: {}, art: "📚", price: 0, place: Wallpaper),
    (id: "blue", name: {}, art: "📚", price: 0, place: Wallpaper),
]"#;

fn furnished() -> TestGame {
    let mut play = TestGame::of(&[("stages/a.csv", "@$."), ("furniture.ron", CATALOG)]);
    assert_eq!(play.apply("place desk 0 3"), []);
    play.apply("buy desk, buy chair, buy clock, buy cup, buy pot, buy red, buy blue, place desk 0 3, place cup 1 3, place red 0 0");
    play
}

fn placed(play: &TestGame) -> Json {
    play.game.report(&play.content)["placed"].take()
}

#[test]
fn an_item_goes_only_where_it_belongs_and_overlaps_nothing() {
    let mut play = furnished();
    let refusals = [
        ("chair 1 3", PlacementError::Overlaps),
        ("chair 4 2", PlacementError::OutOfPlace),
        ("desk 7 3", PlacementError::OutOfPlace),
        ("desk 18446744073709551615 3", PlacementError::OutOfPlace),
        ("clock 4 3", PlacementError::OutOfPlace),
        ("pot 2 3", PlacementError::NothingUnderIt),
        ("pot 1 3", PlacementError::Overlaps),
    ];
    for (place, placement_error) in refusals {
        assert_eq!(
            play.apply(&format!("place {place}")),
            [Event::NotPlaced(placement_error)],
            "{place}"
        );
    }
    play.apply("place chair 2 3, place clock 0 2, place pot 0 3, place blue 0 0");
    assert_eq!(
        placed(&play),
        json!({"blue": [0, 0], "desk": [0, 3], "chair": [2, 3], "clock": [0, 2], "cup": [1, 3], "pot": [0, 3]})
    );
}

#[test]
fn what_stands_on_an_item_goes_with_it() {
    let mut play = furnished();
    play.apply("place desk 1 3, place desk 5 6");
    assert_eq!(
        placed(&play),
        json!({"red": [0, 0], "desk": [5, 6], "cup": [6, 6]})
    );
    play.apply("store desk, store red, place desk 5 6");
    assert_eq!(placed(&play), json!({"desk": [5, 6]}));
}

#[test]
fn an_item_that_no_longer_fits_is_back_when_the_content_is() {
    let mut play = furnished();
    let before = placed(&play);
    play.reload(&[
        ("stages/a.csv", "@$."),
        ("furniture.ron", &CATALOG.replace("width: 2", "width: 9")),
    ]);
    assert_eq!(placed(&play), json!({"red": [0, 0]}));
    play.reload(&[("stages/a.csv", "@$."), ("furniture.ron", CATALOG)]);
    assert_eq!(placed(&play), before);
}
