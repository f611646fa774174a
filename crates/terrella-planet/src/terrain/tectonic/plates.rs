//! The plates: their territories, which of them carry continents, and how they turn.

use glam::Vec3;

use crate::Recipe;
use crate::base::hash::Seed;
use crate::sphere::{Field, Grid};
use crate::terrain::tools::distances::{arrival_times, places};
use crate::terrain::tools::fractal::Fractal;
use crate::terrain::tools::geometry::{RADIUS_KM, TerrainRng, chord_km, heading_at};

pub(super) struct Plate {
    pub centre: Vec3,
    /// Of the planet's surface.
    pub share: f32,
    /// The Euler pole, as long as the plate is fast; 1 is a brisk plate.
    pub spin: Vec3,
    /// Plates of one group carry one landmass between them. `None` for a plate of ocean floor.
    pub group: Option<usize>,
}

impl Plate {
    pub fn velocity(&self, place: Vec3) -> Vec3 {
        self.spin.cross(place)
    }
}

struct PlateBorder {
    plates: [usize; 2],
    cells: f32,
    /// Of its cells' places.
    sum: Vec3,
}

pub(super) struct Plates {
    pub list: Vec<Plate>,
    pub owner: Field<u8>,
}

impl Plates {
    /// Given coasts (as kilometres inland), boundaries tend to run just off them.
    pub fn new(recipe: &Recipe, seed: Seed, grid: &Grid, inland_km: Option<&Field<f32>>) -> Self {
        let mut rng = TerrainRng::new(seed);
        let owner = grow(recipe.plates as usize, seed, grid, inland_km, &mut rng);
        let blank = |_| Plate { centre: Vec3::ZERO, share: 0.0, spin: Vec3::ZERO, group: None };
        let mut list: Vec<Plate> = (0..recipe.plates).map(blank).collect();
        for (cell, &plate) in owner.iter().enumerate() {
            let plate = &mut list[usize::from(plate)];
            plate.centre += grid.direction(cell).as_vec3();
            plate.share += 1.0 / grid.cell_count() as f32;
        }
        list.iter_mut().for_each(|plate| plate.centre = plate.centre.normalize_or(Vec3::X));
        let mut plates = Self { list, owner };
        plates.choose_continental(recipe, &mut rng);
        let borders = plates.borders();
        plates.weld(recipe.continents as usize, &borders, &mut rng);
        plates.set_in_motion(&borders, &mut rng);
        if let Some(inland_km) = inland_km {
            plates.press_on_land(inland_km, &borders, &mut rng);
        }
        plates
    }

    pub fn of_cell(&self, cell: usize) -> &Plate {
        &self.list[usize::from(self.owner[cell])]
    }

    pub fn index_at(&self, place: Vec3) -> usize {
        usize::from(self.owner.nearest(place.as_dvec3()))
    }

    pub fn at(&self, place: Vec3) -> &Plate {
        &self.list[self.index_at(place)]
    }

    /// The fewer the continents, the more their plates huddle on one side of the planet.
    fn choose_continental(&mut self, recipe: &Recipe, rng: &mut TerrainRng) {
        let focus = (rng.place() * Vec3::new(1.0, 1.0, 0.4)).normalize_or(Vec3::X);
        let huddle = 0.25 + 8.0 / (recipe.continents * recipe.continents) as f32;
        let rank = |plate: &Plate, rng: &mut TerrainRng| {
            let polar = plate.centre.z * plate.centre.z;
            rng.between(0.0, 1.0) + huddle * plate.centre.distance(focus) + 0.5 * polar
        };
        let mut order: Vec<(f32, usize)> =
            self.list.iter().map(|p| rank(p, rng)).zip(0..).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let room = 1.7 + 0.12 * recipe.continents.min(30) as f32;
        let mut wanted = (recipe.land as f32 * room).max(0.2);
        for (_, plate) in order {
            if wanted > 0.0 || recipe.land > 0.5 {
                self.list[plate].group = Some(plate);
                wanted -= self.list[plate].share;
            }
        }
    }

    /// Every pair of plates that touch, both ways round.
    fn borders(&self) -> Vec<PlateBorder> {
        let grid = self.owner.grid();
        let count = self.list.len();
        let blank = |pair: usize| PlateBorder {
            plates: [pair / count, pair % count],
            cells: 0.0,
            sum: Vec3::ZERO,
        };
        let mut borders: Vec<PlateBorder> = (0..count * count).map(blank).collect();
        for (cell, &plate) in self.owner.iter().enumerate() {
            for side in grid.sides(cell).into_iter().filter(|&side| self.owner[side] != plate) {
                let border =
                    &mut borders[usize::from(plate) * count + usize::from(self.owner[side])];
                border.cells += 1.0;
                border.sum += grid.direction(cell).as_vec3();
            }
        }
        borders.retain(|border| border.cells > 0.0);
        borders
    }

