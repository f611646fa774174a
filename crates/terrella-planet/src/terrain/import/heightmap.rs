//! A picture that has been read as heights.

/// The keyword of the PNG text chunk that holds `LO,HI`: metres at black and at white.
pub const HEIGHT_RANGE_KEYWORD: &str = "terrella:height-range";

/// What a picture gives, as planes of its pixels or as fields of the world's cells. `land` is the
/// share of each that is land; `step_m` is the height between two of the picture's greys.
pub enum Heightmap<T> {
    /// Heights above sea level, to be kept.
    Metres { elevation_m: T, step_m: f32 },
    /// Land and seabed, whose sea level was chosen to meet the land share.
    Relief { elevation_m: T, step_m: f32 },
    /// The land's heights, with no seabed.
    Land { land: T, elevation_m: T, step_m: f32 },
    /// Coasts, and roughly how high the land is.
    Sketch { land: T, elevation_m: T },
    /// Coasts alone.
    Mask { land: T },
}
