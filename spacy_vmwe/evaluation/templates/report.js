"use strict";
// Corpus text reaches the page only as text nodes. The filters live in the URL's fragment, so
// that the plots can link to sentences and a view can be shared.
const PAGE_SIZE = 40;
const sentences = JSON.parse(document.getElementById("data").textContent);
const [form, list, more, count] = ["filters", "list", "more", "count"].map(
  (id) => document.getElementById(id),
);
const sides = form.elements.agreement
  ? { gold: "gold", predicted: "A", versus: "B" }
  : { gold: "gold", predicted: "predicted" };
list.style.setProperty("--sides", Object.keys(sides).length);
let matching = [];

function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

// Expressions whose extents overlap are underlined at different depths.
function assignLanes(findings) {
  const ends = [];
  return findings.map((finding) => {
    const [first, last] = [finding.members[0], finding.members.at(-1)];
    const free = ends.findIndex((end) => end < first);
    const lane = free < 0 ? ends.length : free;
    ends[lane] = last;
    return { ...finding, first, last, lane };
  });
}

function underline(node, className, finding) {
  const line = createElement("span", className, node);
  line.dataset.outcome = finding.outcome;
  line.style.setProperty("--lane", finding.lane);
  return line;
}

// Plain inline spans leave the order of mixed scripts to the browser's bidirectional algorithm.
function renderWords(sentence, findings) {
  const words = createElement("p", "words");
  words.dir = sentence.direction;
  words.style.setProperty("--lanes", Math.max(0, ...findings.map((finding) => finding.lane)));
  sentence.words.forEach((text, i) => {
    let [word, space] = [text, " "];
    for (const finding of findings.filter(({ first, last }) => first <= i && i <= last)) {
      const member = finding.members.includes(i);
      word = underline(word, member ? "word member" : "word gap", finding);
      if (i < finding.last) {
        const joined = member && finding.members.includes(i + 1);
        space = underline(space, joined ? "member" : "gap", finding);
      }
    }
    words.append(word, space);
  });
  return words;
}

function renderFinding(sentence, { members, outcome, traits }) {
  const text = members
    .map((word, i) => (i && word > members[i - 1] + 1 ? "… " : "") + sentence.words[word])
    .join(" ");
  const details = Object.entries(traits)
    .filter(([heading]) => heading !== "Gap length" && heading !== "POS pattern")
    .map(([, values]) => values.join(" + "));
  const row = createElement(
    "p",
    "finding",
    createElement("span", "outcome", outcome),
    createElement("b", "", createElement("bdi", "", text)),
    " ",
    createElement("bdi", "note", details.join(" · ")),
  );
  row.dataset.outcome = outcome;
  return row;
}

function renderSide(sentence, side) {
  const own = sentence.findings.filter((finding) => finding.side === side);
  const findings = assignLanes(own.sort((a, b) => a.members[0] - b.members[0]));
  const rows = findings.map((finding) => renderFinding(sentence, finding));
  return createElement("div", `side ${side}`, createElement("h4", "", sides[side]), renderWords(sentence, findings), ...rows);
}

function renderSentence(sentence) {
  const location = [`Sentence ${sentence.number}`, `gold line ${sentence.line}`, sentence.name];
  const heading = createElement("p", "note", location.filter(Boolean).join(" · "));
  return createElement("article", "panel", heading, ...Object.keys(sides).map((side) => renderSide(sentence, side)));
}

function matchesFilter(sentence, finding, name, value) {
  if (name === "text") {
    return `${sentence.words.join(" ")}\n${sentence.name}`.toLowerCase().includes(value.toLowerCase());
  }
  if (name === "outcome" && value === "error") return finding.outcome !== "correct";
  return name in finding.traits ? finding.traits[name].includes(value) : finding[name] === value;
}

function showMore() {
  list.append(...matching.slice(list.children.length, list.children.length + PAGE_SIZE).map(renderSentence));
  more.hidden = list.children.length === matching.length;
}

function applyFilters() {
  const filters = [...new FormData(form)].filter(([, value]) => value);
  // The other filters describe the first system, so they skip the findings of the second.
  const isSearched = (finding) => finding.side !== "versus" || form.elements.agreement.value;
  matching = sentences.filter((sentence) =>
    sentence.findings.filter(isSearched).some((finding) => filters.every((filter) => matchesFilter(sentence, finding, ...filter))),
  );
  count.textContent = `${matching.length} of ${sentences.length} sentences`;
  list.replaceChildren();
  showMore();
}

function followFragment() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  if (!parameters.has("outcome")) return;
  for (const field of form.elements) field.value = parameters.get(field.name) ?? "";
  applyFilters();
  document.getElementById("sentences").scrollIntoView();
}

form.addEventListener("input", () => {
  const chosen = [...new FormData(form)].filter(([name, value]) => value || name === "outcome");
  history.replaceState(null, "", `#${new URLSearchParams(chosen)}`);
  applyFilters();
});
more.addEventListener("click", showMore);
addEventListener("hashchange", followFragment);
// Following the link that is already in the address raises no hashchange.
addEventListener("click", (event) => {
  if (event.target.closest("a")?.hash === location.hash) followFragment();
});
applyFilters();
followFragment();
