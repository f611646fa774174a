//! Coordinates as they are typed and shown: `-33.9,18.4`, `12.5N 40W`, `48°51'30"N, 2°21'E`.

use std::fmt;
use std::str::FromStr;

use crate::base::parse::with_plain_minus;
use crate::{Error, LatLon, Result};

/// One of a place's two angles.
struct Angle {
    degrees: f64,
    /// Known only where a letter of the compass says so.
    is_latitude: Option<bool>,
}

impl FromStr for LatLon {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unreadable = || {
            Error::Invalid(format!(
                "{text:?} is not a place; write it like -33.9,18.4 or 12.5N 40W"
            ))
        };
        let plain = with_plain_minus(text).to_uppercase();
        let plain = plain.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']).trim();
        let (first, second) = halves(plain).ok_or_else(unreadable)?;
        let (first, second) = angle(first).zip(angle(second)).ok_or_else(unreadable)?;
        let (lat, lon) = match (first.is_latitude, second.is_latitude) {
            (Some(a), Some(b)) if a == b => return Err(unreadable()),
            (Some(false), _) | (_, Some(true)) => (second.degrees, first.degrees),
            _ => (first.degrees, second.degrees),
        };
        Self { lat, lon }.checked()
    }
}

impl LatLon {
    /// The same place with its longitude within ±180°, if it is a place at all.
    #[doc(hidden)]
    pub fn checked(self) -> Result<Self> {
        let Self { lat, lon } = self;
        if !(-90.0..=90.0).contains(&lat) {
            let rule = "the latitude, which comes first, must be from -90 to 90";
            return Err(Error::Invalid(format!("{rule}, not {lat}")));
        }
        if !(-360.0..=360.0).contains(&lon) {
            return Err(Error::Invalid(format!(
                "the longitude must be from -360 to 360, not {lon}"
            )));
        }
        Ok(Self { lat, lon: if lon.abs() > 180.0 { lon - 360f64.copysign(lon) } else { lon } })
    }
}

/// Like `12.50°N 40.00°W`; a precision sets the number of decimals.
impl fmt::Display for LatLon {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = out.precision().unwrap_or(2);
        let north = if self.lat < 0.0 { 'S' } else { 'N' };
        let east = if self.lon < 0.0 { 'W' } else { 'E' };
        write!(out, "{:.decimals$}°{north} {:.decimals$}°{east}", self.lat.abs(), self.lon.abs())
    }
}

/// A latitude or else a longitude, on its own.
pub fn degrees(text: &str, is_latitude: bool) -> Result<f64> {
    let fits = |angle: &Angle| angle.is_latitude != Some(!is_latitude);
    let angle = angle(&with_plain_minus(text).to_uppercase()).filter(fits);
    let wanted = if is_latitude { "latitude" } else { "longitude" };
    Ok(angle.ok_or_else(|| Error::Invalid(format!("{text:?} is not a {wanted}")))?.degrees)
}

/// A place, or a longitude on the equator.
pub fn centre(text: &str) -> Result<LatLon> {
    match degrees(text, false) {
        Ok(lon) if text.split_whitespace().count() == 1 => LatLon::new(0.0, lon).checked(),
        _ => text.parse(),
    }
}

const COMPASS: [char; 4] = ['N', 'S', 'E', 'W'];

fn halves(text: &str) -> Option<(&str, &str)> {
    if let Some(halves) = text.split_once([';', '/']).or_else(|| text.split_once(',')) {
        return Some(halves);
    }
    let letters: Vec<usize> = text.match_indices(COMPASS).map(|(at, _)| at).collect();
    match letters[..] {
        [0, second] => Some(text.split_at(second)),
        [first, _] => Some(text.split_at(first + 1)),
        _ => text.split_once(char::is_whitespace).filter(|_| text.split_whitespace().count() == 2),
    }
}

fn angle(text: &str) -> Option<Angle> {
    let text = text.trim();
    let letter = COMPASS.into_iter().find(|&c| text.starts_with(c) || text.ends_with(c));
    let bare = letter.and_then(|c| text.strip_prefix(c).or(text.strip_suffix(c))).unwrap_or(text);
    let is_mark = |c: char| c.is_whitespace() || "°º˚'\"′″’”:".contains(c);
    let mut parts = bare.split(is_mark).filter(|part| !part.is_empty()).map(str::parse::<f64>);
    let whole = parts.next()?.ok()?;
    let mut size = whole.abs();
    for (part, per_degree) in parts.zip([60.0, 3600.0, f64::NAN]) {
        size += part.ok().filter(|part| (0.0..60.0).contains(part) && whole.fract() == 0.0)?
            / per_degree;
    }
    // `-12S` could mean either hemisphere.
    let contradicts_itself = whole.is_sign_negative() && letter.is_some();
    let is_negative = whole.is_sign_negative() || matches!(letter, Some('S' | 'W'));
    (size.is_finite() && !contradicts_itself).then_some(Angle {
        degrees: if is_negative { -size } else { size },
        is_latitude: letter.map(|c| matches!(c, 'N' | 'S')),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_place_can_be_typed_in_many_ways() {
        for text in [
            "12.5,-40",
            " 12.5 , −40 ",
            "(12.5; 320)",
            "12.5 -40",
            "12.5N 40W",
            "12.5n40w",
            "N12.5 W40",
            "40°W, 12.5°N",
            "12°30′N 40°00′00″W",
            "12 30 N 40 W",
            &LatLon::new(12.5, -40.0).to_string(),
        ] {
            assert_eq!(text.parse::<LatLon>().unwrap(), LatLon::new(12.5, -40.0), "{text}");
        }
        assert_eq!("-0°30', 0".parse::<LatLon>().unwrap().lat, -0.5);
    }

    #[test]
    fn what_is_no_place_or_could_be_two_is_refused() {
        for text in
            ["", "12", "91,0", "0,400", "nan,0", "1,2,3", "12,5 40,3", "1N 2S", "-1S 2E", "1 2 3"]
        {
            assert!(text.parse::<LatLon>().is_err(), "{text}");
        }
    }
}
