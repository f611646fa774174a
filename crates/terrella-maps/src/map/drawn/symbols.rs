//! Where the mountains, woods, marshes and dunes of a drawing stand. The greatest take their ground
//! first, and all are then drawn from back to front.

use glam::DVec2;
use terrella_planet::base::hash::{hash1, hash2, signed, smooth_noise, unit as share};

use super::pen::SymbolPen;
use super::plane::MapField;
use super::{CoverGrid, growth, hachures, mountains};
use crate::map::Rgb;
use crate::map::lines::stepped;
use crate::map::overlay::key::SymbolKey;
use crate::map::overlay::{CollisionGrid, MapCanvas, MapLayer, PixelRect};

/// Relief is measured within this many nominal pixels.
const RELIEF_RADIUS: f64 = 13.0;
/// The relief of the least mountain, where that radius is so many kilometres, and the powers by
/// which it follows a smaller radius and a larger.
const MOUNTAIN_RELIEF_M: f64 = 640.0;
const AT_RADIUS_KM: f64 = 10.0;
const RELIEF_POWERS: [f64; 2] = [0.55, 0.3];
/// Where all is high, only this share of the land is drawn so, or no range would stand out.
const MOST_MOUNTAINOUS: f64 = 0.3;
/// As shares of a mountain's relief: that of a hill, and how far either stands above its surroundings.
const HILL_RELIEF: f32 = 0.42;
const LEAST_STANDING: f32 = 0.045;
/// In a forest that the user painted, nothing lower is drawn.
const WOODED_RELIEF: f32 = 1.8;
/// A mountain's height in nominal pixels, at that relief and at most.
const MOUNTAIN_HEIGHTS: [f64; 2] = [11.5, 27.0];
/// Small symbols are tried on a jittered lattice of this many nominal pixels.
const SOWING: f64 = 3.1;
/// They are so much larger where slopes are drawn.
const CLOSE_GROWTH: f64 = 1.3;
/// The nominal pixels across the clumps that woods are drawn in.
const CLUMP: f64 = 46.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum SymbolKind {
    Mountain,
    SnowyMountain,
    Hill,
    Conifer,
    Broadleaf,
    Palm,
    Reeds,
    Grass,
    Dune,
    Stones,
}

impl SymbolKind {
    /// Half its width and its height, in nominal pixels; and the ground that it keeps to itself, as
    /// shares of those.
    fn sizes(self) -> [DVec2; 2] {
        let sizes = match self {
            Self::Mountain | Self::SnowyMountain => [[10.6, 11.5], [1.12, 0.5]],
            Self::Hill => [[8.0, 4.9], [2.3, 2.0]],
            Self::Conifer => [[2.7, 9.0], [1.55, 0.42]],
            Self::Broadleaf => [[3.3, 7.6], [1.42, 0.48]],
            Self::Palm => [[3.7, 8.5], [1.9, 0.75]],
            Self::Reeds => [[4.4, 3.8], [2.7, 2.1]],
            Self::Grass => [[1.7, 2.4], [9.0, 5.0]],
            Self::Dune => [[8.5, 3.3], [2.2, 2.6]],
            Self::Stones => [[5.0, 5.0], [3.0, 2.2]],
        };
        sizes.map(DVec2::from)
    }

    fn draw(self, hand: &mut SymbolPen) {
        match self {
            Self::Mountain | Self::SnowyMountain => {
                mountains::mountain(hand, self == Self::SnowyMountain)
            }
            Self::Hill => mountains::hill(hand),
            Self::Conifer => growth::conifer(hand),
            Self::Broadleaf => growth::broadleaf(hand),
            Self::Palm => growth::palm(hand),
            Self::Reeds => growth::reeds(hand),
            Self::Grass => growth::grass(hand),
            Self::Dune => growth::dune(hand),
            Self::Stones => growth::stones(hand),
        }
    }
}

struct Symbol {
    kind: SymbolKind,
    foot: DVec2,
    size: DVec2,
    chance: u32,
}

struct SymbolScatterer<'a> {
    sheet: &'a CoverGrid,
    names: &'a CollisionGrid,
    unit: f64,
    /// Whether slopes are drawn, which woods must leave in sight.
    is_close: bool,
    /// Negative on rivers and roads.
    lines: MapField,
    grounds: CollisionGrid,
    /// The bodies of mountains and hills, which nothing small stands in.
    slopes: CollisionGrid,
    symbols: Vec<Symbol>,
}

