//! Seeded fuzzing of everything that reads typed text.

use rand::RngExt;
use terrella_planet::base::hash::Seed;
use terrella_planet::recipe::SETTINGS;
use terrella_planet::{Bounds, LatLon, Recipe};

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "0", "1", "12", "64", "-", "+", ".", ".5", "e", "e308", "nan", "inf", "_", ",", ";", " ", " ", "\t",
    "\n", "\r", "\r\n", "=", " = ", ":", "#", "\"", "'", "\"\"\"", "“", "”", "[", "]", "{", "}", "(", ")",
    "N", "s", "E", "w", "°", "′", "−", "%", "/", "\\", "\0", "\u{feff}", "ß", "İ", "海", "🌍", "mi", "km",
    "true", "size", "small", "hills",
];

fn texts(count: usize) -> impl Iterator<Item = String> {
    let mut rng = Seed::from_text("fuzz").rng();
    (0..count).map(move |_| {
        let len = rng.random_range(0..9);
        let scrap = |_| match rng.random_range(0..10) {
            0 => format!("\n{} = ", SETTINGS[rng.random_range(0..SETTINGS.len())].key),
            1..4 => SCRAPS[rng.random_range(0..4)].to_owned(),
            _ => SCRAPS[rng.random_range(0..SCRAPS.len())].to_owned(),
        };
        (0..len).map(scrap).collect()
    })
}

#[test]
fn a_recipe_that_is_accepted_is_valid_and_reads_back() {
    let accepted: Vec<Recipe> = texts(30_000).filter_map(|text| text.parse().ok()).collect();
    let changed: Vec<&Recipe> = accepted.iter().filter(|r| **r != Recipe::default()).collect();
    assert!(changed.len() > 30, "{}", changed.len());
    for recipe in changed {
        recipe.validate().unwrap();
        assert_eq!(&recipe.to_string().parse::<Recipe>().unwrap(), recipe);
    }
}

#[test]
fn a_place_or_a_number_that_is_accepted_is_in_range() {
    let mut places = 0;
    for text in texts(200_000) {
        for place in text
            .parse::<LatLon>()
            .into_iter()
            .chain(terrella_planet::sphere::coordinates::centre(&text))
        {
            assert!(place.lat.abs() <= 90.0 && place.lon.abs() <= 180.0, "{text:?}");
            places += 1;
        }
        assert!(
            terrella_planet::base::parse::number(&text).map_or(true, f64::is_finite),
            "{text:?}"
        );
        assert!(
            terrella_planet::base::parse::distance_km(&text).map_or(true, |km| !km.is_nan()),
            "{text:?}"
        );
        assert!(
            terrella_planet::base::parse::month(&text)
                .map_or(true, |month| (1..=12).contains(&month)),
            "{text:?}"
        );
        let bounds = format!("{text},-1,{},2", text.len()).parse::<Bounds>();
        assert!(bounds.map_or(true, |b| b.width() > 0.0 && b.height() > 0.0), "{text:?}");
    }
    assert!(places > 1000, "{places}");
}
