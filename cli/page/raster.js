// Draws triangles with a depth buffer, so that the page needs no WebGL.
const BACKGROUND = 0xFFFFFFFF;
const PLAIN = [212, 219, 228];

// For a unit normal: to the right, down and towards the viewer.
function lightOn(x, y, z) {
  return 0.42 + 0.52 * Math.max(0, -0.38 * x - 0.66 * y + 0.65 * z) + 0.12 * Math.max(0, 0.75 * x + 0.2 * y + 0.63 * z) + 0.08 * Math.max(0, z);
}

// `points` has x and y in pixels, and a height towards the viewer. Nothing above `ceiling` is drawn.
class Raster {
  constructor(width, height) {
    Object.assign(this, { width, height, image: new ImageData(width, height), heights: new Float32Array(width * height) });
    this.colours = new Uint32Array(this.image.data.buffer);
  }

  clear(ceiling) {
    this.ceiling = ceiling;
    this.heights.fill(-Infinity);
    this.colours.fill(BACKGROUND);
  }

  static packed([red, green, blue], light) {
    const level = value => Math.min(255, value * light);
    return 0xFF000000 | level(blue) << 16 | level(green) << 8 | level(red);
  }

  // With `looks`, it has its own colours. `axes` are those of the view.
  drawTriangle(points, a, b, c, looks, triangle, axes) {
    const { width, height, heights, colours, ceiling } = this;
    const ax = points[a], ay = points[a + 1], az = points[a + 2];
    const ux = points[b] - ax, uy = points[b + 1] - ay, uz = points[b + 2] - az;
    const vx = points[c] - ax, vy = points[c + 1] - ay, vz = points[c + 2] - az;
    const top = Math.max(0, Math.ceil(ay + Math.min(0, uy, vy) - 0.5));
    const bottom = Math.min(height, Math.ceil(ay + Math.max(0, uy, vy) - 0.5));
    const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
    if (top >= bottom || nz === 0 || ax + Math.max(0, ux, vx) < 0 || ax + Math.min(0, ux, vx) > width) return;

    // Rows run downwards, so a front face has a negative nz.
    const isBack = nz > 0;
    const toViewer = Math.sign(nz) / Math.hypot(nx, ny, nz);
    const light = lightOn(nx * toViewer, ny * toViewer, nz * toViewer);
    const isStriped = isBack && !looks?.isDoubleSided(triangle);
    const plain = Raster.packed(isStriped ? [70, 190, 160] : PLAIN, light);
    const stripe = isStriped ? Raster.packed([70, 190, 160], 0.72 * light) : plain;
    looks?.start(triangle, Math.abs(nz) / 2, isBack, light, axes);
    const slopeX = -nx / nz, slopeY = -ny / nz;
    for (let y = top; y < bottom; y++) {
      let left = Infinity, right = -Infinity;
      for (let side = 0, from = c, to = a; side < 3; side++, from = to, to = side === 1 ? b : c) {
        const above = points[from + 1] - y - 0.5, below = points[to + 1] - y - 0.5;
        if (above > 0 === below > 0) continue;
        const x = (points[from] * below - points[to] * above) / (below - above);
        left = Math.min(left, x);
        right = Math.max(right, x);
      }
      const start = az + slopeY * (y + 0.5 - ay) + slopeX * (0.5 - ax) - (isBack ? 0.5 : 0);
      for (let x = Math.max(0, Math.ceil(left - 0.5)), end = Math.min(width, right - 0.5); x < end; x++) {
        const own = start + slopeX * x;
        if (own <= heights[y * width + x] || own > ceiling) continue;
        const across = x + 0.5 - ax, down = y + 0.5 - ay;
        const colour = looks ? looks.at((across * vy - down * vx) / nz, (down * ux - across * uy) / nz) : plain;
        if (colour === 0) continue;
        heights[y * width + x] = own;
        colours[y * width + x] = !isStriped ? colour : (x + y) % 16 < 5 ? stripe : plain;
      }
    }
  }

  drawPoint(points, at, radius) {
    const own = points[at + 2];
    const colour = Raster.packed([120, 150, 190], Math.max(0.5, 1 + own / this.width));
    for (let y = Math.max(0, Math.round(points[at + 1] - radius)); y < Math.min(this.height, points[at + 1] + radius); y++) {
      for (let x = Math.max(0, Math.round(points[at] - radius)); x < Math.min(this.width, points[at] + radius); x++) {
        if (own <= this.heights[y * this.width + x] || own > this.ceiling) continue;
        this.heights[y * this.width + x] = own;
        this.colours[y * this.width + x] = colour;
      }
    }
  }

  // Darkens the pixels where the surface ends, steps or folds.
  drawOutlines() {
    const { width, heights, colours } = this;
    for (let at = width; at < heights.length - width; at++) {
      const twice = 2 * heights[at];
      if (twice === -Infinity) continue;
      const bend = Math.max(Math.abs(heights[at - 1] + heights[at + 1] - twice), Math.abs(heights[at - width] + heights[at + width] - twice));
      if (bend > 1.5) colours[at] = 0xFF000000 | (colours[at] >> 1 & 0x7F7F7F) + (colours[at] >> 3 & 0x1F1F1F);
    }
  }

  // What lies on the surface is hidden only if all the pixels around it show something nearer.
  hides([x, y, own]) {
    for (let around = 0; around < 9; around++) {
      const column = Math.floor(x) + around % 3 - 1, row = Math.floor(y) + Math.floor(around / 3) - 1;
      if (column < 0 || column >= this.width || !(this.heights[row * this.width + column] > own + 0.004 * this.width)) return false;
    }
    return true;
  }
}
