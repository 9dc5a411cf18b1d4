use base64::prelude::{BASE64_STANDARD, Engine};

const TEXT_FACES: [(&str, &[u8]); 3] = [
    ("", include_bytes!("../../fonts/stix-two-text-regular.woff2")),
    ("font-style: italic;", include_bytes!("../../fonts/stix-two-text-italic.woff2")),
    ("font-weight: bold;", include_bytes!("../../fonts/stix-two-text-semibold.woff2")),
];
const MATH_FACE: &[u8] = include_bytes!("../../fonts/stix-two-math.woff2");

/// The style sheet with its fonts. The large maths font goes only where it is needed.
pub(super) fn sheet(has_formulas: bool) -> String {
    let mut sheet = include_str!("style.css").to_owned();
    sheet.extend(TEXT_FACES.map(|(variant, font)| face("Page Text", variant, font)));
    if has_formulas {
        sheet += &face("Page Math", "", MATH_FACE);
    }
    sheet
}

fn face(family: &str, variant: &str, font: &[u8]) -> String {
    let data = BASE64_STANDARD.encode(font);
    format!(
        "@font-face {{ font-family: \"{family}\"; {variant} src: url(data:font/woff2;base64,{data}); }}\n"
    )
}
