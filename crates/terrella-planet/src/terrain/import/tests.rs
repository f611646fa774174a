use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, LumaA, Rgb};
use tiff::encoder::{TiffEncoder, colortype};

use super::*;
use crate::sphere::Field;
use crate::terrain::Terrain;
use crate::{HeightmapSea, LatLon};

const SIZE: [u32; 2] = [512, 257];
const PEAK: LatLon = LatLon { lat: 20.0, lon: 60.0 };
const PLAIN: LatLon = LatLon { lat: 20.0, lon: 95.0 };
const OCEAN: LatLon = LatLon { lat: -30.0, lon: -100.0 };

/// A round continent: a cone of up to 200 in a plain of 1, in a sea of 0.
fn continent(place: LatLon) -> u8 {
    let degrees = place.direction().angle_between(PEAK.direction()).to_degrees();
    if degrees > 45.0 { 0 } else { (200.0 - 10.0 * degrees).max(1.0) as u8 }
}

fn picture<P: image::Pixel>(
    size: [u32; 2],
    paint: impl Fn(LatLon) -> P,
) -> ImageBuffer<P, Vec<P::Subpixel>> {
    let share = |i: u32, length: u32| (f64::from(i) + 0.5) / f64::from(length) - 0.5;
    ImageBuffer::from_fn(size[0], size[1], |x, y| {
        paint(LatLon::new(-180.0 * share(y, size[1]), 360.0 * share(x, size[0])))
    })
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    encoded(image, ImageFormat::Png)
}

fn tiff<C: colortype::ColorType>(value: impl Fn(LatLon) -> C::Inner) -> Vec<u8>
where
    [C::Inner]: tiff::encoder::TiffValue,
    C::Inner: image::Primitive,
{
    let mut bytes = Cursor::new(Vec::new());
    let values = picture(SIZE, |place| Luma([value(place)])).into_raw();
    TiffEncoder::new(&mut bytes).unwrap().write_image::<C>(SIZE[0], SIZE[1], &values).unwrap();
    bytes.into_inner()
}

struct Imported {
    elevation_m: Field<f32>,
    notes: String,
}

impl Imported {
    fn at(&self, place: LatLon) -> f32 {
        self.elevation_m.sample(place.direction())
    }

    /// The share of cells on the wrong side of the continent's coast.
    fn misplaced(&self) -> f32 {
        let heights = &self.elevation_m;
        let is_land = |cell| continent(LatLon::of(heights.grid().direction(cell))) > 0;
        (0..heights.len()).filter(|&cell| (heights[cell] > 0.0) != is_land(cell)).count() as f32
            / heights.len() as f32
    }
}

fn try_import(bytes: &[u8], change: impl FnOnce(&mut Recipe)) -> Result<Imported> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut recipe = Recipe { cells: 64, heightmap: Some(file.path().into()), ..Recipe::default() };
    change(&mut recipe);
    let mut notes = Vec::new();
    let elevation_m = Terrain::generate(&recipe, &Progress::default(), &mut notes)?.elevation_m;
    assert!(elevation_m.iter().all(|metres| metres.is_finite()));
    Ok(Imported { elevation_m, notes: notes.join("\n") })
}

fn import(bytes: &[u8]) -> Imported {
    try_import(bytes, |_| {}).unwrap()
}

#[test]
fn a_black_sea_gives_the_same_coast_in_every_format_and_keeps_plains_dry() {
    let grey = DynamicImage::from(picture(SIZE, |place| Luma([continent(place)])));
    let mut jpeg = Vec::new();
    grey.write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 95))
        .unwrap();
    let files = [
        png(grey.clone()),
        png(grey.to_luma16()),
        png(grey.to_rgb8()),
        png(grey.to_rgba16()),
        png(picture(SIZE, |place| {
            LumaA([continent(place), if continent(place) > 0 { 255 } else { 0 }])
        })),
        jpeg,
        tiff::<colortype::Gray8>(continent),
        tiff::<colortype::Gray16>(|place| u16::from(continent(place)) * 257),
        tiff::<colortype::GrayI32>(|place| i32::from(continent(place))),
        tiff::<colortype::Gray32Float>(|place| f32::from(continent(place)) / 255.0),
    ];
    for (index, file) in files.iter().enumerate() {
        let planet = import(file);
        assert!(
            planet.misplaced() < 0.003,
            "file {index}: {} ({})",
            planet.misplaced(),
            planet.notes
        );
        assert!((1.0..60.0).contains(&planet.at(PLAIN)), "file {index}: {}", planet.at(PLAIN));
        assert!(planet.at(PEAK) > 5000.0 && planet.at(OCEAN) < -2000.0, "file {index}");
        assert!(planet.notes.contains("gets a seabed") && planet.notes.contains("--height-range"));
        assert!(!planet.notes.contains("Warning"));
    }
}

