//! A smooth flight between two orbits.

use super::Orbit;

const PATH_STEPS: usize = 96;

#[derive(Clone, Debug)]
pub(super) struct Flight {
    from: Orbit,
    to: Orbit,
    /// How far the logarithm of the distance rises in mid-flight.
    climb: f64,
    duration_s: f64,
    flown_s: f64,
}

impl Flight {
    pub fn new(from: Orbit, to: Orbit, radius_m: f64) -> Self {
        let ground_m = from.zenith().angle_between(to.zenith()) * radius_m;
        let overview_m = ground_m.min(2.0 * radius_m);
        let climb = (overview_m / from.distance_m.max(to.distance_m)).max(1.0).ln();
        let descent = (from.distance_m / to.distance_m).ln().abs();
        let climb = climb + 0.4 * descent * climb.min(1.0);
        Self { from, to, climb, duration_s: 0.9 + 0.3 * descent + 0.45 * climb, flown_s: 0.0 }
    }

    pub fn has_landed(&self) -> bool {
        self.flown_s >= self.duration_s
    }

    pub fn advance(&mut self, elapsed_s: f64) -> Orbit {
        self.flown_s += elapsed_s;
        self.at(self.flown_s / self.duration_s)
    }

    /// `time` runs from 0 to 1.
    pub fn at(&self, time: f64) -> Orbit {
        if time >= 1.0 {
            return self.to;
        }
        let share = time * time * (3.0 - 2.0 * time);
        // Ground is covered in proportion to the distance from it, so it crosses the screen evenly.
        let covered = |until: f64| {
            let middles = (0..PATH_STEPS).map(|i| (i as f64 + 0.5) / PATH_STEPS as f64);
            until * middles.map(|middle| self.distance_m(middle * until)).sum::<f64>()
        };
        let pitch = self.from.pitch + (self.to.pitch - self.from.pitch) * share * share;
        Orbit {
            bearing: self.from.bearing.slerp(self.to.bearing, covered(share) / covered(1.0)),
            distance_m: self.distance_m(share),
            pitch: pitch / (1.0 + self.climb * share * (1.0 - share)),
        }
    }

    fn distance_m(&self, share: f64) -> f64 {
        let straight =
            self.from.distance_m * (self.to.distance_m / self.from.distance_m).powf(share);
        straight * (self.climb * 4.0 * share * (1.0 - share)).exp()
    }
}