    /// Joins neighbouring continental plates until few enough groups are left. There is always a
    /// weld or two, since collisions raise the greatest ranges.
    fn weld(&mut self, continents: usize, borders: &[PlateBorder], rng: &mut TerrainRng) {
        let mut pairs: Vec<_> =
            borders.iter().map(|b| (b.cells.min(90.0) * rng.between(0.5, 1.0), b.plates)).collect();
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut groups = self.list.iter().filter(|plate| plate.group.is_some()).count();
        let goal = continents.min(groups - groups / 4);
        for (_, [a, b]) in pairs {
            if let (Some(kept), Some(lost)) = (self.list[a].group, self.list[b].group)
                && kept != lost
                && groups > goal
            {
                let members = self.list.iter_mut().filter(|plate| plate.group == Some(lost));
                members.for_each(|plate| plate.group = Some(kept));
                groups -= 1;
            }
        }
    }

    /// Given coasts did not come from these plates, and might lie clear of every collision. So of
    /// several sets of motions, this keeps the one that converges most along the land.
    fn press_on_land(
        &mut self,
        inland_km: &Field<f32>,
        borders: &[PlateBorder],
        rng: &mut TerrainRng,
    ) {
        let grid = inland_km.grid();
        let near_land = (0..grid.cell_count()).filter(|&cell| inland_km[cell] > -300.0);
        let mut contacts: Vec<_> =
            near_land.flat_map(|cell| grid.sides(cell).map(|side| (cell, side))).collect();
        contacts.retain(|&(cell, side)| self.owner[cell] != self.owner[side]);
        let mut most = f32::MIN;
        let mut best = Vec::new();
        for _ in 0..12 {
            self.set_in_motion(borders, rng);
            let closing = |&(cell, side): &(usize, usize)| {
                let [here, there] = [cell, side].map(|cell| grid.direction(cell).as_vec3());
                let approach =
                    self.of_cell(cell).velocity(here) - self.of_cell(side).velocity(here);
                approach.dot(heading_at(here, there)).clamp(-0.1, 0.7)
            };
            let pressure: f32 = contacts.iter().map(closing).sum();
            if pressure > most {
                most = pressure;
                best = self.list.iter().map(|plate| plate.spin).collect();
            }
        }
        self.list.iter_mut().zip(best).for_each(|(plate, spin)| plate.spin = spin);
    }

    /// A plate is pulled toward a trench on its longest border between ocean and continent. Plates
    /// of one group also press together.
    fn set_in_motion(&mut self, borders: &[PlateBorder], rng: &mut TerrainRng) {
        for index in 0..self.list.len() {
            let centre = self.list[index].centre;
            let group = self.list[index].group;
            let pull_to = |is_wanted: &dyn Fn(Option<usize>) -> bool| {
                let own = borders
                    .iter()
                    .filter(|b| b.plates[0] == index && is_wanted(self.list[b.plates[1]].group));
                let longest = own.max_by(|a, b| a.cells.total_cmp(&b.cells));
                longest.map_or(Vec3::ZERO, |border| centre.cross(heading_at(centre, border.sum)))
            };
            let to_trench = pull_to(&|other| other.is_some() != group.is_some());
            let to_fellow = pull_to(&|other| other.is_some() && other == group);
            let drift =
                rng.heading(centre) * rng.between(0.25, 0.6) + centre * rng.between(-0.3, 0.3);
            self.list[index].spin = drift + to_trench * 0.5 + to_fellow * 0.42;
        }
    }
}

/// Plates race out from their seeds, each at its own pace and fastest along its own grain, over
/// ground that is easier in some places than in others.
fn grow(
    count: usize,
    seed: Seed,
    grid: &Grid,
    inland_km: Option<&Field<f32>>,
    rng: &mut TerrainRng,
) -> Field<u8> {
    let mut seeds: Vec<Vec3> = Vec::new();
    for _ in 0..count {
        let room = |place: &Vec3| seeds.iter().map(|s| s.distance(*place)).fold(2.0, f32::min);
        let candidates = [(); 4].map(|()| rng.place());
        seeds.extend(candidates.into_iter().max_by(|a, b| room(a).total_cmp(&room(b))));
    }
    let habits: Vec<(f32, Vec3)> =
        seeds.iter().map(|&s| (rng.size(0.75, 1.4), rng.heading(s))).collect();
    let toughness = Fractal::new(seed.child("toughness"), 4200.0, 500.0, 0.7).field(grid);
    let cost = Field::from_fn(grid, |cell| {
        let is_margin = inland_km.is_some_and(|km| (-260.0..-60.0).contains(&km[cell]));
        libm::expf(0.75 * toughness[cell]) * if is_margin { 9.0 } else { 1.0 }
    });
    let places = places(grid);
    let starts = seeds.iter().map(|seed| (grid.cell_at(seed.as_dvec3()), 0.0));
    let arrival = arrival_times(grid, starts, |plate, time, from, to| {
        let (slowness, cross_grain) = habits[plate];
        let across_km = (places[to] - places[from]).dot(cross_grain) * RADIUS_KM;
        let km = chord_km(places[from], places[to]);
        time + slowness * cost[to] * (km * km + 1.5 * across_km * across_km).sqrt()
    });
    Field::from_fn(grid, |cell| arrival.source[cell] as u8)
}
