//! Reads what people type: numbers, words and months, in the forms they really take. What
//! could mean two things is refused, with the fix.

use unicode_normalization::UnicodeNormalization;

use crate::base::choice::{Choice, ChoiceWord};
use crate::base::units::Quantity;
use crate::{Error, Result, Units};

/// Text in UTF-8, or in the encoding that its byte-order mark names.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed).then(|| text.into_owned())
}

/// One spelling for text that reads the same: composed accents, and plain spaces, letters and digits.
pub fn plain(text: &str) -> String {
    text.trim().nfkc().collect()
}

/// At most `most` characters, the last an ellipsis if any are left out.
pub fn shortened(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        None => text.to_owned(),
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
    }
}

/// Lower case, with `-` between its parts.
pub fn word(text: &str) -> String {
    let text = plain(text);
    let parts = text.split(|c: char| c.is_whitespace() || c == '_' || c == '-');
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
}

/// The candidate that a mistyped word most likely stands for.
pub fn closest<'a>(typed: &str, words: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |word: &str| {
        if typed.len() >= 4 && word.contains(typed) {
            strsim::jaro_winkler(typed, word).max(0.88)
        } else {
            strsim::jaro_winkler(typed, word)
        }
    };
    let scored = words.map(|word| (likeness(word), word)).filter(|(score, _)| *score > 0.8);
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word)
}

/// Which of some words was typed.
pub fn one_of(text: &str, choices: &[ChoiceWord]) -> Result<usize> {
    let typed = word(text);
    let names: Vec<&str> = choices.iter().map(|choice| choice.word).collect();
    names.iter().position(|name| *name == typed).ok_or_else(|| {
        let meant = closest(&typed, names.iter().copied());
        let hint = meant.map(|name| format!("; did you mean {name}?")).unwrap_or_default();
        Error::Invalid(format!("{text:?} is not one of {}{hint}", names.join(", ")))
    })
}

pub fn choice<T: Choice>(text: &str) -> Result<T> {
    Ok(T::ALL[one_of(text, &T::words())?])
}

pub fn switch(text: &str) -> Result<bool> {
    match word(text).as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err(Error::Invalid(format!("{text:?} is neither true nor false"))),
    }
}

/// Replaces the dashes that word processors make of a minus sign.
pub fn with_plain_minus(text: &str) -> String {
    text.replace(['−', '–', '‐'], "-")
}

/// A finite number. It may end in `°`, or in `%` for hundredths.
pub fn number(text: &str) -> Result<f64> {
    let plain = with_plain_minus(text).replace('_', "");
    let plain = plain.trim().trim_end_matches('°');
    let (digits, per) = plain.strip_suffix('%').map_or((plain, 1.0), |digits| (digits, 100.0));
    let problem = match digits.trim().parse::<f64>() {
        Ok(number) if number.is_finite() => return Ok(number / per),
        Ok(_) => "is not a finite number",
        Err(_) if digits.contains(',') => "has a comma; write numbers like 6371 or 0.29",
        Err(_) => "is not a number",
    };
    Err(Error::Invalid(format!("{:?} {problem}", text.trim())))
}

/// Kilometres, from a number that may end in `km` or `mi`.
pub fn distance_km(text: &str) -> Result<f64> {
    let text = text.to_lowercase();
    match text.split_once("mi").filter(|(_, rest)| ["", "le", "les"].contains(&rest.trim())) {
        Some((miles, _)) => Ok(Units::Imperial.of(Quantity::DistanceKm).held(number(miles)?)),
        None => number(text.trim().trim_end_matches("km")),
    }
}

pub fn integer(text: &str) -> Result<i64> {
    let number = number(text)?;
    if number.fract() == 0.0 {
        Ok(number as i64)
    } else {
        Err(Error::Invalid(format!("{number} is not a whole number")))
    }
}

/// Splits a list at its commas or semicolons, or at its spaces if it has none.
fn list(text: &str) -> Vec<&str> {
    let inside = text.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
    match [';', ','].into_iter().find(|&separator| inside.contains(separator)) {
        Some(separator) => inside.split(separator).collect(),
        None => inside.split_whitespace().collect(),
    }
}

/// A list of exactly `N` numbers, each read by `read` from its position and its text.
pub fn numbers<const N: usize>(
    text: &str,
    read: impl Fn(usize, &str) -> Result<f64>,
) -> Result<[f64; N]> {
    let items = list(text).into_iter().enumerate();
    let numbers: Vec<f64> = items.map(|(index, item)| read(index, item)).collect::<Result<_>>()?;
    let wrong_count =
        |_| Error::Invalid(format!("{text:?} is not {N} numbers with commas between"));
    numbers.try_into().map_err(wrong_count)
}

pub const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// 1 to 12, from a number or from at least three letters of a name.
pub fn month(text: &str) -> Result<u8> {
    let typed = word(text);
    let named = |name: &str| typed.len() >= 3 && name.to_lowercase().starts_with(&typed);
    let mut months = (1..=12u8).zip(MONTH_NAMES);
    let found = months.find(|&(number, name)| text.trim().parse() == Ok(number) || named(name));
    let refusal = || Error::Invalid(format!("{text:?} is not a month, 1 to 12 or a name"));
    found.map(|(number, _)| number).ok_or_else(refusal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_read_in_each_encoding_that_editors_save() {
        let text = "seed = \"海\"";
        let marked = "\u{feff}seed = \"海\"";
        let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
        let files: [Vec<u8>; 4] =
            [text.into(), marked.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
        for bytes in files {
            assert_eq!(decode(&bytes).unwrap(), text);
        }
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0"), None);
    }

    #[test]
    fn numbers_and_months_are_read_as_typed() {
        assert_eq!(number(" −12.5° ").unwrap(), -12.5);
        assert_eq!(number("29%").unwrap(), 0.29);
        assert_eq!(numbers("[-1, 2]", |_, item| number(item)).unwrap(), [-1.0, 2.0]);
        assert_eq!(["10", "10 km"].map(|text| distance_km(text).unwrap()), [10.0; 2]);
        assert!((distance_km("6 Miles").unwrap() - 9.656).abs() < 1e-3);
        assert_eq!([month("07").unwrap(), month("Sept").unwrap()], [7, 9]);
        assert!(["nan", "inf", "1e999", "0,5", ""].iter().all(|text| number(text).is_err()));
        assert!(["0", "13", "-1", "ju"].iter().all(|text| month(text).is_err()));
    }
}
