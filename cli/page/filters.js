// The filters. A file must meet one choice of each group that has any, and every chosen trouble.
const SIZE_EDGES = [1e3, 1e4, 1e5, 1e6];

function valuesOf(name) {
  return [...new Set(files.map(file => file.get(name)))].filter(value => value !== null).sort()
    .map(value => ({ label: String(value), test: file => file.get(name) === value }));
}

function triangleRanges() {
  return [0, ...SIZE_EDGES].map((least, number) => {
    const end = SIZE_EDGES[number] ?? Infinity;
    const label = least === 0 ? `under ${brief(end)}` : end === Infinity ? `${brief(least)} or more` : `${brief(least)} to ${brief(end)}`;
    return { label, test: file => (file.get("counts.triangles") ?? -1) >= least && file.get("counts.triangles") < end };
  });
}

const needsAttention = { label: "needs attention", test: file => (file.troubles & ATTENTION) !== 0 };
const hasDuplicates = { label: "duplicates", test: file => file.group !== null };
const groups = [
  { title: "State", choices: [needsAttention, { label: "fine", test: file => !needsAttention.test(file) }] },
  {
    title: "Has all of", needsAll: true,
    choices: [
      ...troubles.map(({ label, bit }) => ({ label, test: file => (file.troubles & bit) !== 0 })),
      hasDuplicates,
    ],
  },
  { title: "Cause of error", choices: valuesOf("error.code") },
  { title: "Format", choices: valuesOf("file.format") },
  { title: "Triangles", choices: triangleRanges() },
].map(group => ({ ...group, choices: group.choices.filter(choice => files.some(choice.test)) })).filter(group => group.choices.length);
const choices = groups.flatMap(group => group.choices);

function admits(group) {
  const chosen = group.choices.filter(choice => choice.isChosen);
  if (!chosen.length) return () => true;
  return group.needsAll ? file => chosen.every(choice => choice.test(file)) : file => chosen.some(choice => choice.test(file));
}

function wordsOf(file) {
  return file.words ??= [file.path, file.get("error.code"), file.error, file.get("fingerprint"), file.group?.title, ...file.failures.map(([name]) => name)]
    .join("\n").toLowerCase();
}

// Also shows beside each choice how many files it would leave.
function applyFilters(ordered) {
  const words = byId("search").value.toLowerCase();
  const found = words ? ordered.filter(file => wordsOf(file).includes(words)) : ordered;
  const tests = groups.map(admits);
  const passing = skipped => tests.reduce((kept, test, number) => number === skipped ? kept : kept.filter(test), found);
  const matching = passing(-1);
  groups.forEach((group, number) => {
    const pool = group.needsAll || !group.choices.some(choice => choice.isChosen) ? matching : passing(number);
    for (const choice of group.choices) {
      const count = pool.reduce((sum, file) => sum + choice.test(file), 0);
      choice.button.lastChild.textContent = whole(count);
      choice.button.style.setProperty("--share", `${100 * count / (pool.length || 1)}%`);
      choice.button.classList.toggle("empty", count === 0);
      choice.button.setAttribute("aria-pressed", Boolean(choice.isChosen));
    }
  });
  byId("clear").hidden = matching.length === files.length;
  return matching;
}

function clearFilters() {
  byId("search").value = "";
  for (const choice of choices) choice.isChosen = false;
}

function showFilters(onChange) {
  for (const group of groups) {
    for (const choice of group.choices) {
      const toggle = () => { choice.isChosen = !choice.isChosen; onChange(); };
      choice.button = button("choice", toggle, element("span", "text", choice.label), element("span"));
    }
    byId("choices").append(element("section", "", element("h2", "", group.title), ...group.choices.map(choice => choice.button)));
  }
  byId("search").oninput = onChange;
  byId("clear").onclick = () => { clearFilters(); onChange(); byId("order").focus(); };
  byId("filters").open = matchMedia("(min-width: 821px)").matches;
}
