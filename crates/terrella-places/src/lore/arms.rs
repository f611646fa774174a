//! Coats of arms. By the rule of tinctures, a metal lies only on a colour, and a colour on a metal.

use glam::DVec2;
use strum::VariantArray;

use super::sites::Site;
use super::teller::Teller;
use crate::town::{clipped, disc, heading, middle, strip};
use crate::world_state::PlaceKind;
use crate::world_state::chronicle::Tincture::*;
use crate::world_state::chronicle::{Arms, Charge, Ordinary, Tincture};

/// Its outline, 2 wide, with y down.
pub const SHIELD: [[f64; 2]; 13] = [
    [-1.0, -1.1],
    [1.0, -1.1],
    [1.0, 0.0],
    [0.96, 0.3],
    [0.83, 0.6],
    [0.62, 0.86],
    [0.34, 1.07],
    [0.0, 1.22],
    [-0.34, 1.07],
    [-0.62, 0.86],
    [-0.83, 0.6],
    [-0.96, 0.3],
    [-1.0, 0.0],
];

impl Tincture {
    pub fn is_metal(self) -> bool {
        matches!(self, Or | Argent)
    }

    /// In sRGB.
    pub fn colour(self) -> [u8; 3] {
        [
            [0xe8, 0xbf, 0x45],
            [0xf6, 0xf4, 0xee],
            [0xb3, 0x2a, 0x28],
            [0x24, 0x4f, 0x9c],
            [0x2c, 0x74, 0x42],
            [0x24, 0x21, 0x22],
            [0x6c, 0x34, 0x7c],
        ][self as usize]
    }
}

/// The charge speaks of the capital's land.
pub(super) fn of(capital: Option<&Site>, tell: &mut Teller) -> Arms {
    let on = |under: Tincture, tell: &mut Teller| {
        let choices: &[Tincture] = if under.is_metal() {
            &[Gules, Gules, Azure, Azure, Vert, Sable, Purpure]
        } else {
            &[Or, Argent]
        };
        tell.pick(choices).copied().unwrap_or(Or)
    };
    let field = on(if tell.is_likely(0.65) { Or } else { Sable }, tell);
    let ordinary = tell
        .pick(Ordinary::VARIANTS)
        .copied()
        .filter(|_| tell.is_likely(0.8))
        .map(|ordinary| (ordinary, on(field, tell)));
    let mut charges = vec![Charge::Mullet, Charge::Crescent, Charge::Lozenge, Charge::Tower];
    if let Some(site) = capital {
        let apt = [
            (site.is_port(), Charge::Ship),
            (site.is_port(), Charge::Fish),
            (site.relief_m > 250.0, Charge::Mountain),
            (site.by(&[PlaceKind::Forest]).is_some(), Charge::Tree),
            (site.climate.warmest_month_c() > 26.0, Charge::Sun),
        ];
        charges.extend(
            apt.into_iter().filter(|&(is_so, _)| is_so).flat_map(|(_, charge)| [charge; 2]),
        );
    }
    let under = match ordinary {
        Some((Ordinary::Fess | Ordinary::Pale, tincture)) => Some(tincture),
        Some((Ordinary::Cross | Ordinary::Saltire, _)) => None,
        _ => Some(field),
    };
    Arms {
        field,
        ordinary,
        charge: under.zip(tell.pick(&charges)).map(|(under, &charge)| (charge, on(under, tell))),
    }
}

/// Where the charges lie, and their size.
fn seats(ordinary: Option<Ordinary>) -> (&'static [[f64; 2]], f64) {
    match ordinary {
        Some(Ordinary::Chief) => (&[[0.0, 0.3]], 0.55),
        Some(Ordinary::Base) => (&[[0.0, -0.3]], 0.6),
        Some(Ordinary::Fess) => (&[[-0.62, -0.1], [0.0, -0.1], [0.62, -0.1]], 0.26),
        Some(Ordinary::Pale) => (&[[0.0, -0.7], [0.0, -0.05], [0.0, 0.6]], 0.26),
        Some(Ordinary::Bend) => (&[[0.52, -0.62], [-0.42, 0.42]], 0.3),
        Some(Ordinary::Chevron) => (&[[-0.58, -0.68], [0.58, -0.68], [0.0, 0.66]], 0.28),
        _ => (&[[0.0, -0.08]], 0.72),
    }
}

/// Such as "Azure, a chevron between three mullets or".
pub fn blazon(Arms { field, ordinary, charge }: Arms) -> String {
    let word = |tincture: Tincture| <&str>::from(tincture);
    let charges = charge.map(|(charge, tincture)| {
        let (name, tincture): (&str, &str) = (charge.into(), word(tincture));
        match seats(ordinary.map(|(ordinary, _)| ordinary)).0.len() {
            1 => format!("a {name} {tincture}"),
            count => format!(
                "{} {name}{} {tincture}",
                ["two", "three"][count - 2],
                if charge == Charge::Fish { "" } else { "s" }
            ),
        }
    });
    let bearing = ordinary.map(|(ordinary, tincture)| {
        (ordinary, format!("a {} {}", <&str>::from(ordinary), word(tincture)))
    });
    let rest = match (bearing, charges) {
        (Some((Ordinary::Fess | Ordinary::Pale, bearing)), Some(charges)) => {
            format!("on {bearing} {charges}")
        }
        (Some((Ordinary::Chief | Ordinary::Base, bearing)), Some(charges)) => {
            format!("{charges} and {bearing}")
        }
        (Some((_, bearing)), Some(charges)) => format!("{bearing} between {charges}"),
        (bearing, charges) => bearing.map(|(_, bearing)| bearing).or(charges).unwrap_or_default(),
    };
    format!("{}, {rest}", word(field))
}

