//! What exists both in Rust and in WGSL gives the same answers: the shaders' own functions are run
//! on the adapter, over a table of inputs.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};
use rand::RngExt;
use terrella_detail::cover::{CoverNoise, SlopeSample};
use terrella_detail::provinces::Province;
use terrella_detail::provinces::Provinces;
use terrella_detail::{Cover, Ground, PackedTile};
use terrella_maps::map::natural::{LandColouring, water_colour};
use terrella_planet::base::hash::Seed;
use terrella_planet::climate::{Ice, LocalClimate, koppen_class};
use terrella_planet::{Water, world};

use crate::globe::display::{Display, Quality};
use crate::globe::render::{Adapter, Features};

const ROWS: usize = 20_000;

/// A row starts with twelve temperatures and twelve rainfalls, where it has a climate.
const HARNESS: &str = "
    @group(0) @binding(20) var<storage, read> inputs: array<array<f32, INPUTS>>;
    @group(0) @binding(21) var<storage, read_write> outputs: array<array<f32, OUTPUTS>>;

    fn climate_in(row: u32, month: u32) -> Climate {
        var climate = Climate(inputs[row][month], 0.0, -1e9, inputs[row][12u + month], 0.0);
        for (var m = 0; m < 12; m++) {
            climate.mean_c += inputs[row][m];
            climate.warmest_c = max(climate.warmest_c, inputs[row][m]);
            climate.annual_mm += inputs[row][12 + m];
        }
        climate.mean_c /= 12.0;
        return climate;
    }

    @compute @workgroup_size(1)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        let row = id.x;
        let x = inputs[row];
        BODY
    }";

/// Runs a body of WGSL for each row. It reads `x`, and writes `outputs[row]`.
fn on_adapter<const N: usize>(rows: &[Vec<f32>], body: &str) -> Vec<[f32; N]> {
    let (gpu, fault) = Adapter::find().unwrap().open().unwrap();
    let device = &gpu.device;
    let usages = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let harness = HARNESS.replace("INPUTS", &rows[0].len().max(24).to_string());
    let harness = harness.replace("OUTPUTS", &N.to_string()).replace("BODY", body);
    let source = Features::new(&Display::default(), Quality::High).source() + &harness;
    let source = source.replace("@group(0) @binding(0) var<uniform> view", "var<private> view");
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    assert_eq!(fault.get(), None);

    let padded =
        |row: &Vec<f32>| [&row[..], &vec![0.0; 24_usize.saturating_sub(row.len())]].concat();
    let inputs: Vec<f32> = rows.iter().flat_map(padded).collect();
    let blank = vec![0; 4 * N * rows.len()];
    let buffers = [bytemuck::cast_slice(&inputs), &blank].map(|bytes| gpu.buffer(usages, bytes));
    let read = gpu.buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST, &blank);
    let entry = |nth: usize| wgpu::BindGroupEntry {
        binding: 20 + nth as u32,
        resource: buffers[nth].as_entire_binding(),
    };
    let layout = &pipeline.get_bind_group_layout(0);
    let entries = &[entry(0), entry(1)];
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(rows.len() as u32, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&buffers[1], 0, &read, 0, None);
    gpu.queue.submit([encoder.finish()]);
    read.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_eq!(fault.get(), None);
    let floats: Vec<f32> = bytemuck::pod_collect_to_vec(&read.get_mapped_range(..));
    floats.as_chunks().0.to_vec()
}

/// Gives numbers from 0 to 1.
fn draws(purpose: &str) -> impl FnMut() -> f32 + use<> {
    let mut rng = Seed::from_text(purpose).rng();
    move || rng.random()
}

/// From ice caps to hot deserts, with the warm and the wet season anywhere in the year.
fn any_climate(draw: &mut impl FnMut() -> f32) -> LocalClimate {
    let wave = |peak: f32, m: usize| libm::cosf((m as f32 / 12.0 - peak) * std::f32::consts::TAU);
    let warmest_c = 42.0 * draw() - 8.0;
    let swing_k = 36.0 * draw().powi(2);
    let rain_mm = 400.0 * draw().powi(3);
    let seasonality = 4.0 * draw();
    let warm = draw();
    let wet = draw();
    LocalClimate {
        temperature_c: std::array::from_fn(|m| warmest_c + swing_k * (wave(warm, m) - 1.0)),
        rainfall_mm: std::array::from_fn(|m| {
            rain_mm * libm::exp2f(seasonality * (wave(wet, m) - 0.5))
        }),
    }
}

fn row(climate: &LocalClimate, rest: &[f32]) -> Vec<f32> {
    [&climate.temperature_c[..], &climate.rainfall_mm, rest].concat()
}

fn assert_near(found: &[f32], due: &[f32], tolerance: f32) {
    let is_near = found.iter().zip(due).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near && found.len() == due.len(), "{found:?}\nfor {due:?}");
}