#[test]
fn a_mask_gets_mountains_and_plains_inside_its_own_coasts() {
    let mask = |sea: [u8; 3], land: [u8; 3]| {
        picture(SIZE, |place| Rgb(if continent(place) > 0 { land } else { sea }))
    };
    let files = [
        png(mask([0; 3], [255; 3])),
        png(mask([170, 210, 255], [30, 110, 40])),
        encoded(mask([10, 30, 140], [90, 200, 80]), ImageFormat::Jpeg),
        png(picture(SIZE, |place| LumaA([0u8, 255 * continent(place).min(1)]))),
    ];
    for (index, file) in files.iter().enumerate() {
        let planet = import(file);
        assert!(
            planet.notes.contains("land mask") && planet.misplaced() < 0.002,
            "file {index}: {}",
            planet.notes
        );
        let within = |metres: std::ops::Range<f32>| {
            planet.elevation_m.iter().filter(|m| metres.contains(m)).count()
        };
        assert!(within(2000.0..9000.0) > 30 && within(0.0..500.0) > 1000, "file {index}");
    }
    let inverted =
        try_import(&png(mask([255; 3], [0; 3])), |r| r.heightmap_sea = HeightmapSea::Light);
    assert!(inverted.unwrap().misplaced() < 0.002);
}

#[test]
fn a_height_range_keeps_sixteen_bit_heights() {
    let metres = |place: LatLon| 10.0 * place.lat + 300.0 * place.direction().y;
    let file = png(picture(SIZE, |place| Luma([(metres(place) + 11_000.5) as u16])));
    let planet = try_import(&file, |r| r.height_range = Some([-11_000.0, 54_535.0])).unwrap();
    let grid = planet.elevation_m.grid();
    for (cell, &kept) in planet.elevation_m.iter().enumerate() {
        assert!((f64::from(kept) - metres(LatLon::of(grid.direction(cell)))).abs() < 2.0);
    }
    assert_eq!(planet.notes, "");
}

#[test]
fn files_that_state_their_metres_need_no_flags() {
    let earth = import(EARTH_PNG);
    assert!(
        earth.at(LatLon::new(33.0, 88.0)) > 4500.0 && earth.at(LatLon::new(30.0, -160.0)) < -5000.0
    );
    assert!((1.0..200.0).contains(&earth.at(LatLon::new(-3.0, -62.0))));
    assert!(earth.notes.contains("-11000 m"));
    let built_in = try_import(&[], |r| r.heightmap = Some(EARTH_NAME.into())).unwrap();
    assert!(*built_in.elevation_m == *earth.elevation_m);

    let metres = |place: LatLon| 2000.0 * (place.direction().y + place.direction().z / 3.0) as f32;
    let floats = import(&tiff::<colortype::Gray32Float>(metres));
    assert!([PEAK, OCEAN].iter().all(|&place| (floats.at(place) - metres(place)).abs() < 1.0));
}

#[test]
fn eight_bit_steps_leave_no_terraces() {
    let file = png(picture(SIZE, |place| Luma([(100.0 + place.lat / 8.0) as u8])));
    let planet = try_import(&file, |r| r.height_range = Some([0.0, 8000.0])).unwrap();
    let slope = 8000.0 / 255.0 / 8.0;
    for lat in (-50..50).map(f64::from) {
        let rise = planet.at(LatLon::new(lat + 1.0, 10.0)) - planet.at(LatLon::new(lat, 10.0));
        assert!((0.6 * slope..1.4 * slope).contains(&rise), "{rise} at {lat}°");
    }
}

#[test]
fn a_picture_with_a_seabed_is_flooded_to_the_land_share() {
    let file = png(picture(SIZE, |place| Luma([(30_000.0 + 200.0 * place.lat) as u16])));
    let planet = try_import(&file, |r| r.land = 0.25).unwrap();
    assert!(planet.at(LatLon::new(31.0, 0.0)) > 0.0 && planet.at(LatLon::new(29.0, 0.0)) < 0.0);
    assert!(planet.notes.contains("75%"));
}

#[test]
fn fine_detail_is_averaged_and_not_skipped() {
    let stripes =
        ImageBuffer::from_fn(3000, 1500, |x, _| Luma([if x % 2 == 0 { 50u8 } else { 150 }]));
    let planet = try_import(&png(stripes), |r| r.height_range = Some([0.0, 255.0])).unwrap();
    assert!(planet.elevation_m.iter().all(|metres| (metres - 100.0).abs() < 1.0));
}

