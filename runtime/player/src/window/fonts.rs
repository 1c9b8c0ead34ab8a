//! The fonts of the window: egui's own, the icons, and whatever the system has for other scripts.

use egui::{Context, FontData, FontDefinitions, FontFamily, FontId};
use playbench_core::Project;

pub(super) fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    fonts.font_data.insert(
        "icons".to_owned(),
        FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).into(),
    );
    // After the text font, since the icon font has blank letters. Before egui's pictures, which
    // lie in the same private area of Unicode.
    fonts
        .families
        .entry(FontFamily::Proportional)
        .or_default()
        .insert(1, "icons".to_owned());
    context.set_fonts(fonts);
}

/// What to install, if no font on this system can show one of the project's languages.
pub fn missing_font_advice(context: &Context, project: &Project) -> Option<String> {
    const SCRIPTS: [(&str, char, &str, &str); 5] = [
        ("ko", '가', "Korean", "fonts-nanum"),
        ("ja", 'あ', "Japanese", "fonts-noto-cjk"),
        ("zh", '中', "Chinese", "fonts-noto-cjk"),
        ("th", 'ก', "Thai", "fonts-noto-core"),
        ("ar", 'ع', "Arabic", "fonts-noto-core"),
    ];
    let is_used = |code: &str| {
        project
            .languages()
            .iter()
            .any(|language| language.split(['-', '_']).next() == Some(code))
    };
    let lacks = |letter| !context.fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), letter));
    let (.., name, package) = SCRIPTS
        .into_iter()
        .find(|&(code, letter, ..)| is_used(code) && lacks(letter))?;
    Some(format!(
        "No font here can show {name}. Install one (on Debian, the package {package}) and start again."
    ))
}
