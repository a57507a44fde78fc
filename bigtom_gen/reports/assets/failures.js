// The list of failures. Every text goes in through text nodes, so none is ever read as markup.
const { texts, rows } = JSON.parse(document.getElementById("data").textContent);
const PAGE = 25;
const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function side(heading, [condition, status, reasoning, reply, sentences, marked, options, key, choice, more]) {
  const [correct, expected, parsed] = more;
  const story = sentences.flatMap((text, i) => [marked.includes(i) ? element("mark", "", texts[text]) : texts[text], " "]);
  const [keys, chosen] = [[key].flat(), [choice].flat()];
  const list = element("ol", "", ...options.map((text, i) => element(
    "li", keys.includes(i) ? "key" : chosen.includes(i) ? "wrong" : "",
    texts[text], keys.includes(i) ? " (key)" : "", chosen.includes(i) ? " (chosen)" : "",
  )));
  list.type = "A";
  const verdict = texts[status] !== "answered" ? texts[status] : correct ? "right" : "wrong";
  const said = [["Key", expected], ["Answer", parsed], ["Reasoning", reasoning], ["Reply", reply]]
    .filter(([, text]) => texts[text]);
  return element(
    "div", "", element("h4", "", `${heading}: ${texts[condition]} (${verdict})`), element("p", "", ...story), list,
    ...said.flatMap(([name, text]) => [element("p", "note", name), element("pre", "", texts[text])]),
  );
}

function card([series, items, , id, , failed, matched]) {
  const other = matched ? side("Matched item", matched) : element("p", "note", "No other item of its group was asked.");
  const about = element("p", "note", [series, items, id].map((text) => texts[text]).join(" · "));
  return element("article", "", about, element("div", "pair", side("Failed", failed), other));
}

const factors = [...new Set(rows.flatMap((row) => Object.keys(row[4])))];
const filters = [
  ["Model", (row) => row[0]],
  ["Items", (row) => row[1]],
  ["Inference", (row) => row[2]],
  ...factors.map((name) => [name.replaceAll("_", " "), (row) => row[4][name]]),
  ["Condition", (row) => row[5][0]],
  ["Status", (row) => row[5][1]],
].map(([name, value]) => {
  const select = element("select", "");
  select.setAttribute("aria-label", name);
  byId("filters").append(element("label", "", `${name} `, select));
  return { select, value };
});

// Each menu offers what the menus before it have left, and is hidden if none of that has its factor.
function narrowed(left, { select, value }) {
  const values = [...new Set(left.map(value))].filter((text) => text !== undefined);
  const chosen = values.find((text) => String(text) === select.value);
  select.replaceChildren(new Option("all", ""), ...values.map((text) => new Option(texts[text], text)));
  select.value = chosen ?? "";
  select.parentElement.hidden = !values.length;
  return chosen === undefined ? left : left.filter((row) => value(row) === chosen);
}

let found = [];

function showMore() {
  const start = byId("list").children.length;
  byId("list").append(...found.slice(start, start + PAGE).map(card));
  byId("more").hidden = start + PAGE >= found.length;
}

function filter() {
  const sought = byId("search").value.trim().toLowerCase();
  const searched = ([, , , id, , [, , reasoning, reply, sentences, , options]]) =>
    [id, reasoning, reply, ...sentences, ...options].map((text) => texts[text]).join(" ").toLowerCase();
  found = filters.reduce(narrowed, rows).filter((row) => !sought || searched(row).includes(sought));
  byId("count").textContent = `${found.length} of ${rows.length} failures`;
  byId("list").replaceChildren();
  showMore();
}

byId("filters").addEventListener("input", filter);
byId("more").addEventListener("click", showMore);
filter();
