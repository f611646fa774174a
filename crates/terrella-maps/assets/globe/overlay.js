// The lines and names, on a second canvas.
const LEAST_ROAD_PX = 55;
const LEAST_HEX_PX = 14;
// A line that is this far out of view may still bend into it.
const LINE_MARGIN_RADIANS = 0.3;
const pen = byId("names").getContext("2d");

function trace(points) {
  let isDown = false;
  for (const { x, y, facing } of points.map(project)) {
    if (facing > 0) pen[isDown ? "lineTo" : "moveTo"](x, y);
    isDown = facing > 0;
  }
}

function drawLines(ways, colour, width, dashes, margin = LINE_MARGIN_RADIANS) {
  const reach = Math.hypot(innerWidth, innerHeight) / 2 / view.scale + margin;
  const least = Math.cos(Math.min(reach, 1.8));
  const isNear = ({ points }) => [0, points.length >> 1, points.length - 1].some((index) => dot(points[index], axes[2]) > least);
  pen.beginPath();
  ways.filter(isNear).forEach((way) => trace(way.points));
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

function drawWays() {
  const hexArc = world.region?.hexArc ?? 0;
  if (world.shown.Hexes && hexArc * view.scale > LEAST_HEX_PX) {
    drawLines(hexSides, "#ffffff40", 2.5, [], hexArc);
    drawLines(hexSides, "#10141a90", 1, [], hexArc);
  }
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
    const isShown = (world.shown[place.group === "Crossings" ? "Roads" : place.group] ?? true) && place.arc * view.scale < 5 * innerWidth;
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

const arcBetween = (a, b) => 2 * Math.asin(Math.hypot(...a.map((value, i) => value - b[i])) / 2);

// A great circle's points, close enough to be joined by straight lines.
function arcPoints(from, to) {
  return Array.from({ length: 33 }, (_, step) => {
    const between = from.map((value, i) => value + ((to[i] - value) * step) / 32);
    return between.map((value) => value / Math.hypot(...between));
  });
}

function drawRuler() {
  pen.beginPath();
  ruler.slice(1).forEach((to, index) => trace(arcPoints(ruler[index], to)));
  for (const { x, y } of ruler.map(project).filter(({ facing }) => facing > 0)) pen.rect(x - 2, y - 2, 4, 4);
  for (const [strokeStyle, lineWidth] of [["#10141a", 5], ["#f0b85c", 2.5]]) Object.assign(pen, { strokeStyle, lineWidth }).stroke();
}

function drawOverlay(density) {
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.clearRect(0, 0, innerWidth, innerHeight);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  drawWays();
  drawNames();
  if (ruler) drawRuler();
}

