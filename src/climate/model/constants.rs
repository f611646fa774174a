//! The tuned constants, fitted to Earth's climate as docs/climate.md describes. None of them knows
//! a longitude or a hemisphere. Mm is a megametre: 1,000 km.

#[repr(C)]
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
    /// Share that latent heat adds to it at 25 °C.
    pub latent_transport: f32,
    /// Heat capacity of land and its air, in W/m² × months per K.
    pub land_capacity: f32,
    /// The same for the sea's mixed layer.
    pub sea_capacity: f32,
    /// Share of that capacity which ice shuts off.
    pub ice_insulation: f32,
    /// Temperature at which snow gives half its brightening.
    pub snow_cover_c: f32,
    /// The same for sea ice.
    pub ice_cover_c: f32,
    /// Fall of temperature with height.
    pub lapse_k_km: f32,
    /// How much less it is in very cold air.
    pub cold_lapse_cut_k_km: f32,
    /// Cooling under the inversion of a dark continental winter.
    pub inversion_k: f32,
    /// Heat carried by the wind, in W/m²/K × Mm per m/s.
    pub heat_carrying: f32,
    /// Share of the wind's shear that carries heat.
    pub heat_shear_share: f32,
    /// Local heat diffusivity, in W/m²/K × Mm².
    pub heat_mixing: f32,
    /// How fast crests cut off that heat.
    pub heat_blocking_per_km: f32,
    /// Share of the air's yearly anomaly that the sea takes on.
    pub sea_follows_air: f32,
    /// The same for its seasonal anomaly.
    pub sea_follows_season: f32,
    /// Share of its hold on the air that a landlocked sea loses.
    pub enclosed_sea: f32,
    /// Share of sunlight that local snow reflects.
    pub snow_albedo: f32,
    /// Share of sunlight lost to cloud and evaporation, from desert to rainforest.
    pub cloud_albedo: f32,
    /// Extra heating of land.
    pub land_heating_w_m2: f32,
    /// Heat kept in by cloud and vapour, from desert to rainforest.
    pub cloud_blanket_w_m2: f32,
    /// Extra heating of high ground.
    pub plateau_heating_w_m2_km: f32,
    /// Heat traded with the air aloft.
    pub air_mass_exchange_w_m2_k: f32,
    /// Heating under the clear, sinking air of the dry belts.
    pub subsidence_w_m2: f32,
    /// Heat capacity of the ground, in W/m² × months per K.
    pub ground_capacity: f32,
    /// Width of a tropical cell.
    pub cell_width_deg: f32,
    /// Share of the thermal equator's swing that the trades and westerlies follow.
    pub belt_swing: f32,
    /// Peak speed of the westerlies.
    pub westerlies_m_s: f32,
    /// Peak easterly speed of the trades.
    pub trades_m_s: f32,
    /// Poleward drift of the westerlies.
    pub ferrel_m_s: f32,
    /// Inflow toward the rain belt.
    pub hadley_m_s: f32,
    /// How far the spin turns that inflow, per unit of Coriolis parameter.
    pub inflow_turning: f32,
    /// Half-width of the tropical rain belt.
    pub rain_belt_deg: f32,
    /// Share of the thermal equator's swing that it follows.
    pub rain_belt_swing: f32,
    /// How strongly regional warmth draws it.
    pub rain_belt_pull_per_k: f32,
    /// Distance of the dry belts from the equator.
    pub dry_belt_deg: f32,
    /// Their half-width.
    pub dry_belt_width_deg: f32,
    /// Share of the rain belt's swing that they follow.
    pub dry_belt_swing: f32,
    /// Drag on the wind, as a share of the Coriolis parameter at Earth's pole.
    pub wind_drag: f32,
    /// Fall of pressure under warm air, in m/s × Mm per K.
    pub thermal_low: f32,
    /// East-west distance over which warmth is felt as pressure.
    pub thermal_reach_mm: f32,
    /// The same from north to south.
    pub thermal_reach_north_mm: f32,
    /// Fall of pressure under rain, in m/s × Mm per mm/day.
    pub latent_low: f32,
    /// Fall of pressure over sunlit high ground, in m/s × Mm per km × W/m².
    pub plateau_low: f32,
    /// Rise of pressure where mountains dam the wind, in Mm².
    pub mountain_high: f32,
    /// How far those changes spread.
    pub pressure_spread_mm2: f32,
    /// How fast crests cut off the low wind.
    pub wind_blocking_per_km: f32,
    /// Height of crests above a cell's mean, in standard deviations.
    pub crest_deviations: f32,
    /// Weight of regional temperature gradients in the storm tracks.
    pub local_fronts: f32,
    /// Warming by a current that crosses the isotherms, in Mm per m/s.
    pub current_warming_mm_s_m: f32,
    /// How far a current carries its warmth, in Mm per m/s.
    pub current_memory_mm_s_m: f32,
    /// Spreading of that warmth by eddies.
    pub sea_mixing_mm2: f32,
    /// Cooling by upwelling, per K of thermocline and per m/s per Mm.
    pub upwelling_cooling: f32,
    /// Warming where a basin's poleward flow sinks.
    pub overturning_k: f32,
    /// Latitude of that sinking.
    pub overturning_deg: f32,
    /// Share of the surface wind that carries vapour east or west.
    pub vapour_wind_share: f32,
    /// The same, north or south.
    pub vapour_north_share: f32,
    /// Share of the wind's shear that carries vapour.
    pub vapour_shear_share: f32,
    /// Diffusivity of vapour in calm air.
    pub vapour_mixing_mm2_day: f32,
    /// What a storm track adds to it, east and west.
    pub storm_mixing_east_mm2_day: f32,
    /// The same, north and south.
    pub storm_mixing_north_mm2_day: f32,
    /// How fast crests cut off vapour.
    pub vapour_blocking_per_km: f32,
    /// Cooling with height, as felt by the column's capacity for vapour.
    pub capacity_lapse_k_km: f32,
    /// Share of the fall in temperature toward the poles that this capacity feels.
    pub column_share: f32,
    /// Share of local warmth that it feels.
    pub local_capacity_share: f32,
    /// Growth of the logarithm of rain with humidity.
    pub rain_steepness: f32,
    /// Logarithm of the share of vapour that falls in a day, at 70% humidity.
    pub rain_base: f32,
    /// What the rain belt adds to that logarithm.
    pub rain_belt_lift: f32,
    /// What the dry belts take from it.
    pub dry_belt_sink: f32,
    /// What a storm track adds.
    pub storm_lift: f32,
    /// What converging wind adds, per m/s per Mm.
    pub convergence_lift: f32,
    /// What poleward wind adds, per m/s.
    pub poleward_lift: f32,
    /// What upslope wind adds, per mm/s of ascent.
    pub upslope_lift: f32,
    /// What a warm current adds, per K.
    pub current_lift: f32,
    /// How far inland a current is felt.
    pub inversion_reach_mm: f32,
    /// What summer sun on land adds, per W/m².
    pub summer_lift: f32,
    /// What land adds.
    pub land_lift: f32,
    /// What a continent's interior adds.
    pub interior_lift: f32,
    /// What high pressure adds, per m/s × Mm.
    pub low_lift: f32,
    /// How fast the sea brings the air toward saturation.
    pub sea_evaporation_per_day: f32,
    /// Vapour in a column saturated by a sea of 25 °C.
    pub sea_vapour_mm: f32,
    /// Evaporation from wet ground, in mm/day per K × W/m².
    pub land_evaporation: f32,
    /// Share of the rain's seasonal swing that the soil evens out.
    pub soil_memory: f32,
    /// Growth of the logarithm of rain with the ground's rise along the wind.
    pub windward_per_km: f32,
    /// Its fall with the height of a range upwind.
    pub shadow_per_km: f32,
    /// Distance at which that shadow is halved.
    pub shadow_length_km: f32,
    /// Share of own height.
    pub shadow_floor: f32,
    /// Height beyond which both effects level off.
    pub slope_saturation_km: f32,
    /// Growth of the logarithm of rain with height itself.
    pub highland_per_km: f32,
    /// Land over sea.
    pub coast_wetting: f32,
    /// Wind speed at which rain comes mostly from one side.
    pub steady_wind_m_s: f32,
    /// Reach.
    pub shadow_balance_px: f32,
}

