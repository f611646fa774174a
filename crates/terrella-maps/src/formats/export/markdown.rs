//! Text that stays text in Markdown.

/// On one line.
pub(super) fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '<' | '>' | '&' | '~' | '$' | '#' | '%'
        | '=' => format!("\\{letter}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
