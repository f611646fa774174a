//! A page of Markdown for each place in view, linked as Obsidian links them, in one zip.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use terrella_places::gazetteer::{Gazetteer, NamedPlace, PlaceShape, folded};
use terrella_places::lore::{HistoryEvent, Linked};
use terrella_planet::base::parse::shortened;
use terrella_planet::files::draft::{DraftFile, Finished};
use terrella_planet::{LatLon, Result};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::markdown::escaped;
use super::{ExportJob, NotesOptions};
use crate::map::frame::MapFrame;

/// Villages have pages in a view that reaches no farther than this.
const VILLAGES_KM: f64 = 150.0;
const LONGEST_FILE_NAME: usize = 60;
const HISTORY: &str = "History";

/// The name of each place's page, by its id.
struct Vault<'a>(HashMap<&'a str, String>);

impl<'a> Vault<'a> {
    /// No two differ only by case or accents, and none has what a link or a file system forbids.
    fn of(places: &'a [NamedPlace]) -> Self {
        let devices = ["con", "prn", "aux", "nul"]
            .map(String::from)
            .into_iter()
            .chain((1..10).flat_map(|number| [format!("com{number}"), format!("lpt{number}")]));
        let mut taken: HashSet<String> = devices.chain([folded(HISTORY), String::new()]).collect();
        let name = |place: &'a NamedPlace| {
            let words: Vec<&str> = place
                .name
                .split(|letter: char| {
                    letter.is_control() || r#"\/:*?"<>|#^[]. `$"#.contains(letter)
                })
                .filter(|word| !word.is_empty())
                .collect();
            let plain = shortened(&words.join(" "), LONGEST_FILE_NAME);
            let kind = place.kind.word();
            let mut names = [plain.clone(), format!("{plain} ({kind})")]
                .into_iter()
                .chain((2..).map(|number| format!("{plain} ({kind} {number})")));
            (
                &*place.id,
                names.find(|name| taken.insert(folded(name))).unwrap_or_default().trim().to_owned(),
            )
        };
        Self(places.iter().map(name).collect())
    }

    fn text(&self, text: &Linked) -> String {
        let span = |span: &terrella_places::lore::Span| match span
            .id
            .as_deref()
            .and_then(|id| self.0.get(id))
        {
            Some(page) => format!("[[{page}]]"),
            None => span.text.split('\n').map(escaped).collect::<Vec<_>>().join("\n"),
        };
        text.0.iter().map(span).collect()
    }

    fn events<'e>(&self, events: impl Iterator<Item = &'e HistoryEvent>) -> String {
        events
            .map(|event| {
                format!("- **{}** {}\n", event.year, self.text(&event.text).replace('\n', " "))
            })
            .collect()
    }

    fn page(&self, gazetteer: &Gazetteer, place: &NamedPlace, options: &NotesOptions) -> String {
        let page = gazetteer.page(place);
        let LatLon { lat, lon } = LatLon::of(place.position());
        let facts: String = page
            .facts
            .iter()
            .map(|(name, text)| {
                format!("- **{}:** {}\n", escaped(name), self.text(text).replace('\n', " "))
            })
            .collect();
        let history = self.events(page.events.iter());
        let parts = [
            format!(
                "---\nkind: {}\nlocation: [{lat:.4}, {lon:.4}]\n---\n# {}",
                place.kind.word(),
                escaped(&place.name)
            ),
            escaped(&gazetteer.about(place, options.units)),
            self.text(&page.text),
            self.text(&Linked::from(&*place.note)),
            facts,
            if history.is_empty() { history } else { format!("## History\n\n{history}") },
        ];
        parts
            .iter()
            .map(|part| part.trim())
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("\n\n")
            + "\n"
    }
}

pub(super) fn write(job: &ExportJob, options: &NotesOptions) -> Result<Finished> {
    let gazetteer = Gazetteer::of(job.world);
    let frame = MapFrame::of(&options.framing, job.world.grid.radius_m())?;
    let (centre, radians) = frame.cap();
    let is_shown =
        |at: &glam::DVec3| frame.position_of(*at).is_some_and(|position| frame.holds(position));
    let is_in_view = |place: &NamedPlace| match &place.shape {
        _ if place.name.is_empty() => false,
        PlaceShape::River(course) => course.points.iter().any(is_shown),
        PlaceShape::Area(region) if region.touches(centre) => true,
        PlaceShape::Area(region) => {
            region.cells.iter().any(|&cell| is_shown(&region.grid.direction(cell as usize)))
        }
        PlaceShape::Point => is_shown(&place.position()),
    };
    let villages = (radians * job.world.recipe.radius_km < VILLAGES_KM)
        .then(|| gazetteer.villages(centre, radians));
    let relics =
        gazetteer.lore().relics.iter().filter(|relic| gazetteer.place(&relic.id).is_none());
    let places: Vec<NamedPlace> = gazetteer
        .places
        .iter()
        .chain(relics)
        .chain(villages.iter().flatten())
        .filter(|place| is_in_view(place))
        .cloned()
        .collect();
    let vault = Vault::of(&places);
    DraftFile::create(job.path)?.fill(|out| {
        let mut zip = ZipWriter::new(out);
        let mut add = |name: String, text: String| -> io::Result<()> {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(text.as_bytes())
        };
        for (index, place) in places.iter().enumerate() {
            job.progress.advance(index as f32 / places.len() as f32).map_err(io::Error::other)?;
            add(
                format!("{}/{}.md", place.kind.word(), vault.0[&*place.id]),
                vault.page(&gazetteer, place, options),
            )?;
        }
        let events = gazetteer.lore().events.iter().filter(|event| {
            event.places.is_empty() || event.places.iter().any(|id| vault.0.contains_key(&**id))
        });
        add(format!("{HISTORY}.md"), format!("# {HISTORY}\n\n{}", vault.events(events)))?;
        zip.finish().map(drop).map_err(io::Error::from)
    })
}
