//! Places from a spreadsheet's CSV: a row of column names, and then a row for each point.

use terrella_planet::base::parse;
use terrella_planet::{Error, LatLon, Result};

use super::OwnPlace;
use super::place::{kind_called, people};
use crate::world_state::DrawnShape;

/// The names that each column goes by.
const COLUMNS: [&[&str]; 11] = [
    &["name", "place", "place-name", "title"],
    &["lat", "latitude"],
    &["lon", "longitude", "long", "lng"],
    &["coordinates", "coords", "position", "location", "at"],
    &["kind", "type"],
    &["note", "notes", "description"],
    &["is-secret", "secret"],
    &["population", "people", "pop"],
    &["label-at"],
    &["importance"],
    &["id"],
];

/// How a spreadsheet labels its row of sums.
const TOTALS: [&str; 3] = ["total", "totals", "grand-total"];

pub(super) fn read(bytes: &[u8], notes: &mut Vec<String>) -> Result<Vec<OwnPlace>> {
    let text = parse::decode(bytes).unwrap_or_else(|| {
        let mut detector = chardetng::EncodingDetector::new();
        detector.feed(bytes, true);
        let encoding: &encoding_rs::Encoding = detector.guess(None, false);
        notes.push(format!("The file of places is not UTF-8, and was read as {}. If a name looks wrong, save it as \"CSV UTF-8\".", encoding.name()));
        encoding.decode(bytes).0.into_owned()
    });
    // Excel may name the separator in a line of its own, which has no column that is known.
    let tables = [b',', b';', b'\t'].into_iter().filter_map(|separator| {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let mut rows =
            reader.records().zip(1..).filter_map(|(row, number)| Some((row.ok()?, number)));
        let (columns, width) =
            rows.by_ref().take(8).find_map(|(row, _)| Some((columns(&row)?, row.len())))?;
        Some((columns, width, rows.collect::<Vec<(csv::StringRecord, usize)>>()))
    });
    let (columns, width, rows) = tables.into_iter().next().ok_or_else(|| Error::Invalid("its first row must name the columns: name, lat and lon, and any of kind, note, population and is_secret".into()))?;
    let place = |(row, _): &(csv::StringRecord, usize)| {
        Error::refuse_if(
            row.iter().skip(width).any(|cell| !cell.is_empty()),
            "it has more cells than there are columns; put quotes round a cell that holds a comma",
        )?;
        place_of(columns.map(|column| row.get(column?).filter(|cell| !cell.is_empty())))
    };
    let mut filled: Vec<_> =
        rows.iter().filter(|(row, _)| row.iter().any(|cell| !cell.is_empty())).collect();
    let is_total = |(row, _): &mut &(csv::StringRecord, usize)| {
        let label = row.iter().find(|cell| !cell.is_empty()).unwrap_or_default();
        TOTALS.contains(&parse::word(label.trim_end_matches(':')).as_str())
    };
    if filled.len() > 1 && filled.pop_if(is_total).is_some() {
        notes.push("The last row of the file of places is a total, and was left out.".into());
    }
    filled
        .into_iter()
        .map(|row| {
            place(row).map_err(|error| {
                Error::Invalid(format!(
                    "row {}: {error}",
                    row.0.position().map_or(row.1 as u64, csv::Position::line)
                ))
            })
        })
        .collect()
}

/// Where each of [`COLUMNS`] is, if this is the row that names them.
fn columns(row: &csv::StringRecord) -> Option<[Option<usize>; COLUMNS.len()]> {
    let heads: Vec<String> =
        row.iter().map(|head| parse::word(head.split('(').next().unwrap_or(head))).collect();
    let find =
        |names: &[&str]| names.iter().find_map(|name| heads.iter().position(|head| head == name));
    let columns @ [name, lat, lon, both, .., id] = COLUMNS.map(find);
    (name.is_some() && (lat.and(lon).or(both).or(id)).is_some()).then_some(columns)
}

fn place_of(cells: [Option<&str>; COLUMNS.len()]) -> Result<OwnPlace> {
    let [name, lat, lon, both, kind, note, is_secret, population, label_at, importance, id] = cells;
    let at: Option<LatLon> = match (lat, lon) {
        // In a cell of its own, a comma can only be a decimal one.
        (Some(lat), Some(lon)) => {
            Some(format!("{}, {}", lat.replace(',', "."), lon.replace(',', ".")).parse()?)
        }
        (None, None) => both.map(str::parse).transpose()?,
        _ => return Err(Error::Invalid("it needs both a latitude and a longitude".into())),
    };
    let place = OwnPlace {
        id: id.map(str::to_owned),
        kind: kind.map(kind_called).transpose()?,
        name: name.map(str::to_owned),
        note: note.map(|note| note.replace("\r\n", "\n")),
        is_secret: is_secret
            .map(|cell| if cell.eq_ignore_ascii_case("x") { Ok(true) } else { parse::switch(cell) })
            .transpose()?,
        population: population.map(people).transpose()?,
        label_at: label_at.map(str::parse).transpose()?,
        importance: importance.map(parse::choice).transpose()?,
        shape: at.map(DrawnShape::Point),
        ..OwnPlace::default()
    };
    place.validate().map(|()| place)
}