/// Convex outlines, from back to front.
pub fn shield_pieces(arms: Arms) -> Vec<(Vec<DVec2>, Tincture)> {
    let shield: Vec<DVec2> = SHIELD.map(DVec2::from).into();
    let mut pieces = vec![(shield.clone(), arms.field)];
    let mut under = arms.field;
    if let Some((ordinary, tincture)) = arms.ordinary {
        let bands: &[([f64; 4], f64)] = match ordinary {
            Ordinary::Chief => &[([-2.0, -0.9, 2.0, -0.9], 0.9)],
            Ordinary::Base => &[([-2.0, 1.0, 2.0, 1.0], 1.1)],
            Ordinary::Fess => &[([-2.0, -0.1, 2.0, -0.1], 0.76)],
            Ordinary::Pale => &[([0.0, -2.0, 0.0, 2.0], 0.72)],
            Ordinary::Bend => &[([-2.0, -2.1, 2.0, 1.9], 0.5)],
            Ordinary::Chevron => {
                &[([0.15, -0.4, -2.0, 1.75], 0.42), ([-0.15, -0.4, 2.0, 1.75], 0.42)]
            }
            Ordinary::Cross => &[([-2.0, -0.2, 2.0, -0.2], 0.48), ([0.0, -2.0, 0.0, 2.0], 0.48)],
            Ordinary::Saltire => &[([-2.0, -2.1, 2.0, 1.9], 0.42), ([2.0, -2.1, -2.0, 1.9], 0.42)],
        };
        for &([x0, y0, x1, y1], width) in bands {
            let band = strip([DVec2::new(x0, y0), DVec2::new(x1, y1)], width);
            let within = (0..4).fold(shield.clone(), |part, side| {
                clipped(
                    &part,
                    band[side],
                    middle(&band) - band[side].midpoint(band[(side + 1) % 4]),
                )
            });
            pieces.push((within, tincture));
        }
        under = if matches!(ordinary, Ordinary::Fess | Ordinary::Pale) { tincture } else { under };
    }
    let Some((charge, tincture)) = arms.charge else { return pieces };
    let (seats, size) = seats(arms.ordinary.map(|(ordinary, _)| ordinary));
    for &seat in seats {
        let placed = |(outline, is_cut): (Vec<DVec2>, bool)| {
            (
                outline.into_iter().map(|at| DVec2::from(seat) + at * size).collect(),
                if is_cut { under } else { tincture },
            )
        };
        pieces.extend(charge_pieces(charge).into_iter().map(placed));
    }
    pieces
}

/// Within a unit circle, roughly. Some are cut out of the rest.
#[rustfmt::skip]
fn charge_pieces(charge: Charge) -> Vec<(Vec<DVec2>, bool)> {
    let polygon = |numbers: &[f64]| (numbers.as_chunks().0.iter().copied().map(DVec2::from).collect(), false);
    let rays = |count: u8, waist: f64| (0..count).map(move |ray| {
        let way = |turns: f64| heading(std::f64::consts::TAU * ((f64::from(ray) + turns) / f64::from(count) - 0.25));
        (vec![-0.2 * way(0.0), way(-0.5) * waist, way(0.0), way(0.5) * waist], false)
    });
    let round = |y: f64, radius: f64| disc(DVec2::Y * y, radius);
    match charge {
        Charge::Mullet => rays(5, 0.4).collect(),
        Charge::Sun => rays(12, 0.58).chain([(round(0.0, 0.55), false)]).collect(),
        Charge::Crescent => vec![(round(0.0, 0.9), false), (round(-0.32, 0.68), true)],
        Charge::Lozenge => vec![polygon(&[0.0, -1.0, 0.7, 0.0, 0.0, 1.0, -0.7, 0.0])],
        Charge::Tower => [-0.62, -0.14, 0.34].map(|x| polygon(&[x, -0.95, x + 0.28, -0.95, x + 0.28, -0.4, x, -0.4])).into_iter().chain([
            polygon(&[-0.62, -0.65, 0.62, -0.65, 0.62, -0.35, -0.62, -0.35]),
            polygon(&[-0.42, -0.4, 0.42, -0.4, 0.58, 0.95, -0.58, 0.95]),
            (polygon(&[-0.17, 0.95, -0.17, 0.45, 0.0, 0.28, 0.17, 0.45, 0.17, 0.95]).0, true),
        ]).collect(),
        Charge::Fish => vec![
            polygon(&[-1.05, 0.0, -0.6, -0.36, 0.0, -0.36, 0.65, 0.0, 0.0, 0.36, -0.6, 0.36]),
            polygon(&[0.45, 0.0, 1.05, -0.45, 1.05, 0.45]),
            (disc(DVec2::new(-0.62, -0.07), 0.08), true),
        ],
        Charge::Tree => vec![
            polygon(&[0.0, -1.05, 0.5, -0.1, -0.5, -0.1]),
            polygon(&[0.0, -0.6, 0.75, 0.55, -0.75, 0.55]),
            polygon(&[-0.13, 0.5, 0.13, 0.5, 0.13, 1.0, -0.13, 1.0]),
        ],
        Charge::Mountain => [[-0.5, -0.2], [0.5, -0.2], [0.0, -0.9]].map(|[x, y]| polygon(&[x, y, x + 0.55, 0.7, x - 0.55, 0.7])).into(),
        Charge::Ship => vec![
            polygon(&[-1.0, 0.3, 1.0, 0.3, 0.6, 0.8, -0.6, 0.8]),
            polygon(&[-0.06, -1.0, 0.06, -1.0, 0.06, 0.4, -0.06, 0.4]),
            polygon(&[-0.45, -0.75, 0.45, -0.75, 0.62, 0.12, -0.62, 0.12]),
        ],
    }
}
