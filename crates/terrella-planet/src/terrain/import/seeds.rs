//! What a picture is said to show at some of its places, and the doubt that asks for more of that.

use glam::DVec2;

/// What a picture shows at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shows {
    Land,
    Sea,
    /// A key, a ship or a label, under which the map is taken to go on.
    Ornament,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeaOrLandSeed {
    /// In shares of the picture, from its top left corner.
    pub position: DVec2,
    pub shows: Shows,
}

impl SeaOrLandSeed {
    /// How far around it a seed holds whatever the picture shows, as a share of its longer side.
    pub const RADIUS: f64 = 0.008;
}

/// What a user could say to have a picture read another way.
#[derive(Clone, Debug, PartialEq)]
pub enum Alternative {
    /// In addition to those that were given.
    Seeds(Vec<SeaOrLandSeed>),
    /// From 0 to 255.
    SeaGrey(f64),
}

/// Why a reading may be wrong, and the likeliest others.
#[derive(Clone, Debug, Default)]
pub struct Doubt {
    /// None for a reading that is sure.
    pub reasons: Vec<&'static str>,
    pub alternatives: Vec<Alternative>,
}

impl Doubt {
    pub(super) fn raise(&mut self, reason: &'static str) {
        if !self.reasons.contains(&reason) {
            self.reasons.push(reason);
        }
    }

    pub(super) fn offer(&mut self, alternative: Alternative) {
        if !self.alternatives.contains(&alternative) {
            self.alternatives.push(alternative);
        }
    }
}
