//! What a name must not be.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::gazetteer::folded;

/// Each has one to a line; `assets/README.md` says what they are.
const UNFIT: &str = include_str!("../../../assets/unfit-words.txt");
const UNFIT_ABROAD: &str = include_str!("../../../assets/unfit-abroad.txt");
const ENGLISH: &str = include_str!("../../../assets/english-words.txt");

/// Whole words, and parts of words.
struct WordBlocklist {
    words: HashSet<&'static str>,
    parts: Vec<&'static str>,
}

static IN_NAMES: LazyLock<WordBlocklist> =
    LazyLock::new(|| WordBlocklist { words: HashSet::new(), parts: UNFIT.lines().collect() });

static IN_INVENTED_WORDS: LazyLock<WordBlocklist> = LazyLock::new(|| WordBlocklist {
    words: UNFIT_ABROAD
        .lines()
        .filter_map(|line| line.strip_prefix('='))
        .chain(ENGLISH.lines())
        .collect(),
    parts: UNFIT_ABROAD.lines().filter(|line| !line.starts_with('=')).collect(),
});

impl WordBlocklist {
    fn allows(&self, name: &str) -> bool {
        let letters: String = folded(name).chars().filter(|c| c.is_alphabetic()).collect();
        !self.words.contains(&*letters) && !self.parts.iter().any(|part| letters.contains(part))
    }
}

/// Of a whole name: it holds nothing obscene in English.
pub(in crate::gazetteer) fn is_fit(name: &str) -> bool {
    IN_NAMES.allows(name)
}

/// Of an invented word: it means nothing everyday, rude or warlike.
pub(in crate::gazetteer) fn is_foreign(word: &str) -> bool {
    IN_INVENTED_WORDS.allows(word)
}
