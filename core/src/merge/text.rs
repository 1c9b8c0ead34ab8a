//! Text that is merged but for its conflicts.

use super::{MergeConflict, MergeSide};

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Agreed(String),
    Conflict(MergeConflict),
}

impl Piece {
    fn text(&self, side: MergeSide) -> &str {
        match self {
            Self::Agreed(text) => text,
            Self::Conflict(conflict) => side.of(&conflict.ours, &conflict.theirs),
        }
    }
}

/// No agreed piece is empty, or follows another.
#[derive(Clone, Debug, Default)]
pub(super) struct MergedText {
    pub(super) pieces: Vec<Piece>,
}

impl From<&str> for MergedText {
    fn from(agreed: &str) -> Self {
        let mut text = Self::default();
        text.push_str(agreed);
        text
    }
}

impl MergedText {
    /// One conflict, unless both sides are the same.
    pub(super) fn conflict(place: &str, ours: &str, theirs: &str) -> Self {
        if ours == theirs {
            return ours.into();
        }
        let place = if place.is_empty() {
            super::WHOLE_FILE
        } else {
            place
        };
        let [place, ours, theirs] = [place, ours, theirs].map(str::to_owned);
        Self {
            pieces: vec![Piece::Conflict(MergeConflict {
                place,
                ours,
                theirs,
            })],
        }
    }

    /// Like [`Self::conflict`], with the lines that both sides start and end with outside it.
    pub(super) fn conflict_of_lines(place: &str, ours: &str, theirs: &str) -> Self {
        let shared = |(ours, theirs): (&str, &str)| (ours == theirs).then_some(ours.len());
        let lines = |text| str::split_inclusive(text, '\n');
        let head: usize = lines(ours).zip(lines(theirs)).map_while(shared).sum();
        let pairs = lines(&ours[head..]).rev().zip(lines(&theirs[head..]).rev());
        let tail: usize = pairs.map_while(shared).sum();
        let mut text = Self::from(&ours[..head]);
        text.append(Self::conflict(
            place,
            &ours[head..ours.len() - tail],
            &theirs[head..theirs.len() - tail],
        ));
        text.push_str(&ours[ours.len() - tail..]);
        text
    }

    pub(super) fn push_str(&mut self, agreed: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Agreed(text)) => text.push_str(agreed),
            _ if agreed.is_empty() => {}
            _ => self.pieces.push(Piece::Agreed(agreed.to_owned())),
        }
    }

    pub(super) fn append(&mut self, other: Self) {
        for piece in other.pieces {
            match piece {
                Piece::Agreed(text) => self.push_str(&text),
                conflict => self.pieces.push(conflict),
            }
        }
    }

    pub(super) fn conflicts(&self) -> impl Iterator<Item = &MergeConflict> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Agreed(_) => None,
            Piece::Conflict(conflict) => Some(conflict),
        })
    }

    /// The text, with `side` winning each conflict.
    pub(super) fn resolved(&self, side: MergeSide) -> String {
        self.pieces.iter().map(|piece| piece.text(side)).collect()
    }

    /// Whether it starts with a line break, for each side that has any text at its start.
    pub(super) fn starts_with_line_break(&self) -> bool {
        let starts = |text: &str| text.is_empty() || text.starts_with(['\r', '\n']);
        (self.pieces.first())
            .is_none_or(|piece| MergeSide::BOTH.iter().all(|side| starts(piece.text(*side))))
    }
}