#[test]
fn every_climate_class() {
    if Adapter::is_lacking() {
        return;
    }
    let mut draw = draws("classes");
    let climates: Vec<_> = (0..ROWS).map(|_| any_climate(&mut draw)).collect();
    let found = on_adapter::<1>(
        &climates.iter().map(|climate| row(climate, &[])).collect::<Vec<_>>(),
        "var year: Months;
         for (var m = 0; m < 12; m++) { year[m] = vec2f(inputs[row][m], inputs[row][12 + m]); }
         outputs[row][0] = f32(koppen_class(&year));",
    );
    for (climate, [class]) in climates.iter().zip(found) {
        assert_eq!(class as u8, koppen_class(climate), "{climate:?}");
    }
    assert_eq!(climates.iter().map(koppen_class).collect::<BTreeSet<_>>().len(), 30);
}

#[test]
fn every_kind_of_ice_on_every_kind_of_water() {
    if Adapter::is_lacking() {
        return;
    }
    let mut draw = draws("ice");
    let case =
        |i: usize| (any_climate(&mut draw), i / 8 % 12, Water::ALL[i % 8], 900.0 * draw().powi(4));
    let cases: Vec<_> = (0..ROWS).map(case).collect();
    let rows = cases.iter().map(|(climate, month, water, depth_m)| {
        row(climate, &[*month as f32, (*water as u8).into(), *depth_m])
    });
    let found = on_adapter::<1>(
        &rows.collect::<Vec<_>>(),
        "let climate = climate_in(row, u32(x[24]));
         var kind = NONE_ICE;
         let seasonal = seasonal_ice_on(climate, u32(x[25]), x[26]);
         let glacier = glacier_on(climate, u32(x[25]));
         if seasonal.margin_k > 0.0 { kind = seasonal.kind; }
         if glacier.margin_k > 0.0 && glacier.kind != NONE_ICE { kind = glacier.kind; }
         outputs[row][0] = f32(kind);",
    );
    let mut kinds = BTreeSet::new();
    for (case @ (climate, month, water, depth_m), [kind]) in cases.iter().zip(found) {
        assert_eq!(kind as u8, climate.ice(*month, *water, *depth_m) as u8, "{case:?}");
        kinds.insert(kind as u8);
    }
    assert!(kinds.into_iter().eq(Ice::None as u8..=Ice::Lake as u8));
}

/// A place of any kind, and its row.
fn any_land(draw: &mut impl FnMut() -> f32, blur: f32) -> (LandColouring, Vec<f32>) {
    let climate = any_climate(draw);
    let month = (12.0 * draw()) as usize;
    let [watered, sand, salt, glacier] =
        [1, 9, 9, 9].map(|rarity| (255.0 * draw().powi(rarity)) as u8);
    let [forest, grass, rock] = [(); 3].map(|()| (85.0 * draw().powi(9)) as u8);
    let cover = Cover {
        watered,
        sand,
        salt,
        glacier,
        exposure: (255.0 * draw()) as u8,
        forest,
        grass,
        rock,
    };
    let ground = Ground { surface_m: 3000.0 * draw(), cover, ..Ground::default() };
    let floor_m = ground.surface_m - 1200.0 * draw() + 300.0;
    let lie =
        SlopeSample { slope: 1.2 * draw().powi(2), spacing_m: 9000.0 * draw().powi(5), floor_m };
    let [redness, darkness, fertility, mosaic, tone] = [(); 5].map(|()| 4.0 * draw() - 2.0);
    let chance =
        CoverNoise { fertility, mosaic: mosaic * (1.0 - blur), tone: tone * (1.0 - blur), blur };
    let shares = [cover.exposure, watered, sand, salt, glacier].map(|byte| f32::from(byte) / 255.0);
    let rawness = draw().powi(4);
    let rest = [
        &[month as f32, ground.surface_m, lie.slope, lie.spacing_m, floor_m][..],
        &[redness, darkness, fertility, chance.mosaic, chance.tone, blur],
        &shares,
        &[rawness],
        &[forest, grass, rock].map(|byte| f32::from(byte) / 255.0),
    ];
    let land = LandColouring::new(
        &ground,
        &climate,
        Some(month),
        lie,
        Province { redness, darkness, rawness, chance },
    );
    (land, row(&climate, &rest.concat()))
}

