// The grid, the table, one file's details, and the downloads.
const FIRST_SHOWN = 60;
const FAILURES_IN_A_LIST = 4;
const byTrouble = { title: "Worst first", value: file => file.troubles };
const byPath = { title: "File", value: file => file.path, risesFirst: true };
const orders = [byTrouble, byPath, ...figures];
const state = { order: byTrouble, rises: false, ordered: files, matching: [], shown: FIRST_SHOWN, isGrid: data.mostThumbnails > 0 };

function tagsOf(file) {
  const tags = troubles.filter(({ bit }) => file.troubles & bit).map(({ label, needsAttention }) =>
    element("span", `tag ${["failed", "unreadable"].includes(label) ? "serious" : needsAttention ? "moderate" : ""}`, label));
  if (file.group) tags.push(element("span", "tag", `${whole(file.group.length)} alike`));
  if (file.get("passed") === true) tags.push(element("span", "tag good", "passed"));
  return element("div", "row", ...tags);
}

function causesOf(file, most) {
  const lines = [...file.error === null ? [] : [file.error], ...file.failures.slice(0, most).map(failureText)];
  if (file.failures.length > most) lines.push(`and ${whole(file.failures.length - most)} more`);
  return lines.map(line => element("div", "failure text", line));
}

function pictureOf(file) {
  if (file.picture) return Object.assign(element("img", "picture"), { src: `data:image/png;base64,${file.picture}`, alt: "" });
  return element("div", "picture", file.error !== null ? "unreadable" : file.whyNoPicture ?? "no picture");
}

function showDetails(file) {
  const title = Object.assign(element("h1", "text", file.path), { id: "details-title" });
  const close = Object.assign(element("form", "", element("button", "", "Close")), { method: "dialog" });
  const known = figures.filter(figure => figure.value(file) !== null).map(figure => [figure.title, textOf(figure, file)]);
  const findTwins = () => {
    clearFilters();
    byId("search").value = file.group.title;
    hasDuplicates.isChosen = true;
    byId("details").close();
    refilter();
  };
  byId("details").replaceChildren(close, title, ...file.picture ? [pictureOf(file)] : [], tagsOf(file), ...causesOf(file, Infinity),
    element("dl", "", ...pairs(known)), ...file.group ? [button("", findTwins, "Show its duplicates")] : []);
  byId("details").showModal();
}

function tileOf(file) {
  const name = element("b", "text", file.path.slice(sharedFolder.length));
  const lines = figures.filter(figure => ["Triangles", "Size", "Volume", "Mass"].includes(figure.title) && figure.value(file) !== null)
    .map(figure => element("div", "note", figure.title === "Size" ? textOf(figure, file) : `${figure.title} ${textOf(figure, file)}`));
  const tile = button("tile card", () => showDetails(file), ...data.mostThumbnails ? [pictureOf(file)] : [],
    element("div", "", name, tagsOf(file), ...causesOf(file, FAILURES_IN_A_LIST), ...lines));
  tile.title = file.path;
  return tile;
}

function rowOf(file) {
  return element("tr", "", element("td", "text", button("text", () => showDetails(file), file.path.slice(sharedFolder.length))),
    element("td", "text", tagsOf(file), ...causesOf(file, FAILURES_IN_A_LIST)),
    ...figures.map(figure => element("td", "", textOf(figure, file))));
}

// While only duplicates are shown, each group stands together under a heading.
const inGroups = matching => [...Map.groupBy(matching, file => file.group).values()].flat();

function withHeadings(shown, itemOf, headingOf) {
  const startsGroup = (file, place) => hasDuplicates.isChosen && file.group !== shown[place - 1]?.group;
  return shown.flatMap((file, place) =>
    [...startsGroup(file, place) ? [headingOf(`${file.group.title}: ${whole(file.group.length)} files`)] : [], itemOf(file)]);
}

const headingOfTiles = text => element("h2", "group", text);
const headingOfRows = text => element("tr", "", Object.assign(element("th", "group text", text), { colSpan: 2 + figures.length }));

function draw() {
  const { matching, shown, isGrid } = state;
  const first = matching.slice(0, shown);
  byId("grid").replaceChildren(...isGrid ? withHeadings(first, tileOf, headingOfTiles) : []);
  byId("files").tBodies[0].replaceChildren(...isGrid ? [] : withHeadings(first, rowOf, headingOfRows));
  byId("table").hidden = isGrid || !matching.length;
  byId("as-grid").setAttribute("aria-pressed", isGrid);
  byId("as-table").setAttribute("aria-pressed", !isGrid);
  const onlyAttention = needsAttention.isChosen && choices.filter(choice => choice.isChosen).length === 1 && !byId("search").value;
  byId("matches").textContent = `${whole(matching.length)} of ${whole(files.length)} files${onlyAttention ? " need attention" : ""}`;
  byId("more").hidden = matching.length <= shown;
}

function refilter() {
  const matching = applyFilters(state.ordered);
  Object.assign(state, { matching: hasDuplicates.isChosen ? inGroups(matching) : matching, shown: FIRST_SHOWN });
  draw();
}

