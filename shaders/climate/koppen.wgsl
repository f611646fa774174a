// The Köppen class at a pixel's own height, by the thresholds of Beck and others (2018).
// It mirrors `src/climate/koppen.rs`.

#import terrella::climate::climate::{cell_at, columns, rain_factor, read_periodic, Spot}

// The first class of each main group.
const TROPICAL = 1;
const ARID = 4;
const TEMPERATE = 8;
const CONTINENTAL = 17;
const POLAR = 29;

struct HalfYear {
    sum_c: f32,
    coldest_c: f32,
    warmest_c: f32,
    mild_months: i32,
    total_mm: f32,
    driest_mm: f32,
    wettest_mm: f32,
}

// The temperature and the rain of each month, from January.
alias Months = array<vec2f, 12>;

fn half_year(year: ptr<function, Months>, first_month: i32) -> HalfYear {
    var half = HalfYear(0.0, 1e9, -1e9, 0, 0.0, 1e9, 0.0);
    for (var month = first_month; month < first_month + 6; month++) {
        let celsius = (*year)[month % 12].x;
        let mm = (*year)[month % 12].y;
        half = HalfYear(
            half.sum_c + celsius,
            min(half.coldest_c, celsius),
            max(half.warmest_c, celsius),
            half.mild_months + i32(celsius > 10.0),
            half.total_mm + mm,
            min(half.driest_mm, mm),
            max(half.wettest_mm, mm),
        );
    }
    return half;
}

// Rain that falls in summer evaporates sooner, so more of it is needed.
fn steppe_below_mm(mean_c: f32, summer_mm: f32, annual_mm: f32) -> f32 {
    let steps = f32(summer_mm > 0.7 * annual_mm) + f32(summer_mm >= 0.3 * annual_mm);
    return 20.0 * mean_c + 140.0 * steps;
}

fn tropical_class(driest_mm: f32, annual_mm: f32) -> i32 {
    let has_monsoon = driest_mm >= 100.0 - annual_mm / 25.0;
    return TROPICAL + select(select(2, 1, has_monsoon), 0, driest_mm >= 60.0);
}

// 0 for a dry summer, 1 for a dry winter and 2 for neither.
fn dry_season(summer: HalfYear, winter: HalfYear) -> i32 {
    let dry_winter = winter.driest_mm < summer.wettest_mm / 10.0;
    if summer.driest_mm < 40.0 && summer.driest_mm < winter.wettest_mm / 3.0 {
        return i32(dry_winter && summer.total_mm > winter.total_mm);
    }
    return select(2, 1, dry_winter);
}

fn class_of_halves(summer: HalfYear, winter: HalfYear) -> i32 {
    let warmest_c = max(summer.warmest_c, winter.warmest_c);
    let coldest_c = min(summer.coldest_c, winter.coldest_c);
    let mean_c = (summer.sum_c + winter.sum_c) / 12.0;
    let annual_mm = (summer.total_mm + winter.total_mm) * f32(mean_c <= SCORCHING_C.y);
    let steppe_mm = steppe_below_mm(mean_c, summer.total_mm, annual_mm);
    if annual_mm < steppe_mm {
        return ARID + 2 * i32(annual_mm >= steppe_mm / 2.0) + i32(mean_c < 18.0);
    }
    if warmest_c <= 10.0 {
        return POLAR + i32(warmest_c <= 0.0);
    }
    if coldest_c >= 18.0 {
        return tropical_class(min(summer.driest_mm, winter.driest_mm), annual_mm);
    }
    let is_long = summer.mild_months + winter.mild_months >= 4;
    let heat = select(select(2 + i32(coldest_c < -38.0), 1, is_long), 0, warmest_c >= 22.0);
    let dry = dry_season(summer, winter);
    return select(CONTINENTAL + 4 * dry, TEMPERATE + 3 * dry, coldest_c > 0.0) + heat;
}

// Summer is the warmer of April to September and October to March.
fn koppen_class(year: ptr<function, Months>) -> i32 {
    let middle = half_year(year, 3);
    let ends = half_year(year, 9);
    if middle.sum_c >= ends.sum_c {
        return class_of_halves(middle, ends);
    }
    return class_of_halves(ends, middle);
}

fn koppen_class_at(spot: Spot, height_m: f32) -> i32 {
    let factor = rain_factor(cell_at(spot), height_m);
    var year: Months;
    for (var month = 0; month < 12; month++) {
        let column = read_periodic(columns, spot, month);
        year[month] = vec2f(column.x - column.y * height_m, column.z * factor);
    }
    return koppen_class(&year);
}