#[test]
fn odd_shapes_are_stretched_with_a_warning() {
    let planet = import(&png(picture([300, 300], |place| Luma([continent(place)]))));
    assert!(planet.notes.contains("300 × 300") && planet.misplaced() < 0.004);
    for (grey, is_land) in [(0u8, false), (128, true), (255, true)] {
        let planet = import(&png(picture([1, 1], |_| Luma([grey]))));
        assert!(planet.elevation_m.iter().all(|&metres| (metres > 0.0) == is_land), "{grey}");
    }
}

#[test]
fn bad_files_are_refused_by_cause() {
    let refusal = |bytes: &[u8]| try_import(bytes, |_| {}).err().unwrap().to_string();
    let whole = png(picture(SIZE, |place| Luma([continent(place)])));
    let claiming = |width: u32, height: u32| {
        let mut file = whole.clone();
        file[16..24].copy_from_slice(&[width.to_be_bytes(), height.to_be_bytes()].concat());
        let checksum = crc32fast::hash(&file[12..29]);
        file[29..33].copy_from_slice(&checksum.to_be_bytes());
        file
    };
    assert!(refusal(b"").contains("not a PNG"));
    assert!(refusal(b"a shopping list").contains("not a PNG"));
    assert!(refusal(&claiming(100_000, 50_000)).contains("past the limit"));
    assert!(refusal(&claiming(30_000, 15_000)).contains("claims"));
    let jpeg = encoded(picture(SIZE, |place| Luma([continent(place)])), ImageFormat::Jpeg);
    for file in [whole.clone(), jpeg, tiff::<colortype::Gray8>(continent)] {
        assert!(refusal(&file[..file.len() * 2 / 3]).contains("cut short"));
    }
}