/// `lines` are the rivers and roads, and `ground` gives the colour of the paper at a position.
pub fn draw(
    canvas: &mut MapCanvas,
    sheet: &CoverGrid,
    lines: &[Vec<DVec2>],
    is_cleared: &dyn Fn(DVec2) -> bool,
    ground: &dyn Fn(DVec2) -> Rgb,
) {
    let unit = canvas.symbol_unit();
    let shows_slopes = sheet.shows_slopes(canvas.unit);
    if shows_slopes {
        hachures::draw(canvas, sheet, is_cleared);
    }
    let mut on_lines = sheet.plane(|_| 0.0);
    for point in lines
        .iter()
        .flat_map(|line| stepped(line, 0.7 * sheet.water.step.x))
        .filter(|&at| canvas.frame.holds(at))
    {
        on_lines.raster.values[sheet.water.index(point)] = -1.0;
    }
    let lines = on_lines.lowest(1.3 * unit);
    let mut planter = SymbolScatterer::new(canvas, sheet, lines, shows_slopes);
    if !shows_slopes {
        planter.raise_heights();
    }
    planter.sow();
    let mut symbols = planter.symbols;
    symbols.retain(|symbol| {
        !is_cleared(symbol.foot) && !is_cleared(symbol.foot - DVec2::Y * symbol.size.y)
    });
    symbols.sort_by(|a, b| a.foot.y.total_cmp(&b.foot.y));
    for Symbol { kind, foot, size, chance } in symbols {
        kind.draw(&mut SymbolPen {
            canvas,
            foot,
            size,
            stratum: MapLayer::Relief,
            ground: ground(foot),
            chance,
        });
    }
}

/// The room that the mountains would take, if there were no names.
pub fn mountain_bodies(canvas: &MapCanvas, sheet: &CoverGrid) -> Vec<PixelRect> {
    if sheet.shows_slopes(canvas.unit) {
        return Vec::new();
    }
    let mut planter = SymbolScatterer::new(canvas, sheet, sheet.plane(|_| 0.0), false);
    planter.raise_heights();
    let mountains = planter.symbols.iter().filter(|symbol| symbol.kind != SymbolKind::Hill);
    mountains
        .map(|symbol| {
            PixelRect::around(
                symbol.foot - DVec2::Y * 0.45 * symbol.size.y,
                symbol.size * DVec2::new(1.2, 0.9),
            )
        })
        .collect()
}

impl<'a> SymbolScatterer<'a> {
    fn new(canvas: &'a MapCanvas, sheet: &'a CoverGrid, lines: MapField, is_close: bool) -> Self {
        let room = || CollisionGrid::new(canvas.placer.size, 0.4 * canvas.unit);
        Self {
            sheet,
            names: &canvas.placer,
            unit: canvas.symbol_unit(),
            is_close,
            lines,
            grounds: room(),
            slopes: room(),
            symbols: Vec::new(),
        }
    }

    /// A jittered lattice over the map, each point with a hash.
    fn lattice(&self, key: u32) -> impl Iterator<Item = (DVec2, u32)> + use<> {
        let step = SOWING * self.unit;
        let counts = (self.names.size / step).as_ivec2();
        (0..counts.x * counts.y).map(move |index| {
            let (x, y) = (index % counts.x, index / counts.x);
            let chance = hash2(key, x, y);
            let jitter = DVec2::new(share(hash1(chance, 1)).into(), share(hash1(chance, 2)).into());
            ((DVec2::new(x.into(), y.into()) + jitter) * step, chance)
        })
    }

