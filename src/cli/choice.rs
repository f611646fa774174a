//! Flags whose value is one of a list of words.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use terrella_planet::Choice;
use terrella_planet::base::choice::ChoiceWord;
use terrella_planet::base::parse;

pub(crate) fn choice<T: Choice>() -> impl TypedValueParser<Value = T> {
    words(T::words()).try_map(|word| parse::choice::<T>(&word))
}

pub(super) fn words(choices: Vec<ChoiceWord>) -> PossibleValuesParser {
    let value = |ChoiceWord { word, help }| match help {
        "" => PossibleValue::new(word),
        _ => PossibleValue::new(word).help(help),
    };
    choices.into_iter().map(value).into()
}