#[test]
fn corrupt_files_never_panic() {
    let grey = || picture([40, 20], |place| Luma([continent(place)]));
    let mut small_tiff = Cursor::new(Vec::new());
    TiffEncoder::new(&mut small_tiff)
        .unwrap()
        .write_image::<colortype::Gray8>(40, 20, &grey())
        .unwrap();
    let progress = Progress::default();
    let job = decode::DecodeJob { path: Path::new("fuzz"), least_width: 128, progress: &progress };
    let recipe = Recipe { cells: 32, ..Recipe::default() };
    let others = [ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Gif, ImageFormat::WebP];
    let others = others.map(|format| encoded(DynamicImage::from(grey()).to_rgb8(), format));
    for file in [png(grey()), small_tiff.into_inner()].into_iter().chain(others) {
        let mut refused = 0;
        for case in 0..400 {
            let mut file = file.clone();
            for change in 0..3 {
                let hash = crate::base::hash::hash1(case, change) as usize;
                let at = (hash >> 8) % file.len();
                file[at] = hash as u8;
            }
            match job.decode(Cursor::new(file)) {
                Ok(map) => drop(Understanding::new(&map, &recipe)),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 0);
    }
}

fn greys(grey: impl Fn(u8) -> u8) -> Vec<u8> {
    png(picture(SIZE, |place| Luma([grey(continent(place))])))
}

fn assert_earthlike(planet: &Imported) {
    assert!(planet.misplaced() < 0.006, "{}: {}", planet.misplaced(), planet.notes);
    let highest_m = planet.elevation_m.iter().copied().fold(0.0, f32::max);
    assert!(
        planet.at(OCEAN) < -1000.0 && (1000.0..9000.0).contains(&highest_m),
        "{}",
        planet.notes
    );
}

#[test]
fn a_sea_at_some_grey_is_found_or_can_be_given() {
    let flat = greys(|height| if height == 0 { 35 } else { 36 + height });
    assert_earthlike(&import(&flat));
    assert_earthlike(&try_import(&flat, |r| r.sea_at = Some(vec![OCEAN])).unwrap());
    let seabed = |place: LatLon| (place.lat + 90.0) as u8 / 6;
    let shelved = png(picture(SIZE, |at| {
        Luma([if continent(at) > 0 { 50 + continent(at) } else { 1 + seabed(at) }])
    }));
    assert_earthlike(&import(&shelved));
    let flooded = try_import(&shelved, |r| r.sea_grey = Some(60.0)).unwrap();
    assert!(flooded.at(PLAIN) < 0.0 && flooded.at(PEAK) > 4000.0);
}

#[test]
fn a_transparent_margin_leaves_the_maps_own_sea() {
    let alpha = |place: LatLon| if place.lat.abs() < 70.0 { 255 } else { 0 };
    assert_earthlike(&import(&png(picture(SIZE, |at| LumaA([continent(at), alpha(at)])))));
}

#[test]
fn highlands_stand_where_tones_or_tints_put_them() {
    let tones = greys(|height| [20, 110, 160][usize::from(height > 0) + usize::from(height > 40)]);
    let tint = |height: u8| {
        if height == 0 { [170, 210, 240] } else { [90 + height / 4, 150 - height / 3, 60] }
    };
    for file in [tones, png(picture(SIZE, |place| Rgb(tint(continent(place)))))] {
        let planet = import(&file);
        assert_earthlike(&planet);
        assert!(planet.at(PEAK) > 1200.0 && planet.at(PLAIN) < 700.0, "{}", planet.notes);
    }
}

#[test]
fn a_painted_or_drawn_map_gives_its_coasts_through_noise_and_a_grid() {
    let is_coast = |at: LatLon| {
        (at.direction().angle_between(PEAK.direction()).to_degrees() - 45.0).abs() < 0.3
    };
    let paper = [215, 200, 170];
    for (sea, land) in [
        ([20, 40, 110], [70, 120, 50]),
        (paper, [170, 150, 110]),
        (paper, paper),
        ([255; 3], [255; 3]),
    ] {
        let map = picture([1200, 600], |at| {
            let colour = if continent(at) > 0 { land } else { sea };
            let is_grid =
                (at.lat + 0.1).rem_euclid(30.0) < 0.3 || (at.lon + 0.1).rem_euclid(30.0) < 0.3;
            Rgb(if is_coast(at) {
                [20; 3]
            } else {
                colour.map(|of: u8| of - u8::from(is_grid) * (of / 4))
            })
        });
        assert_earthlike(&import(&encoded(map, ImageFormat::Jpeg)));
    }
}

#[test]
fn a_place_in_the_sea_settles_which_colour_it_is() {
    let black_land = greys(|height| if height > 0 { 0 } else { 255 });
    let planet =
        try_import(&black_land, |r| (r.sea_at, r.land) = (Some(vec![OCEAN]), 0.5)).unwrap();
    assert_earthlike(&planet);
    assert!(planet.notes.contains("land share is not used"));
}

#[test]
fn a_part_of_a_world_keeps_its_shape_and_has_ocean_or_continents_beyond() {
    let is_in_disc = |x: u32, y: u32| x.abs_diff(150).pow(2) + y.abs_diff(100).pow(2) < 80 * 80;
    let disc = png(ImageBuffer::from_fn(300, 200, |x, y| Luma([255 * u8::from(is_in_disc(x, y))])));
    let centre = LatLon::new(70.0, 175.0);
    let place = |beyond| {
        try_import(&disc, |recipe| {
            recipe.heightmap_centre = Some(centre);
            recipe.heightmap_width_km = Some(6000.0);
            recipe.heightmap_beyond = beyond;
        })
    };
    for (beyond, far_land) in
        [(crate::HeightmapBeyond::Ocean, 0..1), (crate::HeightmapBeyond::Continents, 3000..9000)]
    {
        let heights_m = place(beyond).unwrap().elevation_m;
        let mut far = 0;
        for (cell, &metres) in heights_m.iter().enumerate() {
            match heights_m.grid().direction(cell).angle_between(centre.direction()) * 6371.0 {
                ..1500.0 => assert!(metres > 0.0),
                1700.0..2000.0 => assert!(metres < 0.0),
                2000.0.. => far += usize::from(metres > 0.0),
                _ => {}
            }
        }
        assert!(far_land.contains(&far), "{far}");
    }
}

#[test]
fn every_ordinary_format_and_orientation_gives_the_same_coasts() {
    let map = DynamicImage::from(picture(SIZE, |place| {
        Rgb([if continent(place) > 0 { 255u8 } else { 0 }; 3])
    }));
    let mut files = [ImageFormat::Bmp, ImageFormat::Gif, ImageFormat::WebP]
        .map(|of| encoded(map.clone(), of))
        .to_vec();
    files.push([encoded(map.clone(), ImageFormat::Jpeg), vec![0xff, 0xda, 1, 2, 3]].concat());
    for (orientation, stored) in
        [(3, map.rotate180()), (6, map.rotate270()), (7, map.rotate90().flipv())]
    {
        let mut file = Vec::new();
        let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0";
        let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut file);
        let exif = [&exif[..], &[orientation, 0, 0, 0, 0, 0, 0, 0]].concat();
        image::ImageEncoder::set_exif_metadata(&mut encoder, exif).unwrap();
        encoder.encode_image(&stored).unwrap();
        files.push(file);
    }
    files.iter().for_each(|file| assert_earthlike(&import(file)));
}
