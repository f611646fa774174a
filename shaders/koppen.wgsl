// The Köppen class at a pixel's own height. It mirrors `src/climate/koppen.rs`.

struct HalfYear {
    sum_c: f32,
    coldest_c: f32,
    warmest_c: f32,
    mild_months: i32,
    total_mm: f32,
    driest_mm: f32,
    wettest_mm: f32,
}

fn half_year(spot: Spot, height_m: f32, factor: f32, first_month: i32) -> HalfYear {
    var half = HalfYear(0.0, 1e9, -1e9, 0, 0.0, 1e9, 0.0);
    for (var month = first_month; month < first_month + 6; month++) {
        let column = read_periodic(columns, spot, month % 12);
        let celsius = column.x - column.y * height_m;
        let mm = column.z * factor;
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

fn koppen_class(spot: Spot, height_m: f32) -> i32 {
    let factor = rain_factor(spot, height_m);
    let middle = half_year(spot, height_m, factor, 3);
    let ends = half_year(spot, height_m, factor, 9);
    if middle.sum_c >= ends.sum_c {
        return class_of(middle, ends);
    }
    return class_of(ends, middle);
}

fn class_of(summer: HalfYear, winter: HalfYear) -> i32 {
    let warmest_c = max(summer.warmest_c, winter.warmest_c);
    let coldest_c = min(summer.coldest_c, winter.coldest_c);
    if warmest_c <= 10.0 {
        return 29 + i32(warmest_c <= 0.0);
    }

    let mean_c = (summer.sum_c + winter.sum_c) / 12.0;
    let annual_mm = summer.total_mm + winter.total_mm;
    let allowance_mm = 140.0 * (f32(summer.total_mm > 0.7 * annual_mm) + f32(summer.total_mm >= 0.3 * annual_mm));
    let steppe_below_mm = 20.0 * mean_c + allowance_mm;
    if annual_mm < steppe_below_mm {
        return 4 + 2 * i32(annual_mm >= steppe_below_mm / 2.0) + i32(mean_c < 18.0);
    }

    if coldest_c >= 18.0 {
        let driest_mm = min(summer.driest_mm, winter.driest_mm);
        return select(select(3, 2, driest_mm >= 100.0 - annual_mm / 25.0), 1, driest_mm >= 60.0);
    }

    let dry_summer = summer.driest_mm < 40.0 && summer.driest_mm < winter.wettest_mm / 3.0;
    let dry_winter = winter.driest_mm < summer.wettest_mm / 10.0;
    let dry_season = select(select(2, 1, dry_winter), i32(dry_winter && summer.total_mm > winter.total_mm), dry_summer);
    let short_summer = select(2 + i32(coldest_c < -38.0), 1, summer.mild_months + winter.mild_months >= 4);
    let heat = select(short_summer, 0, warmest_c >= 22.0);
    return select(17 + 4 * dry_season, 8 + 3 * dry_season, coldest_c > 0.0) + heat;
}