pub(crate) const TUNED: Constants = Constants {
    albedo_equator: 0.318,
    albedo_polar_rise: 0.118,
    zonal_ice_albedo: 0.45,
    radiation_at_freezing_w_m2: 153.0,
    radiation_w_m2_k: 3.6,
    land_sea_exchange_w_m2_k: 12.3,
    poleward_mixing: 15.3,
    latent_transport: 0.119,
    land_capacity: 1.0,
    sea_capacity: 62.3,
    ice_insulation: 0.486,
    snow_cover_c: -12.2,
    ice_cover_c: -3.15,
    lapse_k_km: 5.33,
    cold_lapse_cut_k_km: 3.13,
    inversion_k: 11.6,
    heat_carrying: 1.95,
    heat_shear_share: 0.222,
    heat_mixing: 2.19,
    heat_blocking_per_km: 0.411,
    sea_follows_air: 0.635,
    sea_follows_season: 0.352,
    enclosed_sea: 1.0,
    snow_albedo: 0.45,
    cloud_albedo: 0.391,
    land_heating_w_m2: -16.7,
    cloud_blanket_w_m2: 60.4,
    plateau_heating_w_m2_km: 10.4,
    air_mass_exchange_w_m2_k: 5.4,
    subsidence_w_m2: 20.8,
    ground_capacity: 5.84,
    cell_width_deg: 31.9,
    belt_swing: 0.676,
    westerlies_m_s: 4.0,
    trades_m_s: 3.27,
    ferrel_m_s: 1.11,
    hadley_m_s: 2.13,
    inflow_turning: 6.92,
    rain_belt_deg: 8.63,
    rain_belt_swing: 0.815,
    rain_belt_pull_per_k: 0.08,
    dry_belt_deg: 23.4,
    dry_belt_width_deg: 13.7,
    dry_belt_swing: 0.958,
    wind_drag: 0.348,
    thermal_low: 0.753,
    thermal_reach_mm: 1.15,
    thermal_reach_north_mm: 0.685,
    latent_low: 0.681,
    plateau_low: 0.00391,
    mountain_high: 0.762,
    pressure_spread_mm2: 1.23,
    wind_blocking_per_km: 0.556,
    crest_deviations: 3.02,
    local_fronts: 0.00017,
    current_warming_mm_s_m: 14.1,
    current_memory_mm_s_m: 2.71,
    sea_mixing_mm2: 0.275,
    upwelling_cooling: 0.00259,
    overturning_k: 24.9,
    overturning_deg: 69.5,
    vapour_wind_share: 0.715,
    vapour_north_share: 0.315,
    vapour_shear_share: 0.0,
    vapour_mixing_mm2_day: 0.101,
    storm_mixing_east_mm2_day: 0.617,
    storm_mixing_north_mm2_day: 0.237,
    vapour_blocking_per_km: 0.235,
    capacity_lapse_k_km: 0.108,
    column_share: 1.09,
    local_capacity_share: 0.42,
    rain_steepness: 6.31,
    rain_base: -1.34,
    rain_belt_lift: 0.96,
    dry_belt_sink: 1.78,
    storm_lift: 0.601,
    convergence_lift: 0.128,
    poleward_lift: 0.368,
    upslope_lift: 0.0535,
    current_lift: 1.24,
    inversion_reach_mm: 1.05,
    summer_lift: 0.0013,
    land_lift: -0.203,
    interior_lift: -0.209,
    low_lift: -0.239,
    sea_evaporation_per_day: 0.142,
    sea_vapour_mm: 65.2,
    land_evaporation: 0.00029,
    soil_memory: 0.00413,
    windward_per_km: 0.721,
    shadow_per_km: 0.746,
    shadow_length_km: 289.0,
    shadow_floor: 0.54,
    slope_saturation_km: 0.813,
    highland_per_km: 0.0664,
    coast_wetting: 0.171,
    steady_wind_m_s: 2.96,
    shadow_balance_px: 5.16,
};

impl Constants {
    /// The share of sunlight reflected where there is no snow or ice.
    #[inline(always)]
    pub(super) fn albedo(&self, sin_latitude: f32) -> f32 {
        self.albedo_equator + self.albedo_polar_rise * sin_latitude * sin_latitude
    }
}
