//! One spelling for names that a reader would take for the same.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Lower case, with no accents and single spaces.
pub fn folded(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return text.to_ascii_lowercase();
    }
    let bare: String = text.nfkd().filter(|&letter| !is_combining_mark(letter)).collect();
    bare.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}
