// The page that lists what Tedder answers from, and takes more.
import { get, remove, session } from "./api.js";
import { badge, button, count, empty, field, form, h, heading, pager } from "./dom.js";
import { drawer } from "./drawer.js";
import { sourceView } from "./evidence.js";
import { live } from "./news.js";
import { openDefinitions, openTables } from "./source_tables.js";
import { addFiles, addPickedFolder, addSource, sharing, uploads } from "./uploads.js";

const POLL_MS = 700;
const TONES = { ready: "good", reading: "busy", stale: "warn", failed: "bad" };
let changed = () => {};
uploads.addEventListener("added", () => changed());

const audience = ({ shared }) => (shared ? "The team's" : session.channel ? `In ${session.channel}` : "Private");

function row(source) {
  const { key, name, address, state, passages, embedded, tables, replaced_by } = source;
  const facts = [audience(source), passages && count(passages, "passage"), embedded > 0 && embedded < passages && `${Math.floor((100 * embedded) / passages)}% embedded`];
  const forget = () => confirm(`Remove ${name}? Answers will no longer use it.`) && remove(`/api/sources/${key}`).then(changed);
  const standIn = replaced_by && `Not used while ${replaced_by.shared ? "the team's" : session.channel ? "this channel's" : "your"} ${replaced_by.name} answers in its place.`;
  return h(
    "li",
    { "data-key": key },
    h(
      "div.grow",
      passages ? button(name, () => drawer(name, sourceView(key)), "link.title") : h("span.title", name),
      h("p.faint", facts.filter(Boolean).join(" · "), address && [" · ", h("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, "Open the page")]),
      standIn && h("p.faint", standIn),
      source.problems.map((each) => h("p.note", each)),
    ),
    h(
      "div.actions",
      tables > 0 && button(count(tables, "table"), () => openTables(source), "link", `Tables in ${name}`),
      badge(state, TONES[state]),
      source.removable && button("Remove", forget, "quiet", `Remove ${name}`),
    ),
  );
}

function folderRow(folder, show) {
  const { name, files, shared } = folder;
  const forget = () => confirm(`Remove ${name} with all its files? Answers will no longer use them.`) && remove(`/api/sources?${new URLSearchParams({ folder: name, shared })}`).then(changed);
  return h(
    "li",
    h("div.grow", button(`${name}/`, () => show(`${name}/`), "link.title"), " ", h("span.faint", `${audience(folder)} · ${count(files, "file")}`)),
    folder.removable && button("Remove all", forget, "quiet", `Remove all of ${name}`),
  );
}

function picker(add, properties) {
  const input = h("input.hidden", { type: "file", ...properties, onchange: () => (add([...input.files]), (input.value = "")) });
  return input;
}

export function sourcesPage() {
  const filter = field("Find a source by name", "q", { type: "search", oninput: () => turn(0) });
  const terms = Object.assign(button("Definitions", openDefinitions), { hidden: true });
  const show = (text) => ((filter.value = text), turn(0));
  const turn = (to) => ((at = to), list.refresh());
  let [at, timer] = [0, null];
  const read = () => get(`/api/sources?q=${encodeURIComponent(filter.value)}&offset=${at}`, true);
  const list = live(read, (found) => {
    [at, terms.hidden] = [found.offset, !found.has_tables];
    clearTimeout(timer);
    if (found.busy) timer = setTimeout(() => list.isConnected && list.refresh(), POLL_MS);
    if (!found.total) return filter.value ? empty("No source has that name", "Try fewer letters.") : empty("No sources yet", "Add a file or a web page above, and then ask about it in the chat.");
    return [h("ul.list", { "aria-label": "Folders" }, found.folders.map((each) => folderRow(each, show))), h("ul.list.sources", found.sources.map(row)), pager(found, turn)];
  });
  changed = () => list.isConnected && list.refresh();
  const folderPicker = picker(addPickedFolder, { webkitdirectory: true, hidden: true });
  const byUrl = form(field("Or the address of a web page", "url", { placeholder: "Or a web page's address", type: "url", required: true }), "Add", ({ url }) => addSource({ url, shared: sharing.checked }));
  return [
    heading("Sources", "What Tedder answers from."),
    h(
      "div.card.stack",
      h("label.drop", picker(addFiles, { multiple: true }), h("strong", "Drop files, a folder or a zip here"), h("span.faint", `Or click to choose files, of up to ${session.largest_mb} MB each`)),
      h("div.row.ways", button("Choose a folder", () => folderPicker.click()), folderPicker, byUrl),
      session.admin && h("label.check", sharing, "Share what I add with the team"),
    ),
    uploads,
    h("div.row", filter, terms),
    list,
  ];
}
