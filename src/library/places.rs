//! A world's named places.

use terrella_detail::PointSampler;
use terrella_places::Marker;
use terrella_places::gazetteer;
use terrella_places::gazetteer::{Gazetteer, settle_watched};
use terrella_places::world_state::PlaceKind;
use terrella_planet::{Error, LatLon, Progress, Result, Units};

use super::World;

/// A world's geography, towns and realms, as `terrella places` lists them.
pub struct Places(pub(crate) Gazetteer);

/// One named place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// It stays the same through edits and saves.
    pub id: String,
    /// What it is.
    pub kind: PlaceKind,
    /// Invented, or the user's.
    pub name: String,
    /// 0 is the most important.
    pub rank: u8,
    /// The very spot. An area's is deep inside it.
    pub at: LatLon,
    /// Of a settlement or a realm; else 0.
    pub population: u64,
    /// Of an area; else 0.
    pub area_km2: f64,
    /// A river's course from its source to its mouth; else empty.
    pub course: Vec<LatLon>,
    /// Whether it is a town with a quay.
    pub is_port: bool,
    /// Whether the user made or changed it.
    pub is_own: bool,
    /// The user's.
    pub note: String,
    /// Whether exports leave it out.
    pub is_secret: bool,
    /// A line for people to read, such as "4,540 people, in Haban".
    pub about: String,
}

impl World {
    /// Its named places, with the markers and the secrets among them. The first call takes a second or two.
    pub fn places(&self, markers: &[Marker]) -> Places {
        Places(Gazetteer::of(&self.0.disclosing(markers, true)))
    }
}

impl Places {
    /// The place or village of this name or id. The error suggests what was meant.
    pub fn named(&self, name: &str) -> Result<Place> {
        Ok(self.described(&self.0.named(name)?))
    }

    /// The places of some kinds, or with none, all: the most important first. Villages are too many,
    /// and come only from [`Places::near`]. Finding a spot takes some milliseconds a place.
    pub fn of_kinds(&self, kinds: &[PlaceKind], progress: &Progress) -> Result<Vec<Place>> {
        self.all_described(&self.0.listed(kinds, None, progress)?, progress)
    }

    /// The same within up to 2,000 km of a place, with villages, and with bridges, fords and ferries if
    /// they are among the kinds.
    pub fn near(
        &self,
        centre: LatLon,
        within_km: f64,
        kinds: &[PlaceKind],
        progress: &Progress,
    ) -> Result<Vec<Place>> {
        Error::unless_within("within-km", Some(within_km), 0.0..=Gazetteer::WIDEST_LIST_KM)?;
        let around = Some((centre.checked()?, within_km));
        self.all_described(&self.0.listed(kinds, around, progress)?, progress)
    }

    fn all_described(
        &self,
        places: &[gazetteer::NamedPlace],
        progress: &Progress,
    ) -> Result<Vec<Place>> {
        settle_watched(&self.0.world, &places.iter().collect::<Vec<_>>(), progress, 0.0..1.0)?;
        Ok(places.iter().map(|place| self.described(place)).collect())
    }

    fn described(&self, place: &gazetteer::NamedPlace) -> Place {
        let spot = place.settled(&PointSampler::new(&self.0.world));
        let course = place.course().into_iter().flat_map(|course| course.points.iter());
        Place {
            id: place.id.to_string(),
            kind: place.kind,
            name: place.name.to_string(),
            rank: place.rank,
            at: LatLon::of(spot.at),
            population: place.population,
            area_km2: place.area_km2(),
            course: course.copied().map(LatLon::of).collect(),
            is_port: place.is_port(),
            is_own: place.is_own(),
            note: place.note.to_string(),
            is_secret: place.is_secret,
            about: self.0.about(place, Units::Metric),
        }
    }
}
