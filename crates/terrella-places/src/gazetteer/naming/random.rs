//! The random draws that names are made with.

use terrella_planet::base::hash::{hash1, unit};

/// A repeatable stream of choices.
pub(crate) struct NameRng(pub u32);

impl NameRng {
    pub(crate) fn share(&mut self) -> f32 {
        self.0 = hash1(self.0, 1);
        unit(self.0)
    }

    pub(crate) fn index(&mut self, count: usize) -> usize {
        (self.share() * count as f32) as usize
    }

    /// One of some words that are parted by `|`.
    pub(crate) fn one_of<'a>(&mut self, words: &'a str) -> &'a str {
        words.split('|').nth(self.index(words.split('|').count())).unwrap_or(words)
    }
}

pub(crate) fn capitalised(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}