/// Masks and maps are made of a [`LandColouring`]; this holds the globe's material to it.
#[test]
fn the_cover_of_the_ground_and_from_afar_its_colour() {
    if Adapter::is_lacking() {
        return;
    }
    let mut draw = draws("cover");
    let blurs = [0.0, 0.5, 1.0].into_iter().cycle().take(ROWS);
    let (lands, rows): (Vec<_>, Vec<_>) = blurs.map(|blur| any_land(&mut draw, blur)).unzip();
    let found = on_adapter::<13>(
        &rows,
        "let climate = climate_in(row, u32(x[24]));
         let ground = Ground(
             x[25], vec2f(), 0.0, false, DRY, River(), x[35], x[36], x[37], x[38], x[39],
             vec3f(x[41], x[42], x[43]));
         let chance = Chance(x[31], x[32], x[33], x[34]);
         let site = site_of(ground, climate, Lie(x[26], x[27], x[28]), chance);
         let land = land_of(site, climate, Province(x[29], x[30], x[31]), x[25]);
         view.rawness = x[40];
         var grain = Grain();
         grain.blur = 1.0;
         grain.pixel_m = 1e4;
         let c = land_material(Pixel(), land, grain, BuiltGround()).albedo;
         let l = land.layers;
         outputs[row] = array(l.plants, l.wetland, l.trees, l.rock, l.sand, l.salt, l.ice, l.snow,
                              l.upland, l.moisture, c.r, c.g, c.b);",
    );
    let mut most = [0.0_f32; 10];
    for (land, found) in lands.iter().zip(found) {
        let l = land.layers;
        let due = [
            l.plants, l.wetland, l.trees, l.rock, l.sand, l.salt, l.ice, l.snow, l.upland,
            l.moisture,
        ];
        assert_near(&found[..10], &due, 1e-3);
        if land.site.chance.blur == 1.0 {
            assert_near(&found[10..], &land.colour().to_array(), 1e-3);
        }
        most = std::array::from_fn(|i| most[i].max(due[i]));
    }
    assert!(most.iter().all(|&share| share > 0.99), "{most:?}");
}

#[test]
fn provinces_and_the_colour_of_water() {
    if Adapter::is_lacking() {
        return;
    }
    let world = world::samples::mild_world();
    let mut draw = draws("provinces");
    let case = |_| {
        let place = Vec3::from([(); 3].map(|()| draw() - 0.5)).as_dvec3().normalize();
        (place, 40_000.0 * draw().powi(4) + 1.0, 6000.0 * draw().powi(5), draw())
    };
    let cases: Vec<(DVec3, f32, f32, f32)> = (0..2000).map(case).collect();
    let rows = cases.iter().map(|&(place, pixel_m, depth_m, sand)| {
        [(place * world.grid.radius_m()).as_vec3().to_array(), [pixel_m, depth_m, sand]].concat()
    });
    let body = format!(
        "let p = province_at(vec3f(x[0], x[1], x[2]), x[3], {}u);
         let c = water_colour(x[4], x[5]);
         outputs[row] = array(p.redness, p.darkness, p.fertility, c.r, c.g, c.b);",
        Provinces::key(world)
    );
    let found = on_adapter::<6>(&rows.collect::<Vec<_>>(), &body);
    for (&(place, pixel_m, depth_m, sand), found) in cases.iter().zip(found) {
        let Province { redness, darkness, chance, .. } = Provinces::new(world, pixel_m).at(place);
        assert_near(&found[..3], &[redness, darkness, chance.fertility], 0.01);
        assert_near(&found[3..], &water_colour(depth_m, sand).to_array(), 1e-4);
    }
}

#[test]
fn a_packed_cover_unpacks_to_half_a_step() {
    if Adapter::is_lacking() {
        return;
    }
    let covers = (0..=255).flat_map(|byte: u8| {
        let plain = Cover { exposure: byte, watered: !byte, ..Cover::default() };
        [
            Cover { sand: byte, ..plain },
            Cover { salt: byte, ..plain },
            Cover { glacier: byte, ..plain },
        ]
    });
    let covers: Vec<Cover> = covers.collect();
    let halves = |word: u32| vec![(word >> 16) as f32, (word & 0xffff) as f32];
    let found = on_adapter::<5>(
        &PackedTile::cover_words(&covers).into_iter().map(halves).collect::<Vec<_>>(),
        "let sum = add_cover(CoverSum(), (u32(x[0]) << 16u) | u32(x[1]), 1.0);
         let d = sum.deposits;
         let shares = sum.exposure_and_watered;
         outputs[row] = array(shares.x, shares.y, d.x, d.y, d.z);",
    );
    for (cover, found) in covers.iter().zip(found) {
        let due = [cover.exposure, cover.watered, cover.sand, cover.salt, cover.glacier];
        assert_near(&found, &due.map(|byte| f32::from(byte) / 255.0), 0.06);
    }
}

#[test]
fn the_guards_give_numbers_past_the_ends_of_their_domains() {
    if Adapter::is_lacking() {
        return;
    }
    let found = on_adapter::<7>(
        &[vec![-1e-7], vec![0.0], vec![-0.0], vec![1.000_001]],
        "outputs[row] = array(safe_sqrt(x[0]), safe_inverse_sqrt(x[0]), safe_log2(x[0]),
                              safe_pow(x[0], 0.3),
                              safe_normalize(vec3f(x[0])).x, safe_asin(x[0]),
                              safe_atan2(x[0], x[0]));",
    );
    assert!(found.as_flattened().iter().all(|value| value.is_finite()), "{found:?}");
}
