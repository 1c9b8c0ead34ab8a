//! The picture of each emoji, from the blocks that `build.rs` compressed.

/// The first emoji of each block, in order, and its entries: an emoji, a tab, its SVG and a NUL.
static BLOCKS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/twemoji.rs"));

/// The SVG of `emoji`, if Twemoji has one.
pub(crate) fn svg_of(emoji: &str) -> Option<String> {
    // Keyboards add or omit the mark that asks for a coloured emoji, as they please.
    let key = emoji.replace('\u{fe0f}', "");
    let (_, block) = BLOCKS[..BLOCKS.partition_point(|(first, _)| **first <= *key)].last()?;
    let text = String::from_utf8(miniz_oxide::inflate::decompress_to_vec(block).ok()?).ok()?;
    let mut entries = text.split('\0').filter_map(|entry| entry.split_once('\t'));
    let (_, svg) = entries.find(|(own, _)| *own == key)?;
    Some(svg.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_picture_of_twemoji_is_kept() {
        let mut count = 0;
        for (_, block) in BLOCKS {
            let text = miniz_oxide::inflate::decompress_to_vec(block).unwrap();
            count += text.iter().filter(|&&byte| byte == 0).count();
        }
        assert_eq!(count, 4009);
    }

    #[test]
    fn an_emoji_is_found_however_it_is_typed() {
        for emoji in ["#️⃣", "❤", "❤️", "👍🏽", "🏳️‍🌈", "🇰🇷", "⛷🏿", "🫸🏿"]
        {
            assert!(svg_of(emoji).unwrap().starts_with("<svg"), "{emoji}");
        }
        assert_ne!(svg_of("👍"), svg_of("👍🏽"));
        assert_eq!(
            ["", "!", "가", "👍👍"].map(svg_of),
            [None, None, None, None]
        );
    }
}
