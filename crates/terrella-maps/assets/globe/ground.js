// The ground, which WebGL draws from the globe's picture and the region's.
const WIDEST_COPY = 4096;
const gl = byId("ground").getContext("webgl");
let program = gl && groundProgram();
// Each has its image, and the width at which WebGL holds it.
const textures = { globe: {}, region: {} };
let showsRegion = false;

function groundProgram() {
  const made = gl.createProgram();
  const sources = [
    [gl.VERTEX_SHADER, "attribute vec2 corner; varying vec2 at; void main() { at = corner; gl_Position = vec4(corner, 0, 1); }"],
    [gl.FRAGMENT_SHADER, `precision highp float;
      uniform sampler2D picture, region; uniform mat3 axes, region_axes; uniform vec2 region_origin;
      uniform vec3 reach; varying vec2 at;
      void main() {
        vec2 flat_at = at * reach.xy;
        float out_by = length(flat_at) - 1.0;
        float facing = sqrt(max(1.0 - dot(flat_at, flat_at), 0.0));
        vec3 place = axes * vec3(flat_at, facing);
        vec2 texel = vec2(atan(place.y, place.x), -2.0 * atan(place.z, length(place.xy))) / 6.2831853 + 0.5;
        vec3 in_region = region_axes * vec3(flat_at, facing) + vec3(region_origin, 0);
        vec2 inside = 0.5 - abs(in_region.xy - 0.5);
        float detail = step(0.0, in_region.z) * clamp(200.0 * min(inside.x, inside.y), 0.0, 1.0);
        vec3 ground = mix(texture2D(picture, texel).rgb, texture2D(region, in_region.xy).rgb, detail);
        ground *= mix(0.55, 1.0, sqrt(facing));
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
  for (const unit of [gl.TEXTURE0, gl.TEXTURE1]) {
    gl.activeTexture(unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const side of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, side, gl.CLAMP_TO_EDGE);
  }
  return made;
}

// A phone takes the context away when its browser is out of sight, and gives it back only if asked.
byId("ground").addEventListener("webglcontextlost", (event) => event.preventDefault());
byId("ground").addEventListener("webglcontextrestored", () => {
  program = groundProgram();
  for (const texture of Object.values(textures)) texture.width = 0;
  redraw();
});

function fetchImage(source, name) {
  const image = new Image();
  textures[name].wanted = image;
  image.onload = () => {
    if (textures[name].wanted !== image) return;
    textures[name] = { image };
    if (mostScale === Infinity) mostScale = (MOST_MAGNIFIED.globe * image.width) / (2 * Math.PI);
    redraw();
  };
  image.src = source;
}

function showLayer(layer) {
  const { picture, legend } = layer;
  showsRegion = layer === world.layers[0];
  fetchImage(picture ?? byId("flat").src, "globe");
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
function loadTexture(unit, texture, shownWidth) {
  const { image } = texture;
  const most = gl.getParameter(gl.MAX_TEXTURE_SIZE);
  const wanted = 2 ** Math.ceil(Math.log2(Math.max(shownWidth, 2)));
  const isWhole = wanted >= Math.min(image.width, WIDEST_COPY + 1) && image.width <= most;
  const width = isWhole ? image.width : Math.min(wanted, most, WIDEST_COPY);
  if (width === texture.width) return;
  const height = Math.ceil((width * image.height) / image.width);
  const copy = isWhole ? null : Object.assign(document.createElement("canvas"), { width, height });
  if (copy) Object.assign(copy.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(image, 0, 0, width, height);
  gl.activeTexture(unit);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, gl.RGB, gl.UNSIGNED_BYTE, copy ?? image);
  // Safari counts a canvas against its limit until it is emptied.
  if (copy) copy.width = copy.height = 0;
  texture.width = width;
}

function drawGround(density) {
  if (!gl || gl.isContextLost() || !textures.globe.image) return;
  const uniform = (name) => gl.getUniformLocation(program, name);
  loadTexture(gl.TEXTURE0, textures.globe, 2 * Math.PI * view.scale * density);
  const region = showsRegion && textures.region.image ? world.region : null;
  if (region) loadTexture(gl.TEXTURE1, textures.region, region.arc * view.scale * density);
  // In the view's own axes, where a float keeps the metres.
  const regionAxes = region ? axes.flatMap((axis) => region.axes.map((own) => dot(own, axis))) : Array(9).fill(0);
  gl.uniform1i(uniform("region"), 1);
  gl.uniformMatrix3fv(uniform("region_axes"), false, regionAxes);
  gl.uniform2fv(uniform("region_origin"), region?.origin ?? [-1, -1]);
  gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
  gl.uniformMatrix3fv(uniform("axes"), false, axes.flat());
  gl.uniform3f(uniform("reach"), innerWidth / 2 / view.scale, innerHeight / 2 / view.scale, view.scale);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

