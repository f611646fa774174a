// The globe of an exported page. WebGL draws the ground, and a second canvas the lines and names.
"use strict";
const byId = (id) => document.getElementById(id);
const world = JSON.parse(byId("world").textContent);
const RADIANS = Math.PI / 180;
const FLIGHT_MS = 900;
const TAP_PX = 6;
const MOST_FOUND = 8;
// Pixels of the screen for each of the picture, at the closest.
const MOST_MAGNIFIED = 7;
const LEAST_ROAD_PX = 55;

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
for (const way of [...world.roads, ...world.borders]) way.points = toVectors(way.line);

// The scale is the globe's radius in pixels.
const view = { lat: 0, lon: 0, scale: 0 };
const leastScale = () => 0.42 * Math.min(innerWidth, innerHeight);
let mostScale = Infinity;
let axes, chosen, flight, isDue = false, drawnNames = [];

const gl = byId("ground").getContext("webgl");
const pen = byId("names").getContext("2d");
const program = gl && groundProgram();

function groundProgram() {
  const made = gl.createProgram();
  const sources = [
    [gl.VERTEX_SHADER, "attribute vec2 corner; varying vec2 at; void main() { at = corner; gl_Position = vec4(corner, 0, 1); }"],
    [gl.FRAGMENT_SHADER, `precision highp float;
      uniform sampler2D picture; uniform mat3 axes; uniform vec3 reach; varying vec2 at;
      void main() {
        vec2 flat_at = at * reach.xy;
        float out_by = length(flat_at) - 1.0;
        float facing = sqrt(max(1.0 - dot(flat_at, flat_at), 0.0));
        vec3 place = axes * vec3(flat_at, facing);
        vec2 texel = vec2(atan(place.y, place.x), -2.0 * atan(place.z, length(place.xy))) / 6.2831853 + 0.5;
        vec3 ground = texture2D(picture, texel).rgb * mix(0.55, 1.0, sqrt(facing));
        vec3 sky = vec3(0.035, 0.047, 0.07) + vec3(0.14, 0.24, 0.42) * exp(-45.0 * max(out_by, 0.0));
        gl_FragColor = vec4(mix(ground, sky, clamp(out_by * reach.z + 0.5, 0.0, 1.0)), 1);
      }`],
  ];
  for (const [kind, source] of sources) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(made, shader);
  }
  gl.linkProgram(made);
  gl.useProgram(made);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const side of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, side, gl.CLAMP_TO_EDGE);
  return made;
}

let picture, loadedWidth = 0;

function showLayer({ picture: source, legend }) {
  const image = new Image();
  image.onload = () => {
    [picture, loadedWidth] = [image, 0];
    if (mostScale === Infinity) mostScale = (MOST_MAGNIFIED * image.width) / (2 * Math.PI);
    redraw();
  };
  image.src = source;
  const card = byId("legend");
  card.hidden = !legend;
  card.replaceChildren();
  if (!legend) return;
  element("b", legend.title, card);
  for (const [colour, name] of legend.swatches) {
    const row = element("div", "", card);
    element("i", "", row).style.background = colour;
    row.append(name);
  }
}

// From afar a smaller copy is drawn, which does not sparkle; a phone may take no other.
function loadPicture() {
  const wanted = 2 ** Math.ceil(Math.log2(2 * Math.PI * view.scale * devicePixelRatio));
  const width = Math.min(picture.width, wanted, gl.getParameter(gl.MAX_TEXTURE_SIZE));
  if (width === loadedWidth) return;
  const copy = Object.assign(document.createElement("canvas"), { width, height: width / 2 });
  Object.assign(copy.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(picture, 0, 0, width, width / 2);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, gl.RGB, gl.UNSIGNED_BYTE, copy);
  loadedWidth = width;
}

function project(at) {
  const [x, y, facing] = axes.map((axis) => dot(axis, at));
  return { x: innerWidth / 2 + x * view.scale, y: innerHeight / 2 - y * view.scale, facing };
}

function trace(points) {
  let isDown = false;
  for (const { x, y, facing } of points.map(project)) {
    if (facing > 0) pen[isDown ? "lineTo" : "moveTo"](x, y);
    isDown = facing > 0;
  }
}

