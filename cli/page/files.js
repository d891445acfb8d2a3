// The files, and their figures as people read them.
const NOTHING = "\u2013";
const UNITS = [[1e-6, "\u00B5m"], [1e-3, "mm"], [1e-2, "cm"], [1, "m"], [0.0254, "in"], [0.3048, "ft"]];
const column = Object.fromEntries(data.columns.map((name, index) => [name, index]));
const troubles = data.troubles.map((trouble, number) => ({ ...trouble, bit: 1 << number })).reverse();
const ATTENTION = troubles.reduce((bits, trouble) => trouble.needsAttention ? bits | trouble.bit : bits, 0);

const files = (data.rows ?? []).map((row, number) => {
  const get = name => row[column[name]] ?? null;
  const line = get("error.line");
  return {
    number, get, path: get("file.path"), troubles: get("troubles"), failures: get("failures") ?? [], unit: get("file.unit"),
    error: get("error.code") === null ? null : (line === null ? "" : `line ${line}: `) + get("error.message"),
    group: null, picture: null, whyNoPicture: null,
  };
});
for (const [number, png, why] of data.thumbnails ?? []) Object.assign(files[number], { picture: png, whyNoPicture: why });

// The folder that all files share is named once.
const sharedFolder = files.reduce((shared, { path }) => {
  while (!path.startsWith(shared)) shared = shared.replace(/[^/]*\/$/, "");
  return shared;
}, files[0]?.path.replace(/[^/]*$/, "") ?? "");

// Duplicates have the same shape, where that was looked into, or else the same triangles.
const byFingerprint = new Map();
const fingerprintOf = file => file.get("counts.triangles") === 0 ? null : file.get("fingerprint");
for (const rows of data.duplicates ?? []) {
  const group = rows.map(number => files[number]);
  for (const file of group) byFingerprint.set(fingerprintOf(file), file.group = group);
}
for (const file of files.filter(file => file.group === null && fingerprintOf(file) !== null)) {
  if (!byFingerprint.has(fingerprintOf(file))) byFingerprint.set(fingerprintOf(file), []);
  (file.group = byFingerprint.get(fingerprintOf(file))).push(file);
}
for (const file of files) if (file.group?.length === 1) file.group = null;
const duplicateGroups = [...new Set(files.map(file => file.group))].filter(group => group !== null);
duplicateGroups.forEach((group, number) => { group.title = `Group ${number + 1} of duplicates`; });

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
const rounded = value => value !== 0 && (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e9) ? value.toExponential(2) : threeDigits(value);
const massText = kilograms => kilograms < 1 ? `${rounded(1000 * kilograms)} g` : `${rounded(kilograms)} kg`;
const percentage = share => `${threeDigits(100 * share)}%`;

function bytesText(bytes) {
  const step = Math.min(4, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${threeDigits(bytes / 1000 ** step)} ${["B", "kB", "MB", "GB", "TB"][step]}`;
}

// A unit without a name becomes metres.
function measure(values, power, file) {
  const named = UNITS.find(([metres]) => Math.abs(file.unit / metres - 1) < 1e-3);
  const factor = named || file.unit === null ? 1 : file.unit ** power;
  const unit = file.unit === null ? "" : ` ${named?.[1] ?? "m"}${["", "\u00B2", "\u00B3"][power - 1]}`;
  return [values].flat().map(value => rounded(value * factor)).join(" \u00D7 ") + unit;
}

const field = (title, name, text, extra) => ({ title, name, value: file => file.get(name), text, ...extra });
const measured = (title, name, power, extra) => field(title, name, (value, file) => measure(value, power, file), { power, ...extra });

// Only those that some file has.
const figures = [
  field("Format", "file.format", String, { risesFirst: true }),
  field("Triangles", "counts.triangles", whole),
  measured("Size", "bounds.size", 1),
  measured("Volume", "volume", 3, { value: file => file.get("solid.volume") ?? file.get("volume.enclosed") }),
  field("Mass", "solid.mass", massText),
  measured("Area", "area.total", 2),
  field("Pieces", "topology.components", whole),
  field("Open edges", "topology.boundary_edges", whole),
  field("Non-manifold edges", "topology.nonmanifold_edges", whole),
  field("Crossings", "intersections.crossing_pairs", whole),
  field("Doubt", "solid.doubt", percentage),
  measured("Thinnest 1%", "thickness.p1", 1, { risesFirst: true }),
  measured("Overhang", "overhang.area", 2),
  measured("Support", "overhang.support_volume", 3),
  field("Convexity", "hull.convexity", percentage),
  field("Least angle", "quality.angle.min", degrees => `${rounded(degrees)}\u00B0`, { risesFirst: true }),
  field("File size", "file.bytes", bytesText),
].filter(figure => files.some(file => figure.value(file) !== null));

const textOf = (figure, file) => figure.value(file) === null ? NOTHING : figure.text(figure.value(file), file);

// Files in known units are compared in metres.
function rankOf(figure, file) {
  const value = figure.value(file);
  return value === null || !figure.power ? value : Math.max(...[value].flat()) * (file.unit ?? 1) ** figure.power;
}

// Numbers get as many digits as it takes to tell them apart.
function failureText([name, comparison, expected, actual, message]) {
  let digits = 4;
  const shown = value => typeof value === "number" && !Number.isInteger(value) ? String(+value.toPrecision(digits)) : JSON.stringify(value);
  while (digits < 17 && expected !== actual && shown(expected) === shown(actual)) digits++;
  const values = `${name}: expected ${comparison === "==" ? "" : `${comparison} `}${shown(expected)}, got ${shown(actual)}`;
  if (message === null) return values;
  return actual === null ? message : `${message} (${values})`;
}