// Missing values go last in either direction.
function sortBy(order, rises = Boolean(order.risesFirst)) {
  const ranks = files.map(file => rankOf(order, file));
  const compare = (a, b) => (a === null) - (b === null) || (rises ? 1 : -1) * ((a > b) - (a < b));
  Object.assign(state, { order, rises, ordered: [...files].sort((a, b) => compare(ranks[a.number], ranks[b.number])) });
  for (const { heading } of orders) heading.removeAttribute("aria-sort");
  order.heading.setAttribute("aria-sort", rises ? "ascending" : "descending");
  byId("order").selectedIndex = orders.indexOf(order);
  refilter();
}

function save(name, parts) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(new Blob(parts)), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

// A name that isn't UTF-8 keeps its bytes. One with a line end makes it a list for --files-from with -0.
function savePaths() {
  const hasLineEnds = state.matching.some(file => /[\r\n]/.test(file.path));
  const exact = file => file.get("file.path_hex") ? Uint8Array.from(file.get("file.path_hex").match(/../g), hex => parseInt(hex, 16)) : file.path;
  save(hasLineEnds ? "files.nul" : "files.txt", state.matching.flatMap(file => [exact(file), hasLineEnds ? "\0" : "\n"]));
}

function saveCsv() {
  // The apostrophe keeps a spreadsheet from taking a name for a formula.
  const cell = value => typeof value === "string" ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"` : value ?? "";
  const isSize = figure => figure.title === "Size";
  const header = ["file.path", "troubles", "file.unit", ...figures.flatMap(figure => isSize(figure) ? ["size.x", "size.y", "size.z"] : figure.name), "causes"];
  const rows = state.matching.map(file => [
    file.path, troubles.filter(({ bit }) => file.troubles & bit).map(({ label }) => label).join("; "), file.unit,
    ...figures.flatMap(figure => isSize(figure) ? figure.value(file) ?? [null, null, null] : figure.value(file)),
    causesOf(file, Infinity).map(line => line.textContent).join("; ")]);
  save("files.csv", [header, ...rows].map(row => `${row.map(cell).join(",")}\r\n`));
}

function showTotals() {
  const total = name => files.reduce((sum, file) => sum + file.get(name), 0);
  const count = test => files.reduce((sum, file) => sum + test(file), 0);
  const add = (figure, label, className = "") => byId("totals").append(element("span", className, element("b", "", figure), ` ${label}`));
  // Each file either needs attention or is fine. With a check, each also either passed or didn't.
  const attention = count(needsAttention.test);
  const unreadable = count(file => file.error !== null);
  const passed = count(file => file.get("passed") === true);
  add(whole(files.length), total("file.bytes") ? `files, ${bytesText(total("file.bytes"))}` : "files");
  add(whole(attention), `${attention === 1 ? "needs" : "need"} attention${unreadable ? `, with ${whole(unreadable)} unreadable` : ""}`, attention ? "serious" : "");
  add(whole(files.length - attention), "fine");
  if (files.some(file => file.get("passed") !== null)) add(whole(passed), `passed and ${whole(files.length - passed)} didn't`);
  if (total("solid.mass")) add(massText(total("solid.mass")), "in all");
  if (duplicateGroups.length) add(whole(duplicateGroups.length), `${duplicateGroups.length === 1 ? "group" : "groups"} of duplicates`);
  if (total("counts.triangles")) add(brief(total("counts.triangles")), "triangles");
}

function aboutPictures() {
  if (!data.mostThumbnails) return "For pictures, add --thumbnails to meshgauge report.";
  const key = "Pictures mark open edges in blue, non-manifold ones in red, misoriented ones in magenta, repeated or flat triangles " +
    "in orange and intersecting ones in brown. Back faces are green and striped.";
  if (files.filter(file => file.error === null).length <= data.mostThumbnails) return key;
  return `Only the ${whole(data.mostThumbnails)} files that most need attention have a picture; --max-thumbnails changes that. ${key}`;
}

for (const order of orders) {
  const sort = () => sortBy(order, state.order === order ? !state.rises : undefined);
  order.heading = element("th", order === byPath || order === byTrouble ? "text" : "", button("", sort, order === byTrouble ? "Troubles" : order.title));
  byId("order").append(element("option", "", order === byTrouble ? order.title : `By ${order.title.toLowerCase()}`));
}
byId("files").tHead.rows[0].append(...[byPath, byTrouble, ...figures].map(order => order.heading));
byId("order").onchange = () => sortBy(orders[byId("order").selectedIndex]);
byId("as-grid").onclick = byId("as-table").onclick = event => { state.isGrid = event.target === byId("as-grid"); draw(); };
byId("more").onclick = () => {
  const firstNew = state.shown;
  state.shown += 4 * FIRST_SHOWN;
  draw();
  document.querySelectorAll(".tile, #files tbody button")[firstNew].focus();
};
byId("paths").onclick = savePaths;
byId("csv").onclick = saveCsv;
byId("source").textContent = `${sharedFolder && `${sharedFolder}, `}from ${data.source === "-" ? "standard input" : data.source}`;
byId("about-pictures").textContent = aboutPictures();
document.title = "meshgauge report";
showTotals();
showFilters(refilter);
needsAttention.isChosen = choices.includes(needsAttention);
sortBy(byTrouble);