    /// On the crests first.
    fn raise_heights(&mut self) {
        let sheet = self.sheet;
        let unit = self.unit;
        let heights = sheet.plane(|sample| sample.height_m.max(0.0)).blurred(2.5 * unit);
        let floors = heights.lowest(RELIEF_RADIUS * unit);
        let broad = heights.blurred(1.6 * RELIEF_RADIUS * unit);
        let radius = RELIEF_RADIUS * unit * sheet.pixel_m / 1000.0 / AT_RADIUS_KM;
        let for_scale_m =
            (MOUNTAIN_RELIEF_M * radius.powf(RELIEF_POWERS[usize::from(radius > 1.0)])) as f32;
        let on_land = self.lattice(1).step_by(7).filter(|&(at, _)| sheet.is_land(at));
        let mut reliefs_m: Vec<f32> =
            on_land.map(|(at, _)| heights.at(at) - floors.at(at)).collect();
        reliefs_m.sort_by(|a, b| b.total_cmp(a));
        let least_m = for_scale_m.max(
            reliefs_m
                .get((MOST_MOUNTAINOUS * reliefs_m.len() as f64) as usize)
                .copied()
                .unwrap_or(0.0),
        );
        let site = |(at, chance): (DVec2, u32)| {
            let relief = (heights.at(at) - floors.at(at)) / least_m;
            let standing = (heights.at(at) - broad.at(at)) / least_m;
            let least = if sheet.at(at).painted_trees > 128 { WOODED_RELIEF } else { HILL_RELIEF };
            (relief > least && standing > LEAST_STANDING).then_some((
                relief + standing,
                relief,
                at,
                chance,
            ))
        };
        let mut sites: Vec<(f32, f32, DVec2, u32)> = self.lattice(1).filter_map(site).collect();
        sites.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, relief, at, chance) in sites {
            let (kind, growth) = match f64::from(relief) {
                relief @ ..1.0 => (SymbolKind::Hill, 0.62 + 0.6 * relief),
                relief => {
                    let kind = if sheet.at(at).ice > 100 {
                        SymbolKind::SnowyMountain
                    } else {
                        SymbolKind::Mountain
                    };
                    (kind, relief.powf(0.95).min(MOUNTAIN_HEIGHTS[1] / MOUNTAIN_HEIGHTS[0]))
                }
            };
            if let Some(body) = self.plant(kind, at, growth, chance) {
                self.slopes.take(body);
            }
        }
    }

    fn sow(&mut self) {
        let sheet = self.sheet;
        let unit = self.unit;
        let woods = sheet
            .plane(|of| f32::from(of.trees.saturating_sub(of.fields)) / 255.0)
            .blurred(5.0 * unit);
        let marsh = sheet.plane(|of| f32::from(of.wetland) / 255.0).blurred(5.0 * unit);
        let slopes = self.is_close.then(|| hachures::Slopes::of(sheet, unit));
        let mut sites: Vec<(DVec2, u32)> =
            self.lattice(2).filter(|&(at, _)| sheet.is_land(at)).collect();
        sites.sort_by_key(|&(_, chance)| chance);
        for (at, chance) in sites {
            let sample = sheet.at(at);
            let luck = share(hash1(chance, 3));
            let noise = |size: f64| smooth_noise(3, (at / (size * unit)).extend(0.5)).x;
            let clump = 0.5 * noise(CLUMP) + 0.2 * noise(0.35 * CLUMP);
            let is_planted = sample.painted_trees > 128;
            let openness =
                slopes.as_ref().map_or(0.0, |slopes| 0.55 + 0.6 * slopes.shade(at).abs());
            let is_wooded = woods.at(at) > 0.2
                && 0.55 * woods.at(at) + clump > 0.42
                && share(hash1(chance, 6)) > openness.sqrt().sqrt();
            let kind = match f32::from(sample.warmth_c) + 4.0 * luck {
                _ if sample.ice > 128 => continue,
                _ if marsh.at(at) > 0.33 && !is_planted => SymbolKind::Reeds,
                warmth_c if is_planted || is_wooded => match warmth_c {
                    ..10.5 => SymbolKind::Conifer,
                    24.0.. if luck > 0.8 => SymbolKind::Palm,
                    _ => SymbolKind::Broadleaf,
                },
                _ if sample.sand > 110 => SymbolKind::Dune,
                _ if sample.rock > 128 => SymbolKind::Stones,
                _ if sample.plants < 70 && luck < 0.1 + 0.3 * clump => SymbolKind::Stones,
                _ if sample.plants >= 70 && luck < 0.006 => SymbolKind::Grass,
                _ => continue,
            };
            if !self.slopes.is_taken(PixelRect::around(
                at - DVec2::Y * 2.0 * unit,
                DVec2::new(3.0, 5.0) * unit,
            )) {
                self.plant(kind, at, if self.is_close { CLOSE_GROWTH } else { 1.0 }, chance);
            }
        }
    }

    /// If there is room, with the middle of its body at a point. Returns its body.
    fn plant(
        &mut self,
        kind: SymbolKind,
        at: DVec2,
        growth: f64,
        chance: u32,
    ) -> Option<PixelRect> {
        let [size, ground] = kind.sizes();
        let stretch = DVec2::new(signed(hash1(chance, 4)).into(), signed(hash1(chance, 5)).into());
        let size = size * growth * self.unit * (1.0 + 0.12 * stretch);
        let foot = at + DVec2::Y * 0.3 * size.y;
        let ground = PixelRect::around(foot, size * ground);
        let body = PixelRect::around(foot - DVec2::Y * 0.5 * size.y, size * DVec2::new(1.6, 1.0));
        (!self.grounds.is_taken(ground) && !self.names.is_taken(body.grown(0.6 * self.unit)))
            .then_some(())?;
        let under = [
            [-0.85, 0.0],
            [-0.45, 0.1],
            [0.0, 0.0],
            [0.45, 0.1],
            [0.85, 0.0],
            [0.0, 0.4],
            [0.0, 0.75],
        ];
        let under = under.map(|[x, y]| foot + size * DVec2::new(x, -y));
        let is_high = size.y > MOUNTAIN_HEIGHTS[0] * self.unit * 0.85;
        // A mountain may hide a little of what lies behind it.
        let crossings = under.iter().filter(|&&point| self.lines.at(point) < 0.0).count();
        (under.iter().all(|&point| self.sheet.is_land(point)) && crossings <= usize::from(is_high))
            .then_some(())?;
        self.grounds.take(ground);
        self.symbols.push(Symbol { kind, foot, size, chance });
        Some(body)
    }
}

pub fn add_to_key(key: &mut SymbolKey) {
    let kinds = [
        ("Mountains", SymbolKind::Mountain),
        ("Hills", SymbolKind::Hill),
        ("Woods", SymbolKind::Broadleaf),
        ("Marsh", SymbolKind::Reeds),
        ("Dunes", SymbolKind::Dune),
    ];
    for (name, kind) in kinds {
        key.add(name, move |canvas, at| {
            let size = kind.sizes()[0] * canvas.unit;
            let ground = canvas.inks.paper;
            kind.draw(&mut SymbolPen {
                canvas,
                foot: at + DVec2::Y * 0.5 * size.y,
                size,
                stratum: MapLayer::Frame,
                ground,
                chance: 1,
            });
        });
    }
}
