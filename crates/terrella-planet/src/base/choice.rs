//! Enums that a user picks from by a word, in a flag, a file or a menu.

use strum::{EnumMessage, VariantArray};

/// One of a list of words, with its line of help.
#[derive(Clone, Copy, Debug)]
pub struct ChoiceWord {
    pub word: &'static str,
    pub help: &'static str,
}

/// Derive strum's `VariantArray`, `EnumMessage` and `IntoStaticStr` for it. A variant's doc comment
/// is its help.
pub trait Choice: Copy + Send + Sync + 'static {
    /// Every variant, in the order declared.
    const ALL: &'static [Self];

    /// Lower case, with `-` between its parts.
    fn word(self) -> &'static str;

    /// Empty if it has none.
    fn help(self) -> &'static str;

    #[doc(hidden)]
    fn words() -> Vec<ChoiceWord> {
        Self::ALL.iter().map(|of| ChoiceWord { word: of.word(), help: of.help() }).collect()
    }
}

impl<T: VariantArray + EnumMessage + Into<&'static str> + Copy + Send + Sync> Choice for T {
    const ALL: &'static [Self] = T::VARIANTS;

    fn word(self) -> &'static str {
        self.into()
    }

    fn help(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }
}
