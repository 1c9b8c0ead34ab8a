//! Compresses Twemoji's 10 MB of SVG for `src/twemoji.rs`.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use twemoji_assets::svg::SvgTwemojiAsset;

/// Neighbours share most of their text, and a block is inflated whole to draw one of them.
const EMOJI_PER_BLOCK: usize = 16;

/// Twemoji cannot be listed, so this is Unicode's list and the kinds of sequence that Twemoji adds to it.
fn candidates() -> Vec<String> {
    let mut candidates = Vec::new();
    for emoji in emojis::iter() {
        candidates.push(emoji.to_string());
        candidates.extend(
            emoji
                .skin_tones()
                .into_iter()
                .flatten()
                .map(ToString::to_string),
        );
    }
    for character in '\u{80}'..'\u{20000}' {
        if SvgTwemojiAsset::from_emoji(&character.to_string()).is_none() {
            continue;
        }
        for tone in ["", "\u{fe0f}", "🏻", "🏼", "🏽", "🏾", "🏿"] {
            for joined in ["", "\u{200d}♀\u{fe0f}", "\u{200d}♂\u{fe0f}", "\u{200d}🎄"] {
                candidates.push(format!("{character}{tone}{joined}"));
            }
        }
    }
    candidates
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut pictures = BTreeMap::new();
    for emoji in candidates() {
        let key = emoji.replace('\u{fe0f}', "");
        let asset = SvgTwemojiAsset::from_emoji(&emoji).or(SvgTwemojiAsset::from_emoji(&key));
        if let Some(asset) = asset {
            pictures.insert(key, **asset);
        }
    }
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let mut index = String::new();
    for (number, block) in Vec::from_iter(pictures).chunks(EMOJI_PER_BLOCK).enumerate() {
        let mut text = String::new();
        for (key, svg) in block {
            write!(text, "{key}\t{svg}\0")?;
        }
        let bytes = miniz_oxide::deflate::compress_to_vec(text.as_bytes(), 6);
        fs::write(folder.join(number.to_string()), bytes)?;
        writeln!(index, "({:?}, include_bytes!(\"{number}\")),", block[0].0)?;
    }
    fs::write(folder.join("twemoji.rs"), format!("&[{index}]"))?;
    Ok(())
}
