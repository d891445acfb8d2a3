// The view that can be turned. The mesh lies in the unit ball, with y up and its front towards z.
const floatsOf = base64 => new Float32Array(bytesOf(base64).buffer);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const threes = (values, size = 3) => Array.from({ length: values.length / size }, (_, at) => values.subarray(size * at, size * at + size));

class Viewer {
  static WHOLE = { turn: 0.62, tilt: 0.5, zoom: 1, center: [0, 0, 0], focus: null, isCut: false };

  constructor(canvas, onDraw) {
    Object.assign(this, { canvas, onDraw, ...Viewer.WHOLE });
    this.positions = floatsOf(data.positions);
    this.triangles = new Uint32Array(bytesOf(data.triangles).buffer);
    this.marks = data.marks.map(kind => ({ ...kind, places: threes(floatsOf(kind.corners), 9).map(place => threes(place)) }));
    this.looks = data.looks && new Looks(data.looks);
    this.showsLooks = Boolean(this.looks);
    this.points = new Float64Array(this.positions.length);
    this.listen();
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  change(settings) {
    Object.assign(this, settings);
    this.tilt = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.tilt));
    this.zoom = Math.max(0.3, Math.min(20000, this.zoom));
    this.frame ??= requestAnimationFrame(() => this.draw());
  }

  get axes() {
    const { sin, cos } = Math;
    const toward = [sin(this.turn) * cos(this.tilt), sin(this.tilt), cos(this.turn) * cos(this.tilt)];
    const right = [cos(this.turn), 0, -sin(this.turn)];
    return { right, up: cross(toward, right), toward };
  }

  // In CSS pixels, for a unit of length.
  get scale() { return 0.56 * this.zoom * Math.min(this.canvas.clientWidth, this.canvas.clientHeight); }

  // Both are in CSS pixels.
  drag(x, y, moves) {
    if (!moves) return this.change({ turn: this.turn - x / 160, tilt: this.tilt + y / 160 });
    const { right, up } = this.axes;
    this.change({ center: this.center.map((value, axis) => value - (right[axis] * x - up[axis] * y) / this.scale) });
  }

  listen() {
    const { canvas } = this;
    let last = null;
    canvas.onpointerdown = event => { canvas.setPointerCapture(event.pointerId); last = event; };
    canvas.onpointerup = canvas.onpointercancel = () => { last = null; };
    canvas.onpointermove = event => {
      if (last?.pointerId !== event.pointerId) return;
      this.drag(event.clientX - last.clientX, event.clientY - last.clientY, event.shiftKey || event.buttons > 1);
      last = event;
    };
    canvas.oncontextmenu = event => event.preventDefault();
    canvas.onwheel = event => { event.preventDefault(); this.change({ zoom: this.zoom * 1.2 ** -Math.sign(event.deltaY) }); };
    canvas.onkeydown = event => {
      const step = { ArrowLeft: [-30, 0], ArrowRight: [30, 0], ArrowUp: [0, -30], ArrowDown: [0, 30] }[event.key];
      const factor = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey || !(step || factor || event.key === "Home")) return;
      event.preventDefault();
      if (step) this.drag(...step, event.shiftKey);
      else this.change(factor ? { zoom: this.zoom * factor } : Viewer.WHOLE);
    };
  }

  // The normal of the triangle whose centre or corner is nearest, and how long its edges are.
  surroundings(place) {
    const corner = at => this.positions.subarray(3 * this.triangles[at], 3 * this.triangles[at] + 3);
    let nearest = { distance: Infinity, normal: [0, 0, 1], size: 0.1 };
    for (let at = 0; at < this.triangles.length; at += 3) {
      const [a, b, c] = [corner(at), corner(at + 1), corner(at + 2)];
      const middle = [0, 1, 2].map(axis => (a[axis] + b[axis] + c[axis]) / 3);
      const distance = Math.min(...[a, b, c, middle].map(point => Math.hypot(...minus(point, place))));
      if (distance >= nearest.distance) continue;
      nearest = { distance, normal: cross(minus(b, a), minus(c, a)), size: Math.hypot(...minus(b, a)) + Math.hypot(...minus(c, a)) };
    }
    return nearest;
  }

  // From a side where it can be seen, or else with the mesh cut open in front of it.
  goTo(place) {
    const { distance, normal, size } = this.surroundings(place);
    const zoom = Math.max(1.5, 0.2 / Math.max(size, distance, 1e-5));
    const from = ([x, y, z]) => ({ turn: Math.atan2(x, z) + 0.3, tilt: Math.max(-1.2, Math.min(1.2, Math.atan2(y, Math.hypot(x, z)) + 0.25)) });
    const views = [from(normal), from(normal.map(value => -value)), from(place), { turn: this.turn, tilt: this.tilt }];
    if (dot(normal, place) < 0) views.reverse();
    for (const share of [1 / 4, 1 / 16, 1 / 64, 0]) views.push({ ...from(normal), isCut: true, cutAt: share * Math.max(size, distance) });
    const shows = view => {
      Object.assign(this, { zoom, center: place, focus: place, isCut: false, ...view });
      return !this.rasterize(0.25).hides(this.project(place, 0.25));
    };
    this.change(views.find(shows) ?? {});
  }

  // To the pixels of a raster that has `density` of them to a CSS pixel.
  project(point, density, { right, up, toward } = this.axes, scale = this.scale * density) {
    const offset = minus(point, this.center);
    return [this.middle[0] * density + dot(offset, right) * scale, this.middle[1] * density - dot(offset, up) * scale, dot(offset, toward) * scale];
  }

  rasterize(density) {
    const { canvas, positions, triangles, points, axes } = this;
    const scale = this.scale * density;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(side => Math.max(1, Math.round(side * density)));
    this.middle = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    if (this.raster?.width !== width || this.raster.height !== height) this.raster = new Raster(width, height);
    const { raster } = this;
    raster.clear(this.isCut ? (this.focus ? this.cutAt ?? 0 : 0) * scale : Infinity);
    for (let at = 0; at < positions.length; at += 3) points.set(this.project([positions[at], positions[at + 1], positions[at + 2]], density, axes, scale), at);
    const looks = this.showsLooks ? this.looks : null;
    for (let at = 0; at < triangles.length; at += 3) raster.drawTriangle(points, 3 * triangles[at], 3 * triangles[at + 1], 3 * triangles[at + 2], looks, at / 3, axes);
    if (triangles.length) raster.drawOutlines();
    else for (let at = 0; at < positions.length; at += 3) raster.drawPoint(points, at, 1.5 * density);
    return raster;
  }

  drawMarks(context, raster, density) {
    const { axes } = this;
    const scale = this.scale * density;
    for (const { places, color, isThin } of [...this.marks].reverse()) {
      const seen = new Path2D(), hidden = new Path2D();
      for (const corners of places) {
        const points = corners.map(corner => this.project(corner, density, axes, scale));
        for (const [from, to] of String(corners[1]) === String(corners[2]) ? [[0, 1]] : [[0, 1], [1, 2], [2, 0]]) {
          const along = minus(points[to], points[from]);
          const pieces = Math.min(24, Math.ceil(Math.hypot(along[0], along[1]) / (12 * density)) || 1);
          const at = piece => points[from].map((value, axis) => value + along[axis] * piece / pieces);
          for (let piece = 0; piece < pieces; piece++) {
            const path = raster.hides(at(piece + 0.5)) ? hidden : seen;
            path.moveTo(...at(piece).slice(0, 2));
            path.lineTo(at(piece + 1)[0] + 0.01, at(piece + 1)[1]);
          }
        }
      }
      const stroke = (path, width, opacity, dashes) => {
        Object.assign(context, { strokeStyle: `rgb(${color})`, globalAlpha: opacity, lineWidth: width * density, lineCap: "round" });
        context.setLineDash(dashes);
        context.stroke(path);
      };
      stroke(hidden, isThin ? 1 : 2, 0.55, [3 * density, 5 * density]);
      stroke(seen, isThin ? 1.5 : 3, 1, []);
    }
  }

  // Rings show where the findings are, however small.
  drawRings(context, density) {
    for (const { at } of data.findings.filter(finding => finding.at)) {
      const [x, y] = this.project(at, density);
      const size = (at === this.focus ? 2 : 1) * density;
      for (const [strokeStyle, width] of [["#fff", 3], ["#1c2430", 1.2]]) {
        Object.assign(context, { strokeStyle, globalAlpha: 1, lineWidth: width * size });
        context.beginPath();
        context.arc(x, y, 11 * size, 0, 2 * Math.PI);
        context.stroke();
      }
    }
  }

  // It is quick while it moves, and gets smooth edges once it rests.
  draw(density = 1) {
    this.frame = null;
    clearTimeout(this.refining);
    const raster = this.rasterize(density);
    Object.assign(this.canvas, { width: raster.width, height: raster.height });
    const context = this.canvas.getContext("2d");
    context.putImageData(raster.image, 0, 0);
    this.drawMarks(context, raster, density);
    this.drawRings(context, density);
    this.canvas.setAttribute("aria-busy", density === 1);
    if (density === 1) this.refining = setTimeout(() => this.draw(2), 150);
    this.onDraw();
  }
}
