// Searching, links, the ruler and the pointer.
const TAP_PX = 6;
const MOST_FOUND = 8;
const keyOf = (place) => place.id || place.name;
const linkTo = (place) => `#${encodeURIComponent(keyOf(place))}`;
const linked = new Map(world.places.map((place) => [linkTo(place), place]));

function choose(place) {
  chosen = place;
  byId("about").hidden = !place;
  redraw();
  if (!place) return;
  for (const [id, text] of [["name", place.name], ["kind", place.kind], ["note", ""]]) byId(id).textContent = text;
  byId("link").href = linkTo(place);
  for (const [words, id] of place.about) {
    const other = id && linked.get(linkTo({ id }));
    if (other) element("a", words, byId("note")).href = linkTo(other);
    else byId("note").append(words);
  }
}

function measure(points) {
  ruler = points;
  const [radius, unit] = world.radius;
  const length = radius * (points ?? []).slice(1).reduce((sum, to, index) => sum + arcBetween(points[index], to), 0);
  const figure = length.toLocaleString("en", { maximumSignificantDigits: 3 });
  byId("ruler").textContent = !points ? "Measure" : points.length < 2 ? "Tap two places" : `${figure} ${unit} ×`;
  redraw();
}

function tap(x, y) {
  const at = placeAt(x, y);
  if (!ruler) choose(drawnNames.find((box) => isIn(box, x, y, TAP_PX))?.place);
  else if (at) measure([...ruler, at]);
}

function middleOf(place) {
  const index = 2 * (place.spine.length >> 1);
  return { lat: place.at[index] * RADIANS, lon: place.at[index + 1] * RADIANS };
}

// Outside the region, the globe's own picture sets how near it is worth going.
function sharpestScale(place) {
  const { region } = world;
  const isOutside = region && arcBetween(place.spine[0], toVectors(region.at)[0]) > region.arc / 2;
  return isOutside ? (MOST_MAGNIFIED.globe * (byId("flat").naturalWidth || 4096)) / (2 * Math.PI) : mostScale;
}

function visit(place) {
  const { lat, lon } = middleOf(place);
  const turns = Math.round((view.lon - lon) / (2 * Math.PI));
  const scale = Math.min(leastScale() / Math.min(place.arc || 1e-3, 1), 0.5 * sharpestScale(place));
  flight = { start: performance.now(), from: { ...view }, to: { lat, lon: lon + 2 * Math.PI * turns, scale } };
  byId("found").replaceChildren();
  choose(place);
}

function search() {
  const words = folded(byId("search").value);
  const fit = (place) => [folded(place.name) === words, [words, words.slice(0, -1)].includes(place.kind), folded(place.name).includes(words)].indexOf(true);
  const found = words ? world.places.map((place) => [fit(place), place]).filter(([rank]) => rank >= 0) : [];
  byId("found").replaceChildren();
  for (const [, place] of found.sort((a, b) => a[0] - b[0]).slice(0, MOST_FOUND)) {
    const button = element("button", place.name, byId("found"));
    element("small", place.kind, button);
    button.onclick = () => visit(place);
  }
}

function turnBy(dx, dy) {
  view.lon -= dx / view.scale / Math.max(Math.cos(view.lat), 0.25);
  view.lat += dy / view.scale;
  flight = null;
  redraw();
}

// Keeps what is under a point there.
function zoomBy(factor, x, y) {
  const scale = clamp(view.scale * factor, leastScale(), mostScale);
  const slip = 1 - scale / view.scale;
  view.scale = scale;
  turnBy((x - innerWidth / 2) * slip, (y - innerHeight / 2) * slip);
}

// Fingers and the mouse alike.
const pointers = new Map();
let travelled = 0;
pen.canvas.onpointerdown = ({ pointerId, x, y, isTrusted }) => {
  travelled = pointers.size ? Infinity : 0;
  pointers.set(pointerId, { x, y });
  if (isTrusted) pen.canvas.setPointerCapture(pointerId);
};
pen.canvas.onpointermove = ({ pointerId, x, y }) => {
  const last = pointers.get(pointerId);
  if (!last) return;
  const other = [...pointers.values()].find((pointer) => pointer !== last);
  const span = (from) => Math.max(Math.hypot(from.x - other.x, from.y - other.y), 1);
  if (other) zoomBy(span({ x, y }) / span(last), (x + other.x) / 2, (y + other.y) / 2);
  turnBy((x - last.x) / pointers.size, (y - last.y) / pointers.size);
  travelled += Math.hypot(x - last.x, y - last.y);
  pointers.set(pointerId, { x, y });
};
pen.canvas.onpointerup = pen.canvas.onpointercancel = ({ pointerId, x, y }) => {
  if (pointers.delete(pointerId) && travelled < TAP_PX) tap(x, y);
};
pen.canvas.onwheel = (event) => {
  event.preventDefault();
  zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : 0.002)), event.x, event.y);
};
pen.canvas.ondblclick = ({ x, y }) => zoomBy(2, x, y);
onresize = redraw;
byId("search").oninput = search;
byId("search").onkeydown = ({ key }) => key === "Enter" && byId("found").firstChild?.click();
byId("layer").onchange = ({ target }) => showLayer(world.layers[target.selectedIndex]);

byId("ruler").onclick = () => measure(ruler ? null : []);
onhashchange = () => linked.has(location.hash) && visit(linked.get(location.hash));
// A link to the place that the address already names changes nothing by itself.
byId("note").onclick = ({ target }) => target.hash === location.hash && onhashchange();

document.body.className = "globe";
if (!gl) element("p", "This browser has no WebGL, so only the names are drawn.", byId("panel"));
for (const layer of world.layers) element("option", layer.name, byId("layer"));
for (const [group, name] of [["Geography", "Names"], ["Towns", "Towns"], ["Roads", "Roads"], ["Realms", "Realms"], ...(hexSides.length ? [["Hexes", "Hexes"]] : [])]) {
  const label = element("label", ` ${name}`, byId("switches"));
  const onchange = ({ target }) => redraw((world.shown[group] = target.checked));
  label.prepend(Object.assign(document.createElement("input"), { type: "checkbox", checked: world.shown[group], onchange }));
}
const opening = world.places.find((place) => ["marker", "continent"].includes(place.kind));
if (opening) Object.assign(view, middleOf(opening));
view.lat = clamp(view.lat, -0.7, 0.7);
if (world.region) {
  const [lat, lon] = world.region.at.map((degrees) => degrees * RADIANS);
  Object.assign(view, { lat, lon, scale: (2.2 * leastScale()) / world.region.arc });
  fetchImage(world.region.picture, "region");
}
showLayer(world.layers[0]);
onhashchange();
Promise.all(["", "italic "].map((style) => document.fonts.load(`${style}14px Alegreya`))).then(redraw);
