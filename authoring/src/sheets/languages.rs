//! Tells the name of a language from any other name of a column.

/// The codes of ISO 639-1, and the longer ones that games are often translated into.
const CODES: &str = "aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy \
    da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie \
    ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi \
    mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc \
    sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi \
    vo wa wo xh yi yo za zh zu ast ceb fil haw tok yue";

/// Whether `name` is a language, perhaps with a script or a region: `en`, `pt_BR`, `zh-Hans`, `es-419`.
pub(super) fn is_language(name: &str) -> bool {
    let mut parts = name.split(['_', '-']);
    let code = parts.next().unwrap_or_default();
    let is_script_or_region = |part: &str| match part.as_bytes() {
        [a, b] => a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && part != "id",
        digits @ [_, _, _] => digits.iter().all(u8::is_ascii_digit),
        _ => ["Hans", "Hant", "Latn", "Cyrl", "Arab"]
            .iter()
            .any(|script| script.eq_ignore_ascii_case(part)),
    };
    CODES
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(code))
        && parts.all(is_script_or_region)
}
