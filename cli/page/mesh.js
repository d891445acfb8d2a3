// The words about one mesh, and the way from each finding to its place.
const viewer = new Viewer(byId("view"), () => {
  byId("cut").setAttribute("aria-pressed", viewer.isCut);
  byId("bare").setAttribute("aria-pressed", !viewer.showsLooks);
  for (const finding of data.findings) finding.button?.setAttribute("aria-pressed", finding.at === viewer.focus);
});

function cardOf(finding) {
  const headline = [element("span", `tag ${finding.harm}`, finding.harm), " ", element("b", "text", finding.message)];
  const goThere = () => {
    viewer.goTo(finding.at);
    byId("viewer").scrollIntoView({ block: "nearest" });
  };
  if (finding.at) finding.button = button("", goThere, ...headline);
  return element("section", "finding card", finding.button ?? element("div", "", ...headline),
    element("p", "note", finding.effect),
    element("details", "", element("summary", "note", `A command that ${finding.repairs ? "repairs it" : "shows more"}`), element("code", "", finding.command)));
}

function legendEntry(background, label) {
  const swatch = element("span", "swatch");
  swatch.style.background = background;
  return element("span", "", swatch, label);
}

document.title = byId("name").textContent = data.path === "-" ? "standard input" : data.path;
byId("summary").textContent = data.summary;
byId("verdict").append(...data.verdict.split("; ").map(part => element("span", `tag ${part.startsWith("NOT") ? "serious" : "good"}`, part)));
byId("facts").append(...pairs(data.facts));
byId("findings").append(...data.findings.length ? data.findings.map(cardOf) : [element("p", "finding card", "None.")]);
// The findings have the counts. They count holes and pairs, where these mark edges and triangles.
byId("legend").append(...viewer.marks.map(({ color, label, count, places }) =>
  legendEntry(`rgb(${color})`, places.length < count ? `${label} (only some are shown)` : label)));
if (viewer.triangles.length) byId("legend").append(legendEntry("repeating-linear-gradient(135deg, #46bea0 0 3px, #389880 3px 5px)", "back faces"));
byId("about-view").textContent = [
  data.findings.some(finding => finding.at) ? "Click a finding to go to it. Hidden marks are dashed." : "",
  data.isCoarse ? "To keep this page small, the view is coarser than the mesh, except around the findings." : "",
].join(" ");
byId("reset").onclick = () => viewer.change(Viewer.WHOLE);
byId("closer").onclick = () => viewer.change({ zoom: viewer.zoom * 1.6 });
byId("farther").onclick = () => viewer.change({ zoom: viewer.zoom / 1.6 });
byId("cut").onclick = () => viewer.change({ isCut: !viewer.isCut, cutAt: 0 });
if (!viewer.looks) byId("bare").style.display = "none";
byId("bare").onclick = () => viewer.change({ showsLooks: !viewer.showsLooks });
