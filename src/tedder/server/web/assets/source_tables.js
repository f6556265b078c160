// A source's tables: their fields, links and definitions, to see and to correct.
import { get, post } from "./api.js";
import { badge, button, count, edit, field, form, h, loading, put } from "./dom.js";
import { drawer } from "./drawer.js";

const BASES = { user: ["Set by hand", "good"], name: ["Found by name"], values: ["Found by values"], guess: ["A guess", "warn"] };
const NAMERS = { meaning: "name guessed", user: "renamed" };
const ONLY_ADMINS = "This is the team's, so only an admin may change it.";

const changing = (view) => async (path, body) => {
  const done = await post(path, body);
  await view.refresh();
  return done;
};

function fieldRow(table, each, change) {
  const { name, label, kind, unit, distinct, samples, doubt } = each;
  const facts = [unit ? `${kind} in ${unit}` : kind, count(distinct, "different value"), NAMERS[each.named_by]];
  const rename = () => edit(row, field(`New name of ${label}`, "name", { value: label, required: true }), (given) => change("/api/tables/field", { table: table.id, field: name, ...given }));
  const row = h(
    "li",
    h("div.grow", h("span.title", label), " ", h("span.faint", facts.filter(Boolean).join(" · ")), h("p.faint.samples", samples.join(", ")), doubt && h("p.note", doubt)),
    h("div.actions", name === table.key && badge("Key"), table.changeable && button("Rename", rename, "quiet", `Rename ${label}`)),
  );
  return row;
}

function linkRow(table, { field: from, target, key, basis, unmatched, table: other }, change) {
  const unlink = () => change("/api/tables/link", { table: table.id, field: from });
  return h(
    "li",
    h("div.grow", h("span.title", other ? `${from} of ${other}` : from), " points at ", h("span.title", other ? key : `${key} of ${target}`), unmatched > 0 && h("p.note", `No match for ${count(unmatched, "row")}`)),
    h("div.actions", badge(...BASES[basis]), table.changeable && !other && button("Remove", unlink, "quiet", `Remove the link of ${from}`)),
  );
}

function linkForm(table, targets, change) {
  const options = (names) => names.map((each) => h("option", { value: each }, each));
  const from = h("select", { name: "field", "aria-label": "Field" }, table.fields.map(({ name, label }) => h("option", { value: name }, label)));
  const key = h("select", { name: "key", "aria-label": "Its key" });
  const ordered = targets.toSorted((one, other) => (one.id === table.id) - (other.id === table.id));
  const showKeys = () => {
    const chosen = ordered[target.selectedIndex];
    put(key, options(chosen.fields));
    key.value = chosen.key ?? chosen.fields[0];
  };
  const target = h("select", { name: "target", "aria-label": "Table that it points at", onchange: showKeys }, options(ordered.map((each) => each.id)));
  showKeys();
  const fields = [from, h("span.faint", "points at"), target, h("span.faint", "by"), key];
  return h("details", h("summary", "Add or correct a link"), form(fields, "Link", (given) => change("/api/tables/link", { table: table.id, ...given })));
}

function tableView(table, targets, change) {
  const links = [...table.links, ...table.incoming.filter((each) => each.table !== table.id)];
  return h(
    "section.stack.table-facts",
    h("h3", table.name, " ", h("span.faint", count(table.rows, "row"), table.files > 1 && ` from ${count(table.files, "file")}`)),
    !table.changeable && h("p.faint", ONLY_ADMINS),
    h("ul.list", { "aria-label": `Fields of ${table.name}` }, table.fields.map((each) => fieldRow(table, each, change))),
    h("h4", "Links"),
    links.length ? h("ul.list", { "aria-label": `Links of ${table.name}` }, links.map((each) => linkRow(table, each, change))) : h("p.faint", "None. A link lets a question use the fields of another table."),
    table.changeable && linkForm(table, targets, change),
  );
}

/** Those of some tables, by their names, or of all. */
function definitions(names) {
  const view = loading(async () => {
    const found = (await get("/api/definitions")).filter((each) => !names || names.has(each.table));
    const terms = [field("Term, such as revenue", "term", { required: true }), field("Meaning, such as price times units", "meaning", { required: true })];
    return [h("ul.list", { "aria-label": "Definitions" }, found.map(row)), form(terms, "Define", define)];
  });
  const change = changing(view);
  async function define(given) {
    const { table } = await change("/api/definitions", given);
    if (names && !names.has(table)) await (names.add(table), view.refresh());
  }
  function row({ term, meaning, table, user, changeable }) {
    const correct = () => edit(made, field(`Meaning of ${term}`, "meaning", { value: meaning, required: true, pattern: ".*\\S.*" }), (given) => define({ term, ...given }));
    const made = h(
      "li",
      h("div.grow", h("span.title", term), ` means ${meaning}`, h("p.faint", `On ${table} · by ${user}`)),
      changeable && h("div.actions", button("Change", correct, "quiet", `Change ${term}`), button("Remove", () => change("/api/definitions", { term }), "quiet", `Remove ${term}`)),
    );
    return made;
  }
  return [h("p.faint", "A term stands for its meaning in the questions of all who see its table."), view];
}

export const openDefinitions = () => drawer("Definitions", definitions());

export function openTables(source) {
  const view = loading(async () => {
    const { tables, targets } = await get(`/api/sources/${source.key}/tables`);
    const terms = h("section.stack.table-facts", h("h3", "Definitions"), definitions(new Set(tables.map((each) => each.name))));
    return [tables.map((each) => tableView(each, targets, changing(view))), terms];
  });
  drawer(`Tables in ${source.name}`, view);
}
