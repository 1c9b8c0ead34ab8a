//! What a gimmick sets off when, over the first seconds of a round.

use egui::{Align2, Color32, FontId, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use playbench_core::counted;
use playbench_ui::theme::colors;

use crate::rules::space::seconds_of;
use crate::rules::{Demo, Entity, Parts};
use crate::schema::{Effect, Gimmick, Trigger};

const SECONDS: f32 = Demo::MAX_SECONDS;
const LANE: f32 = 20.0;
const LABEL_WIDTH: f32 = 112.0;
/// More marks than this in a lane could not be told apart.
const MAX_MARKS: usize = 600;

/// Something that happens, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
struct TimelineMark {
    at: f32,
    warning: f32,
    lasts: f32,
}

struct Lane {
    name: String,
    marks: Vec<TimelineMark>,
}

/// Every choice is marked, since any may be taken.
fn mark(marks: &mut Vec<TimelineMark>, effects: &[Effect], at: f32) {
    for effect in effects {
        if marks.len() >= MAX_MARKS || at > SECONDS {
            return;
        }
        let (warning, life) = Entity::durations(effect);
        let parts = Parts::from(effect);
        match *effect {
            Effect::Repeat {
                times,
                delay,
                every,
                ..
            } if every > 0.0 => {
                let moments = (0..times).map(|time| at + delay + every * time as f32);
                // A repeat of nothing still counts towards the limit.
                for at in moments.take_while(|at| *at <= SECONDS) {
                    if parts.main.is_empty() {
                        marks.push(TimelineMark {
                            at,
                            warning: 0.0,
                            lasts: 0.0,
                        });
                    } else {
                        mark(marks, parts.main, at);
                    }
                }
            }
            Effect::Repeat { delay, .. } => mark(marks, parts.main, at + delay),
            Effect::On { .. } | Effect::If { .. } | Effect::OneOf(_)
                if parts.effects().next().is_some() =>
            {
                for effects in [parts.main, parts.other] {
                    mark(marks, effects, at);
                }
            }
            Effect::Status { seconds, .. } => marks.push(TimelineMark {
                at,
                warning: 0.0,
                lasts: seconds,
            }),
            _ => marks.push(TimelineMark {
                at,
                warning: seconds_of(warning),
                lasts: if life == u32::MAX {
                    0.0
                } else {
                    seconds_of(life)
                },
            }),
        }
    }
}

fn lanes(gimmick: &Gimmick) -> Vec<Lane> {
    let lane = |name: &str, effects: &[Effect], moments: &mut dyn Iterator<Item = f32>| {
        let mut marks = Vec::new();
        for at in moments.take_while(|at| *at <= SECONDS) {
            mark(&mut marks, effects, at);
        }
        Lane {
            name: name.to_owned(),
            marks,
        }
    };
    let always = |name: String| Lane {
        name,
        marks: vec![TimelineMark {
            at: 0.0,
            warning: 0.0,
            lasts: SECONDS,
        }],
    };
    let mut lanes = Vec::new();
    if !gimmick.start.is_empty() {
        lanes.push(lane("Start", &gimmick.start, &mut [0.0].into_iter()));
    }
    if !gimmick.modifiers.is_empty() {
        lanes.push(always("Modifiers".to_owned()));
    }
    lanes.extend(gimmick.update.iter().map(|rule| match rule.on {
        Trigger::Every(seconds) => lane(
            &format!("Every {seconds} s"),
            &rule.effects,
            &mut (1..).map(|time: u16| f32::from(time) * seconds),
        ),
        Trigger::RoundStart => lane("Round start", &rule.effects, &mut [0.0].into_iter()),
        other => always(format!("On any {other:?}")),
    }));
    if !gimmick.end.is_empty() {
        lanes.push(lane("End", &gimmick.end, &mut [SECONDS].into_iter()));
    }
    lanes
}

/// `now` is where the preview is. Returns the second that was clicked.
pub(super) fn show(ui: &mut Ui, gimmick: &Gimmick, color: Color32, now: f32) -> Option<f32> {
    let lanes = lanes(gimmick);
    let (rect, response) = ui.allocate_exact_size(
        vec2(
            ui.available_width(),
            18.0 + LANE * lanes.len().max(1) as f32,
        ),
        Sense::click(),
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Timeline"));
    let track = Rect::from_min_max(
        rect.min + vec2(LABEL_WIDTH, 16.0),
        rect.max - vec2(10.0, 0.0),
    );
    let painter = ui.painter();
    let theme = colors(ui);
    let x_of = |seconds: f32| track.left() + track.width() * (seconds / SECONDS).min(1.0);
    painter.rect_filled(track, 3, theme.deep);
    for second in (0..=SECONDS as u8).step_by(5) {
        painter.vline(x_of(second.into()), track.y_range(), (1.0, theme.line));
        painter.text(
            pos2(x_of(second.into()), track.top() - 2.0),
            Align2::CENTER_BOTTOM,
            format!("{second} s"),
            FontId::proportional(10.0),
            theme.faint,
        );
    }
    for (index, lane) in lanes.iter().enumerate() {
        let top = track.top() + LANE * index as f32;
        let label = painter.text(
            pos2(rect.left(), top + LANE / 2.0),
            Align2::LEFT_CENTER,
            &lane.name,
            FontId::proportional(12.0),
            theme.text,
        );
        let words = format!("{}: {}", lane.name, counted(lane.marks.len(), "mark"));
        ui.interact(label, response.id.with(index), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Label, true, &words));
        for TimelineMark { at, warning, lasts } in &lane.marks {
            let bar = |from: f32, to: f32, inset: f32| {
                Rect::from_x_y_ranges(
                    x_of(from)..=(x_of(to) - 1.0).max(x_of(from) + 2.0),
                    top + inset..=top + LANE - inset,
                )
            };
            painter.rect_filled(
                bar(at + warning, at + warning + lasts, 3.0),
                2,
                color.gamma_multiply(0.55),
            );
            if *warning > 0.0 {
                painter.rect_filled(bar(*at, at + warning, 7.0), 1, theme.warning);
            }
        }
    }
    painter.vline(x_of(now), track.y_range(), (2.0, theme.text));
    let pointer = response
        .interact_pointer_pos()
        .filter(|_| response.clicked());
    response.on_hover_text("A thin bar is a warning. Click to go to that second");
    Some(((pointer?.x - track.left()) / track.width()).clamp(0.0, 1.0) * SECONDS)
}