function drawLines(ways, colour, width, dashes) {
  const reach = Math.hypot(innerWidth, innerHeight) / 2 / view.scale + 0.3;
  const least = Math.cos(Math.min(reach, 1.8));
  const isNear = ({ points }) => [0, points.length >> 1, points.length - 1].some((index) => dot(points[index], axes[2]) > least);
  pen.beginPath();
  ways.filter(isNear).forEach((way) => trace(way.points));
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

function drawWays() {
  if (world.shown.Realms) {
    const colourOf = (border) => border.colours[0] ?? border.colours[1];
    for (const colour of new Set(world.borders.map(colourOf))) {
      drawLines(world.borders.filter((border) => colourOf(border) === colour), colour + "99", clamp(view.scale / 400, 2, 6), []);
    }
    drawLines(world.borders, world.inks.border, 1, [4, 3]);
  }
  if (world.shown.Roads) {
    const roads = world.roads.filter((road) => road.reach * view.scale > LEAST_ROAD_PX);
    drawLines(roads.filter((road) => road.isLane), "#a9cdf099", 1, [4, 5]);
    drawLines(roads.filter((road) => !road.isLane), world.inks.road, 1.2, []);
  }
}

function drawIcon({ radius, rings }, { x, y }) {
  pen.beginPath();
  for (const ring of rings) ring.forEach(([dx, dy], index) => pen[index ? "lineTo" : "moveTo"](x + dx * radius, y + dy * radius));
  pen.stroke();
  pen.fill("evenodd");
}

// Each way that a name could lie: its middle and its angle.
function seats(place, spot, width) {
  const icon = world.icons[place.icon];
  if (icon) return [1, -1].map((side) => ({ x: spot.x + side * (width / 2 + icon.radius + 4), y: spot.y, angle: 0 }));
  const [first, last] = [place.spine[0], place.spine.at(-1)].map(project);
  const angle = first.x === last.x ? 0 : Math.atan((last.y - first.y) / (last.x - first.x));
  const lifts = place.kind === "river" ? [10, -10] : [0, 16, -16];
  return lifts.map((lift) => ({ x: spot.x + lift * Math.sin(angle), y: spot.y - lift * Math.cos(angle), angle }));
}

function boxesOf({ x, y, angle }, width, size) {
  const count = Math.ceil(width / size);
  return Array.from({ length: count }, (_, index) => {
    const along = ((index + 0.5) / count - 0.5) * width;
    return { x: x + along * Math.cos(angle), y: y + along * Math.sin(angle), half: size / 2 + 2 };
  });
}

const isIn = (box, x, y, half) => Math.abs(box.x - x) < box.half + half && Math.abs(box.y - y) < box.half + half;

function drawNames() {
  drawnNames = [];
  const isFree = (boxes) => !boxes.some(({ x, y, half }) => drawnNames.some((box) => isIn(box, x, y, half)));
  for (const place of chosen ? [chosen, ...world.places] : world.places) {
    const isShown = (world.shown[place.group] ?? true) && place.arc * view.scale < 5 * innerWidth;
    if (place !== chosen && !(isShown && place.from <= view.scale)) continue;
    const spot = project(place.spine[place.spine.length >> 1]);
    const isInView = spot.facing > 0.3 && spot.x > 0 && spot.x < innerWidth && spot.y > 0 && spot.y < innerHeight;
    if (!isInView || (place !== chosen && place.from > view.scale * spot.facing)) continue;
    const [size, isItalic, isCapitals, tracking, colour, halo] = place.look;
    const words = isCapitals ? place.name.toUpperCase() : place.name;
    Object.assign(pen, { font: `${isItalic ? "italic" : ""} ${size + 1}px Alegreya, serif`, letterSpacing: `${0.6 * tracking * size}px` });
    const width = pen.measureText(words).width;
    const sign = place.icon ? [{ ...spot, half: world.icons[place.icon].radius }] : [];
    const seat = isFree(sign) && seats(place, spot, width).find((seat) => isFree(boxesOf(seat, width, size)));
    if (!seat) continue;
    drawnNames.push(...[...sign, ...boxesOf(seat, width, size)].map((box) => ({ ...box, place })));
    Object.assign(pen, { fillStyle: place === chosen ? "#f0b85c" : colour, strokeStyle: place === chosen ? "#10141a" : halo + "c0", lineWidth: 3 });
    if (place.icon) drawIcon(world.icons[place.icon], spot);
    pen.save();
    pen.translate(seat.x, seat.y);
    pen.rotate(seat.angle);
    pen.strokeText(words, 0, 0);
    pen.fillText(words, 0, 0);
    pen.restore();
  }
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
  const [width, height] = [innerWidth, innerHeight].map((side) => Math.round(side * devicePixelRatio));
  for (const canvas of [byId("ground"), pen.canvas]) {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }
  if (gl && picture) {
    loadPicture();
    gl.viewport(0, 0, width, height);
    gl.uniformMatrix3fv(gl.getUniformLocation(program, "axes"), false, axes.flat());
    gl.uniform3f(gl.getUniformLocation(program, "reach"), innerWidth / 2 / view.scale, innerHeight / 2 / view.scale, view.scale);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, innerWidth, innerHeight);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  drawWays();
  drawNames();
}

function redraw() {
  if (!isDue) requestAnimationFrame(draw);
  isDue = true;
}

function choose(place) {
  chosen = place;
  byId("about").hidden = !place;
  if (place) for (const [id, text] of [["name", place.name], ["kind", place.kind], ["note", place.about]]) byId(id).textContent = text;
  redraw();
}

function middleOf(place) {
  const index = 2 * (place.spine.length >> 1);
  return { lat: place.at[index] * RADIANS, lon: place.at[index + 1] * RADIANS };
}

function visit(place) {
  const { lat, lon } = middleOf(place);
  const turns = Math.round((view.lon - lon) / (2 * Math.PI));
  const scale = Math.min(leastScale() / Math.min(place.arc || 1e-3, 1), 0.5 * mostScale);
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
  if (pointers.delete(pointerId) && travelled < TAP_PX) choose(drawnNames.find((box) => isIn(box, x, y, TAP_PX))?.place);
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

document.title = byId("title").textContent = world.title;
if (!gl) element("p", "This browser has no WebGL, so only the names are drawn.", byId("panel"));
for (const layer of world.layers) element("option", layer.name, byId("layer"));
for (const [group, name] of [["Geography", "Names"], ["Towns", "Towns"], ["Roads", "Roads"], ["Realms", "Realms"]]) {
  const label = element("label", ` ${name}`, byId("switches"));
  const onchange = ({ target }) => redraw((world.shown[group] = target.checked));
  label.prepend(Object.assign(document.createElement("input"), { type: "checkbox", checked: world.shown[group], onchange }));
}
const opening = world.places.find((place) => ["marker", "continent"].includes(place.kind));
if (opening) Object.assign(view, middleOf(opening));
view.lat = clamp(view.lat, -0.7, 0.7);
showLayer(world.layers[0]);
Promise.all(["", "italic "].map((style) => document.fonts.load(`${style}14px Alegreya`))).then(redraw);
