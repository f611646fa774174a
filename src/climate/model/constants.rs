//! The tuned constants, fitted to Earth's climate as docs/climate.md describes. None of them knows
//! a longitude or a hemisphere. Mm is a megametre: 1,000 km.

/// The fall of temperature with height, near the ground.
pub(super) const LAPSE_K_KM: f32 = 5.5;
/// The temperature at which ice covers half the sea.
pub(super) const ICE_COVER_C: f32 = -4.0;

pub(crate) struct Constants {
    /// Share of sunlight that air, cloud and bare ground reflect at the equator.
    pub albedo_equator: f32,
    /// What the low sun adds to that share at the poles.
    pub albedo_polar_rise: f32,
    /// What snow and sea ice add to it, over a whole circle of latitude.
    pub zonal_ice_albedo: f32,
    /// Heat radiated to space at 0 °C.
    pub radiation_at_freezing_w_m2: f32,
    /// Its growth with temperature.
    pub radiation_w_m2_k: f32,
    /// Heat traded between the land and the sea of one latitude.
    pub land_sea_exchange_w_m2_k: f32,
    /// Heat diffusivity between latitudes, in W/m²/K × Mm².
    pub poleward_mixing: f32,
    /// Heat capacity of the sea's mixed layer, in W/m² × months per K.
    pub sea_capacity: f32,
    /// Annual mean under which the sea stays iced through the summer.
    pub pack_ice_c: f32,
    /// Temperature at which snow gives half its brightening.
    pub snow_cover_c: f32,
    /// Share of sunlight that local snow reflects.
    pub snow_albedo: f32,
    /// How much more slowly very cold air cools with height.
    pub cold_lapse_cut_k_km: f32,
    /// Cooling under the inversion of a dark continental winter.
    pub inversion_k: f32,
    /// Heat carried by the wind, in W/m²/K × Mm per m/s.
    pub heat_carrying: f32,
    /// Local heat diffusivity, in W/m²/K × Mm².
    pub heat_mixing: f32,
    /// Share of the air's yearly anomaly that the sea takes on.
    pub sea_follows_air: f32,
    /// The same for its seasonal anomaly.
    pub sea_follows_season: f32,
    /// Heat kept in by cloud and vapour, from desert to rainforest.
    pub cloud_blanket_w_m2: f32,
    /// Extra heating of high ground.
    pub plateau_heating_w_m2_km: f32,
    /// Heating under the clear, sinking air of the dry belts.
    pub subsidence_w_m2: f32,
    /// Heat capacity of the ground, in W/m² × months per K.
    pub ground_capacity: f32,
    /// Heat that land loses beyond the mean of its latitude.
    pub land_cooling_w_m2: f32,
    /// Width of a tropical cell.
    pub cell_width_deg: f32,
    /// Peak speed of the westerlies.
    pub westerlies_m_s: f32,
    /// Peak easterly speed of the trades.
    pub trades_m_s: f32,
    /// How far the spin turns the inflow to the monsoon trough, per unit of Coriolis parameter.
    pub inflow_turning: f32,
    /// The trough's swing, over that of the thermal equator.
    pub trough_swing: f32,
    /// Half-width of the tropical rain belt.
    pub rain_belt_deg: f32,
    /// Half-width of the dry belts.
    pub dry_belt_width_deg: f32,
    /// Their swing, over that of the thermal equator.
    pub dry_belt_swing: f32,
    /// Drag on the wind, as a share of the Coriolis parameter at Earth's pole.
    pub wind_drag: f32,
    /// Fall of pressure under warm air, in m/s × Mm per K.
    pub thermal_low: f32,
    /// Share of the seasons' warmth that is too shallow to change the pressure.
    pub shallow_season: f32,
    /// Fall of pressure around rain, in m/s × Mm per mm/day.
    pub latent_low: f32,
    /// Rise of pressure in the cooled air right under it, in the same unit.
    pub downdraught_high: f32,
    /// Rise of pressure where mountains dam the wind.
    pub mountain_high_mm2: f32,
    /// How far rain and mountains spread their highs and lows.
    pub pressure_spread_mm2: f32,
    /// How far the wind carries highs and lows, in Mm per m/s.
    pub pressure_drift_mm_s_m: f32,
    /// How fast crests cut off the low wind.
    pub wind_blocking_per_km: f32,
    /// Height of crests above a cell's mean, in standard deviations.
    pub crest_deviations: f32,
    /// Spreading of the currents' warmth by eddies.
    pub sea_mixing_mm2: f32,
    /// Latitude at which a basin's poleward flow sinks.
    pub overturning_deg: f32,
    /// Share of the wind around highs and lows that carries vapour north or south.
    pub vapour_north_share: f32,
    /// The same for the belts' wind.
    pub vapour_belt_share: f32,
    /// Diffusivity of vapour in a storm track, east and west.
    pub storm_mixing_east_mm2_day: f32,
    /// The same, north and south.
    pub storm_mixing_north_mm2_day: f32,
    /// How fast crests cut off the wind's vapour.
    pub vapour_blocking_per_km: f32,
    /// The same for the storms' vapour.
    pub eddy_blocking_per_km: f32,
    /// How fast the sea brings the air toward saturation.
    pub sea_evaporation_per_day: f32,
    /// Vapour toward which a sea of 25 °C brings the air.
    pub sea_vapour_mm: f32,
    /// Logarithm of the share of vapour that falls in a day, at 70% humidity.
    pub rain_base: f32,
    /// What high pressure takes from that logarithm, per m/s × Mm.
    pub high_pressure_sink: f32,
    /// What land takes.
    pub land_sink: f32,
    /// What poleward wind adds, per m/s.
    pub poleward_lift: f32,
    /// What westerly wind in the tropics adds, per m/s.
    pub monsoon_lift: f32,
    /// What a warm current adds.
    pub current_lift_per_k: f32,
    /// What summer sun on land adds, per W/m².
    pub summer_lift: f32,
    /// What crests above the mean height add.
    pub rugged_lift_per_km: f32,
    /// What summer takes near a cool sea, per W/m².
    pub marine_summer_sink: f32,
}

