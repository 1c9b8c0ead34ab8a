//! The one routine that plays any card's reveal from its keyframes.

use egui::emath::easing;
use egui::lerp;

use crate::schema::{Ease, Keyframe};

/// How a card looks so many seconds into its reveal. Once that is over there is nothing to do to it.
pub(super) fn pose_at(keyframes: &[Keyframe], seconds: f32) -> Option<Keyframe> {
    let (mut from, mut seconds) = (*keyframes.first()?, seconds.max(0.0));
    for to in keyframes.iter().copied().chain([Keyframe::default()]) {
        if seconds < to.seconds {
            let ease = match to.ease {
                Ease::Smooth => easing::sin_in_out,
                Ease::Linear => easing::linear,
                Ease::In => easing::quadratic_in,
                Ease::Out => easing::quadratic_out,
                Ease::Spring => easing::back_out,
            };
            let mix = |field: fn(&Keyframe) -> f32| {
                lerp(field(&from)..=field(&to), ease(seconds / to.seconds))
            };
            return Some(Keyframe {
                x: mix(|key| key.x),
                y: mix(|key| key.y),
                scale: mix(|key| key.scale),
                turn: mix(|key| key.turn),
                flip: mix(|key| key.flip),
                opacity: mix(|key| key.opacity).clamp(0.0, 1.0),
                glow: mix(|key| key.glow).clamp(0.0, 1.0),
                ..to
            });
        }
        seconds -= to.seconds;
        from = to;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reveal_passes_through_its_keyframes_and_leaves_the_card_as_it_was() {
        let keyframes = [
            Keyframe {
                seconds: 0.0,
                x: 4.0,
                ..Keyframe::default()
            },
            Keyframe {
                seconds: 1.0,
                x: 2.0,
                scale: 3.0,
                ease: Ease::Linear,
                ..Keyframe::default()
            },
        ];
        let at = |seconds| pose_at(&keyframes, seconds).map(|pose| (pose.x, pose.scale));
        assert_eq!(
            [-1.0, 0.0, 0.5, 1.0, 1.25].map(at),
            [
                Some((4.0, 1.0)),
                Some((4.0, 1.0)),
                Some((3.0, 2.0)),
                Some((2.0, 3.0)),
                None
            ]
        );
    }
}
