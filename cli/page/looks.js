// The mesh's own colours, textures and normals. start() prepares a triangle, whose pixels at() then gives.
const [REPEAT, CLAMP] = [0, 1];

// Each level is half as wide and high as the one before.
function mipmapsOf({ width, height, texels }) {
  const levels = [{ width, height, texels: bytesOf(texels) }];
  for (let finer = levels[0]; finer.width > 1 && finer.height > 1; finer = levels.at(-1)) {
    const level = { width: finer.width >> 1, height: finer.height >> 1 };
    const row = 4 * finer.width;
    level.texels = new Uint8Array(4 * level.width * level.height).map((_, at) => {
      const first = 2 * Math.floor((at >> 2) / level.width) * row + 8 * ((at >> 2) % level.width) + at % 4;
      return (finer.texels[first] + finer.texels[first + 4] + finer.texels[first + row] + finer.texels[first + row + 4] + 2) / 4;
    });
    levels.push(level);
  }
  return levels;
}

function wrapped(index, size, wrap) {
  if (wrap === CLAMP) return Math.max(0, Math.min(size - 1, index));
  const period = wrap === REPEAT ? size : 2 * size;
  const within = index - period * Math.floor(index / period);
  return within < size ? within : period - 1 - within;
}

class Looks {
  constructor({ materials, images, materialNumbers, colours, normals, places }) {
    Object.assign(this, { materials, images: images.map(mipmapsOf), materialNumbers: new Uint32Array(bytesOf(materialNumbers).buffer) });
    this.colours = colours && bytesOf(colours);
    this.normals = normals && bytesOf(normals);
    this.places = places && new Float32Array(bytesOf(places).buffer);
    // For each corner: its lit red, green and blue, and its place in the image.
    this.corners = new Float64Array(15);
    this.texel = new Float64Array(4);
  }

  isDoubleSided(triangle) { return this.materials[this.materialNumbers[triangle]].isDoubleSided; }

  // `area` is in pixels. `flatLight` serves where the mesh has no normals.
  start(triangle, area, isBack, flatLight, { right, up, toward }) {
    const { corners, colours, normals, places } = this;
    this.material = this.materials[this.materialNumbers[triangle]];
    for (let side = 0, at = 9 * triangle; side < 3; side++, at += 3) {
      const along = axis => (axis[0] * (normals[at] - 127.5) + axis[1] * (normals[at + 1] - 127.5) + axis[2] * (normals[at + 2] - 127.5)) / (isBack ? -127.5 : 127.5);
      const light = normals ? lightOn(along(right), -along(up), along(toward)) : flatLight;
      for (let channel = 0; channel < 3; channel++) corners[5 * side + channel] = light * (colours ? colours[at + channel] : PLAIN[channel]);
      for (let axis = 0; places && axis < 2; axis++) corners[5 * side + 3 + axis] = places[6 * triangle + 2 * side + axis];
    }
    const share = Math.abs((corners[8] - corners[3]) * (corners[14] - corners[4]) - (corners[13] - corners[3]) * (corners[9] - corners[4])) / 2 / area;
    const levels = Number.isFinite(share) && this.images[this.material.image];
    this.level = levels && (levels.find(({ width, height }) => share * width * height <= 3) ?? levels.at(-1));
    this.isFiltered = levels && (!this.material.isPixelated || this.level !== levels[0]);
  }

  sample(u, v) {
    const { level: { width, height, texels }, material: { wraps }, texel, isFiltered } = this;
    const x = isFiltered ? u * width - 0.5 : Math.floor(u * width), y = isFiltered ? v * height - 0.5 : Math.floor(v * height);
    const left = Math.floor(x), top = Math.floor(y);
    texel.fill(0);
    for (let around = 0; around < 4; around++) {
      const weight = (around & 1 ? x - left : 1 - x + left) * (around & 2 ? y - top : 1 - y + top) / 255;
      const at = 4 * (wrapped(top + (around >> 1), height, wraps[1]) * width + wrapped(left + (around & 1), width, wraps[0]));
      for (let channel = 0; channel < 4; channel++) texel[channel] += weight * texels[at + channel];
    }
  }

  // For the barycentric coordinates of the second and third corner. 0 where it is cut out.
  at(b, c) {
    const { corners, texel } = this;
    const mixed = at => corners[at] * (1 - b - c) + corners[5 + at] * b + corners[10 + at] * c;
    if (this.level) this.sample(mixed(3), mixed(4));
    else texel.fill(1);
    if (texel[3] < this.material.cutoff) return 0;
    // Black would show no shape, and white no outline.
    const level = channel => Math.max(0, Math.min(255, 16 + 0.86 * mixed(channel) * texel[channel]));
    return 0xFF000000 | level(2) << 16 | level(1) << 8 | level(0);
  }
}
