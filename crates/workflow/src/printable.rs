/// Users' text on one line, with nothing in it that a terminal would obey: a space stands for each
/// control character, and for each mark that would reverse the text around it.
pub fn printable(text: &str) -> String {
    let reverses = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() || reverses(c), " ")
}