pub(crate) const TUNED: Constants = Constants {
    albedo_equator: 0.289,
    albedo_polar_rise: 0.0445,
    zonal_ice_albedo: 0.497,
    radiation_at_freezing_w_m2: 173.0,
    radiation_w_m2_k: 3.38,
    land_sea_exchange_w_m2_k: 17.9,
    poleward_mixing: 18.3,
    sea_capacity: 69.9,
    pack_ice_c: -0.462,
    snow_cover_c: -11.7,
    snow_albedo: 0.382,
    cold_lapse_cut_k_km: 3.22,
    inversion_k: 10.7,
    heat_carrying: 2.23,
    heat_mixing: 2.8,
    sea_follows_air: 0.621,
    sea_follows_season: 0.505,
    cloud_blanket_w_m2: 17.6,
    plateau_heating_w_m2_km: 9.98,
    subsidence_w_m2: 33.5,
    ground_capacity: 5.9,
    land_cooling_w_m2: 23.6,
    cell_width_deg: 32.7,
    westerlies_m_s: 6.68,
    trades_m_s: 1.8,
    inflow_turning: 14.1,
    trough_swing: 2.45,
    rain_belt_deg: 19.3,
    dry_belt_width_deg: 16.2,
    dry_belt_swing: 1.28,
    wind_drag: 0.232,
    thermal_low: 0.345,
    shallow_season: 0.221,
    latent_low: 3.41,
    downdraught_high: 0.346,
    mountain_high_mm2: 1.09,
    pressure_spread_mm2: 2.18,
    pressure_drift_mm_s_m: 0.169,
    wind_blocking_per_km: 0.63,
    crest_deviations: 3.42,
    sea_mixing_mm2: 0.239,
    overturning_deg: 72.6,
    vapour_north_share: 0.436,
    vapour_belt_share: 0.241,
    storm_mixing_east_mm2_day: 1.5,
    storm_mixing_north_mm2_day: 0.309,
    vapour_blocking_per_km: 0.395,
    eddy_blocking_per_km: 0.23,
    sea_evaporation_per_day: 0.0773,
    sea_vapour_mm: 87.0,
    rain_base: -0.976,
    high_pressure_sink: 0.585,
    land_sink: 0.296,
    poleward_lift: 0.233,
    monsoon_lift: 0.246,
    current_lift_per_k: 0.712,
    summer_lift: 0.00484,
    rugged_lift_per_km: 0.128,
    marine_summer_sink: 0.00224,
};

impl Constants {
    /// The share of sunlight reflected where there is no snow or ice.
    #[inline(always)]
    pub(super) fn albedo(&self, sin_latitude: f32) -> f32 {
        self.albedo_equator + self.albedo_polar_rise * sin_latitude * sin_latitude
    }
}
