//! Tells whether two states are one position.

use serde_json::value::RawValue;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

/// A hash of a JSON value, whatever its white space and the order of its keys.
///
/// It reads the text, and no parsed value: that would round a whole number of more than 64 bits, such as a
/// bitboard, and so make two positions one.
pub(crate) fn hash_json(value: &RawValue) -> u128 {
    let text = value.get().as_bytes();
    // The hashes of the values in the open containers, and where those of each container begin.
    let (mut hashes, mut starts) = (Vec::<[u8; 16]>::new(), Vec::new());
    let mut at = 0;
    while let Some(&first) = text.get(at) {
        let start = at;
        at += 1;
        let hash = match first {
            b',' | b':' | b' ' | b'\t' | b'\r' | b'\n' => continue,
            b'[' | b'{' => {
                starts.push(hashes.len());
                continue;
            }
            b']' | b'}' => {
                let first_inside = starts.pop().unwrap_or_default();
                let inside = &mut hashes[first_inside..];
                if first == b'}' {
                    inside.as_chunks_mut::<2>().0.sort_unstable();
                }
                let hash = xxh3_128_with_seed(inside.as_flattened(), first.into());
                hashes.truncate(first_inside);
                hash
            }
            b'"' => {
                while text[at] != b'"' {
                    at += 1 + usize::from(text[at] == b'\\');
                }
                at += 1;
                xxh3_128(&text[start..at])
            }
            _ => {
                let is_inside = |byte: &&u8| !b",]} \t\r\n".contains(byte);
                at += text[at..].iter().take_while(is_inside).count();
                xxh3_128(&text[start..at])
            }
        };
        hashes.push(hash.to_le_bytes());
    }
    hashes.pop().map_or(0, u128::from_le_bytes)
}
