//! The constants that are fitted to Earth's climate, by `tools/fit-climate`. None of them knows a
//! longitude or a hemisphere. Mm is a megametre: 1,000 km.

/// The fall of temperature with height, over a whole cell.
pub(super) const LAPSE_K_KM: f32 = 5.5;
/// The temperature at which ice covers half the sea.
pub(super) const ICE_COVER_C: f32 = -4.0;

/// Each is its fitted value, the round guess that a fit starts from, and how far that may be out.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident = $tuned:literal, from $guess:literal +- $doubt:literal;)*) => {
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct Constants { $($(#[$doc])* pub $name: f32,)* }

        pub const TUNED: Constants = Constants { $($name: $tuned,)* };

        #[allow(dead_code, reason = "only the fitting tool reads it")]
        pub const GUESSES: &[(&str, f32, f32)] = &[$((stringify!($name), $guess, $doubt),)*];
    };
}

constants! {
    /// Share of sunlight that air, cloud and bare ground reflect at the equator.
    albedo_equator = 0.313, from 0.3 +- 0.02;
    /// What the low sun adds to that share at the poles.
    albedo_polar_rise = 0.0469, from 0.045 +- 0.02;
    /// What snow and sea ice add to it, over a whole circle of latitude.
    zonal_ice_albedo = 0.456, from 0.5 +- 0.23;
    /// Heat radiated to space at 0 °C.
    radiation_at_freezing_w_m2 = 186.0, from 175.0 +- 12.0;
    /// Its growth with temperature.
    radiation_w_m2_k = 2.19, from 3.5 +- 1.6;
    /// Heat traded between the land and the sea of one latitude.
    land_sea_exchange_w_m2_k = 12.8, from 20.0 +- 9.0;
    /// Heat diffusivity between latitudes, in W/m²/K × Mm².
    poleward_mixing = 25.1, from 20.0 +- 9.0;
    /// Heat capacity of the sea's mixed layer, in W/m² × months per K.
    sea_capacity = 71.2, from 70.0 +- 15.0;
    /// Annual mean under which the sea stays iced through the summer.
    pack_ice_c = -0.359, from -1.0 +- 2.0;
    /// Temperature at which snow gives half its brightening.
    snow_cover_c = -12.2, from -10.0 +- 4.0;
    /// Share of sunlight that local snow reflects.
    snow_albedo = 0.484, from 0.4 +- 0.18;
    /// How much more slowly very cold air cools with height.
    cold_lapse_cut_k_km = 2.12, from 3.0 +- 1.4;
    /// Cooling under the inversion of a dark continental winter.
    inversion_k = 9.7, from 10.0 +- 4.5;
    /// Heat carried by the wind, in W/m²/K × Mm per m/s.
    heat_carrying = 2.82, from 2.0 +- 0.9;
    /// Local heat diffusivity, in W/m²/K × Mm².
    heat_mixing = 5.89, from 3.0 +- 1.4;
    /// Share of the air's yearly anomaly that the sea takes on.
    sea_follows_air = 0.584, from 0.6 +- 0.27;
    /// The same for its seasonal anomaly.
    sea_follows_season = 0.1, from 0.5 +- 0.23;
    /// Heat kept in by cloud and vapour, from desert to rainforest.
    cloud_blanket_w_m2 = 16.5, from 20.0 +- 9.0;
    /// Extra heating of high ground.
    plateau_heating_w_m2_km = 11.4, from 10.0 +- 4.5;
    /// Heating under the clear, sinking air of the dry belts.
    subsidence_w_m2 = 52.6, from 35.0 +- 16.0;
    /// Heat capacity of the ground, in W/m² × months per K.
    ground_capacity = 5.44, from 6.0 +- 2.7;
    /// Heat that land loses beyond the mean of its latitude.
    land_cooling_w_m2 = 35.3, from 25.0 +- 11.0;
    /// Width of a tropical cell.
    cell_width_deg = 31.9, from 32.0 +- 2.0;
    /// Peak speed of the westerlies.
    westerlies_m_s = 8.26, from 7.0 +- 1.0;
    /// Peak easterly speed of the trades.
    trades_m_s = 0.253, from 2.0 +- 0.5;
    /// How far the spin turns the inflow to the monsoon trough, per unit of Coriolis parameter.
    inflow_turning = 21.2, from 15.0 +- 4.0;
    /// The trough's swing, over that of the thermal equator.
    trough_swing = 2.65, from 2.5 +- 0.5;
    /// Half-width of the tropical rain belt.
    rain_belt_deg = 21.1, from 20.0 +- 5.0;
    /// Half-width of the dry belts.
    dry_belt_width_deg = 17.5, from 15.0 +- 4.0;
    /// Their swing, over that of the thermal equator.
    dry_belt_swing = 0.571, from 1.5 +- 0.68;
    /// Drag on the wind, as a share of the Coriolis parameter at Earth's pole.
    wind_drag = 0.307, from 0.25 +- 0.05;
    /// Fall of pressure under warm air, in m/s × Mm per K.
    thermal_low = 0.228, from 0.35 +- 0.1;
    /// Share of the seasons' warmth that is too shallow to change the pressure.
    shallow_season = 0.166, from 0.2 +- 0.09;
    /// Fall of pressure around rain, in m/s × Mm per mm/day.
    latent_low = 4.55, from 3.5 +- 0.8;
    /// Rise of pressure in the cooled air right under it, in the same unit.
    downdraught_high = 0.415, from 0.35 +- 0.16;
    /// Rise of pressure where mountains dam the wind.
    mountain_high_mm2 = 0.59, from 1.0 +- 0.45;
    /// How far rain and mountains spread their highs and lows.
    pressure_spread_mm2 = 1.45, from 2.0 +- 0.9;
    /// How far the wind carries highs and lows, in Mm per m/s.
    pressure_drift_mm_s_m = 0.234, from 0.15 +- 0.068;
    /// How fast crests cut off the low wind.
    wind_blocking_per_km = 0.6, from 0.65 +- 0.29;
    /// Height of crests above a cell's mean, in standard deviations.
    crest_deviations = 2.81, from 3.5 +- 1.6;
    /// Spreading of the currents' warmth by eddies.
    sea_mixing_mm2 = 0.208, from 0.25 +- 0.11;
    /// Latitude at which a basin's poleward flow sinks.
    overturning_deg = 72.4, from 70.0 +- 5.0;
    /// Share of the wind around highs and lows that carries vapour north or south.
    vapour_north_share = 0.264, from 0.45 +- 0.2;
    /// The same for the belts' wind.
    vapour_belt_share = 0.239, from 0.25 +- 0.11;
    /// Diffusivity of vapour in a storm track, east and west.
    storm_mixing_east_mm2_day = 2.83, from 1.5 +- 0.68;
    /// The same, north and south.
    storm_mixing_north_mm2_day = 0.398, from 0.3 +- 0.14;
    /// How fast crests cut off the wind's vapour.
    vapour_blocking_per_km = 0.374, from 0.4 +- 0.18;
    /// The same for the storms' vapour.
    eddy_blocking_per_km = 0.265, from 0.25 +- 0.11;
    /// How fast the sea brings the air toward saturation.
    sea_evaporation_per_day = 0.0665, from 0.075 +- 0.034;
    /// Vapour toward which a sea of 25 °C brings the air.
    sea_vapour_mm = 92.6, from 85.0 +- 12.0;
    /// Logarithm of the share of vapour that falls in a day, at 70% humidity.
    rain_base = -0.41, from -1.0 +- 0.6;
    /// What high pressure takes from that logarithm, per m/s × Mm.
    high_pressure_sink = 0.732, from 0.6 +- 0.27;
    /// What land takes.
    land_sink = 0.114, from 0.3 +- 0.14;
    /// What poleward wind adds, per m/s.
    poleward_lift = 0.282, from 0.25 +- 0.11;
    /// What westerly wind in the tropics adds, per m/s.
    monsoon_lift = 0.112, from 0.25 +- 0.11;
    /// What a warm current adds.
    current_lift_per_k = 0.777, from 0.7 +- 0.32;
    /// What summer sun on land adds, per W/m².
    summer_lift = 0.005, from 0.003 +- 0.001;
    /// What crests above the mean height add.
    rugged_lift_per_km = 0.146, from 0.15 +- 0.068;
    /// What summer takes near a cool sea, per W/m².
    marine_summer_sink = 0.000556, from 0.002 +- 0.0009;
    /// Share of sunlight lost to cloud and evaporation, from desert to rainforest.
    cloud_albedo = 0.317, from 0.3 +- 0.1;
    /// Heat traded with the air aloft, which is much the same all round a circle of latitude.
    aloft_coupling_w_m2_k = 7.92, from 6.0 +- 2.0;
    /// How fast crests cut off the heat that wind and eddies bring.
    heat_blocking_per_km = 0.384, from 0.4 +- 0.15;
    /// Warmth that is drawn in where a basin's water sinks.
    overturning_k = 21.6, from 22.0 +- 6.0;
    /// Share of the sea's warmth that upwelling removes, per m/s of wind.
    upwelling_s_m = 0.0571, from 0.04 +- 0.015;
    /// How far a current shifts the isotherms that it crosses, in Mm per m/s.
    current_warming_mm_s_m = 3.87, from 5.0 +- 1.5;
    /// Latitude of the dry belts.
    dry_belt_deg = 25.5, from 24.0 +- 3.0;
    /// How strongly sunlit land draws the monsoon trough, per W/m².
    trough_pull = 0.000636, from 0.004 +- 0.002;
    /// Fall of pressure over sunlit high ground, in m/s × Mm per km × W/m².
    plateau_low = 0.00167, from 0.003 +- 0.003;
    /// Diffusivity of vapour away from the storm tracks.
    calm_mixing_mm2_day = 0.0405, from 0.09 +- 0.04;
    /// What the rain belt adds to the logarithm of rain.
    rain_belt_lift = 0.08, from 0.8 +- 0.4;
    /// What the dry belts take.
    dry_belt_sink = 1.59, from 1.2 +- 0.5;
    /// What converging wind adds, per m/s per Mm.
    convergence_lift = 0.177, from 0.1 +- 0.06;
    /// What wind that blows uphill adds, per mm/s of ascent.
    upslope_lift = -0.00031, from 0.03 +- 0.03;
    /// Evaporation from wet ground, in mm/day per K × W/m².
    land_evaporation = 0.000424, from 0.00033 +- 0.0001;
    /// What summer adds on a continent's east side, and takes on its west (Rodwell and Hoskins).
    monsoon_flank_lift = -0.113, from 0.5 +- 0.6;
    /// What winter takes in the east of a continent so wide that its cold air makes a lasting high.
    winter_high_sink = 0.921, from 1.5 +- 0.8;
    /// The share of a storm track's rain that falls far from where its vapour rose.
    far_rain_share = 0.0812, from 0.15 +- 0.05;
    /// What winter adds on a continent's west side.
    winter_flank_lift = -0.124, from 0.3 +- 0.5;
    /// What the equator adds in every season.
    equator_lift = 0.463, from 0.2 +- 0.4;
    /// The latitude at which those are strongest.
    monsoon_flank_deg = 26.1, from 35.0 +- 5.0;
    /// What is taken where the wind is turned along an east coast on the equator.
    equatorial_shore_sink = 2.03, from 1.5 +- 0.8;
    /// What summer sun adds far from the tropics and the sea, per W/m².
    cool_summer_lift = -0.00102, from -0.001 +- 0.001;
    /// Cooling of a summer coast beyond what the wind brings, in K per W/m².
    summer_marine_cooling = -0.0191, from 0.0 +- 0.01;
    /// Ground evaporates from this far below freezing.
    cold_evaporation_k = 3.41, from 5.0 +- 3.0;
    /// The fall of temperature with height in a place, where it is not very cold.
    lapse_k_km = 5.5, from 5.5 +- 0.4;
    /// Its growth with the summer's sun, in K/km per W/m².
    summer_lapse = 0.00298, from 0.0 +- 0.003;
}

impl Constants {
    /// The share of sunlight reflected where there is no snow or ice.
    #[inline(always)]
    pub(super) fn albedo(&self, sin_latitude: f32) -> f32 {
        self.albedo_equator + self.albedo_polar_rise * sin_latitude * sin_latitude
    }
}
