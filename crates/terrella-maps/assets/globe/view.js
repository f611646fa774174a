// The world of an exported page, and the view of it. The page's scripts are joined in one.
"use strict";
const byId = (id) => document.getElementById(id);
const world = JSON.parse(byId("world").textContent);
const RADIANS = Math.PI / 180;
const FLIGHT_MS = 900;
// Safari on older iPhones leaves a larger canvas blank.
const MOST_CANVAS_PIXELS = 4096 * 4096;
// Pixels of the screen for each of the picture, at the closest.
const MOST_MAGNIFIED = { globe: 7, region: 2.5 };

const toVector = (lat, lon) => [Math.cos(lat) * Math.cos(lon), Math.cos(lat) * Math.sin(lon), Math.sin(lat)];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

function toVectors(degrees) {
  return Array.from({ length: degrees.length / 2 }, (_, i) => toVector(degrees[2 * i] * RADIANS, degrees[2 * i + 1] * RADIANS));
}

function element(tag, text, parent) {
  const made = parent.appendChild(document.createElement(tag));
  made.textContent = text;
  return made;
}

for (const place of world.places) place.spine = toVectors(place.at);
const hexSides = (world.region?.hexes ?? []).map((line) => ({ line }));
for (const way of [...world.roads, ...world.borders, ...hexSides]) way.points = toVectors(way.line);

// The scale is the globe's radius in pixels.
const view = { lat: 0, lon: 0, scale: 0 };
const leastScale = () => 0.42 * Math.min(innerWidth, innerHeight);
let mostScale = world.region ? MOST_MAGNIFIED.region / world.region.pixelArc : Infinity;
let axes, chosen, flight, isDue = false, drawnNames = [];
// The points of the ruler, while it is in hand.
let ruler = null;

function project(at) {
  const [x, y, facing] = axes.map((axis) => dot(axis, at));
  return { x: innerWidth / 2 + x * view.scale, y: innerHeight / 2 - y * view.scale, facing };
}

// The place under a point of the page, if the globe is there.
function placeAt(x, y) {
  const [right, up] = [(x - innerWidth / 2) / view.scale, (innerHeight / 2 - y) / view.scale];
  const shares = [right, up, Math.sqrt(1 - right * right - up * up)];
  return shares[2] >= 0 ? [0, 1, 2].map((i) => dot(shares, axes.map((axis) => axis[i]))) : null;
}

function draw(now) {
  isDue = false;
  if (flight) {
    const time = clamp((now - flight.start) / FLIGHT_MS, 0, 1), share = time * time * (3 - 2 * time);
    for (const key of ["lat", "lon"]) view[key] = flight.from[key] + (flight.to[key] - flight.from[key]) * share;
    view.scale = flight.from.scale * (flight.to.scale / flight.from.scale) ** share;
    if (time < 1) redraw(); else flight = null;
  }
  view.scale = clamp(view.scale, leastScale(), Math.max(mostScale, leastScale()));
  view.lat = clamp(view.lat, -Math.PI / 2, Math.PI / 2);
  axes = [toVector(0, view.lon + Math.PI / 2), toVector(view.lat + Math.PI / 2, view.lon), toVector(view.lat, view.lon)];
  const density = Math.min(devicePixelRatio, Math.sqrt(MOST_CANVAS_PIXELS / (innerWidth * innerHeight)));
  const [width, height] = [innerWidth, innerHeight].map((side) => Math.floor(side * density));
  for (const canvas of [byId("ground"), byId("names")]) {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }
  drawGround(density);
  drawOverlay(density);
}

function redraw() {
  if (!isDue) requestAnimationFrame(draw);
  isDue = true;
}

