//! The fonts of the window: egui's own, the icons, and whatever the system has for other scripts.

use egui::epaint::text::{
    FontPriority, GlyphBitmap, GlyphRasterizer, GlyphRasterizerRequest, RasterizedGlyph,
    has_emoji_presentation,
};
use egui::{Context, FontData, FontDefinitions, FontFamily, FontId};
use playbench_core::Project;

/// Whether `language` is the one of this code, in any region: `ko-KR` is `ko`.
pub fn is_language(language: &str, code: &str) -> bool {
    language.split(['-', '_']).next() == Some(code)
}

pub(super) fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    fonts.font_data.insert(
        "icons".to_owned(),
        FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).into(),
    );
    // After the text font, since the icon font has blank letters. Before egui's pictures, which
    // lie in the same private area of Unicode.
    let proportional = fonts.families.entry(FontFamily::Proportional).or_default();
    // The monospace font has the arrows that the text font lacks.
    proportional.splice(1..1, ["icons", "Hack"].map(str::to_owned));
    context.set_fonts(fonts);
    context.add_glyph_rasterizer(
        GlyphRasterizer::new("playbench emoji", emoji_glyph).with_priority(FontPriority::Highest),
    );
}

/// An emoji in text is drawn as the game draws it, whatever fonts the system has.
fn emoji_glyph(request: &GlyphRasterizerRequest<'_>) -> Option<RasterizedGlyph> {
    let side = request.font_size_px.round().max(1.0);
    let image = has_emoji_presentation(request.cluster)
        .then(|| super::art::emoji(request.cluster, side as u32))??;
    let bitmap = GlyphBitmap {
        image,
        offset_px: egui::vec2(1.0, (-0.85 * side).round()),
        is_color: true,
    };
    Some(RasterizedGlyph {
        bitmap,
        advance_px: side + 2.0,
    })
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
            .any(|language| is_language(language, code))
    };
    let lacks = |letter| !context.fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), letter));
    let (.., name, package) = SCRIPTS
        .into_iter()
        .find(|&(code, letter, ..)| is_used(code) && lacks(letter))?;
    Some(format!(
        "No font here can show {name}. Install one (on Debian, the package {package}) and start again."
    ))
}
