//! The jumps that can be made from a floor, by the game's own step.

use egui::{Color32, Shape, Ui};
use playbench_sim::TICKS_PER_SECOND;
use playbench_ui::theme::colors;

use crate::rules::space::Vector;
use crate::rules::{Body, Button, Content, MovementStats, PressedButtons, Stats, Terrain};
use crate::schema::Arena;
use crate::screens::arena_view::ArenaView;

const MAX_FLIGHT_TICKS: u32 = 4 * TICKS_PER_SECOND;

/// Draws a running jump to each side, from the floor that is under `pointer`. One that ends badly is red.
pub(super) fn paint(
    ui: &Ui,
    arena_view: ArenaView,
    content: &Content,
    arena: &Arena,
    pointer: Vector,
) {
    let fighter = content.settings.fighter;
    let terrain = Terrain::of(arena, 0);
    let movement = MovementStats::new(fighter, &Stats::default(), None);
    // Its path until it lands, and whether it does.
    let fly = |body: &mut Body, held| {
        let mut path = vec![body.at];
        let lands = (0..MAX_FLIGHT_TICKS).find_map(|_| {
            body.step(held, &movement, &terrain);
            path.push(body.at);
            if terrain.is_deadly(body.at, fighter.radius) {
                Some(false)
            } else {
                body.ground.map(|_| true)
            }
        });
        (path, lands == Some(true))
    };
    let mut standing = Body::new(pointer + Vector::Y * fighter.radius).settled(&movement, &terrain);
    if !fly(&mut standing, PressedButtons::default()).1 {
        return;
    }
    ui.painter().circle_stroke(
        arena_view.screen_from_arena(standing.at),
        fighter.radius * arena_view.scale,
        (1.5, Color32::WHITE),
    );
    for side in [-1.0, 1.0] {
        let mut body = standing;
        body.velocity.x = side * fighter.speed;
        let (path, lands) = fly(
            &mut body,
            PressedButtons::towards(side).with(Button::Jump, true),
        );
        let feet = Vec::from_iter(
            path.into_iter()
                .map(|at| arena_view.screen_from_arena(at - Vector::Y * fighter.radius)),
        );
        ui.painter().extend(Shape::dotted_line(
            &feet,
            if lands {
                Color32::WHITE
            } else {
                colors(ui).error
            },
            7.0,
            1.6,
        ));
    }
}
