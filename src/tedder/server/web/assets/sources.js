import { get, post, remove, session, upload } from "./api.js";
import { badge, button, count, empty, field, form, h, heading, loading, pager, problem, put, table } from "./dom.js";
import { drawer } from "./drawer.js";
import { sourceView } from "./evidence.js";

const POLL_MS = 700;
const TONES = { ready: "good", reading: "busy", stale: "warn", failed: "bad" };
const uploads = h("ul.list", { "aria-label": "Uploads" });
const sharing = h("input", { type: "checkbox" });
let changed = () => {};

/** One at a time, so that a hundred files do not crowd the connection. */
export async function addFiles(files) {
  const rows = files.map((file) => h("li", h("span.grow", file.name), h("progress", { "aria-label": `Sending ${file.name}`, value: 0 })));
  const shared = sharing.checked;
  uploads.append(...rows);
  for (const [n, file] of files.entries()) {
    try {
      if (file.size > session.largest_mb * 1e6) throw new Error(`It is over the limit of ${session.largest_mb} MB. Split it.`);
      const { id } = await upload(file, (share) => (rows[n].lastChild.value = share));
      await post("/api/sources", { file_id: id, shared });
      await changed();
      rows[n].remove();
    } catch (error) {
      put(rows[n], h("div.grow", file.name, problem(error)), button("Dismiss", () => rows[n].remove(), "quiet"));
    }
  }
}

function openTables(source) {
  const fields = (each) => each.fields.map(({ label, kind, unit, distinct, samples }) => [label, unit ? `${kind} in ${unit}` : kind, distinct, samples.join(", ")]);
  const tables = loading(async () =>
    (await get(`/api/sources/${source.key}/tables`)).map((each) => [h("h3", `${each.name}: ${count(each.rows, "row")}`), table(["Field", "Kind", "Different", "Such as"], fields(each))]),
  );
  drawer(`Tables in ${source.name}`, tables);
}

function row(source) {
  const { key, name, state, passages, embedded, tables } = source;
  const facts = [source.folder && `In the folder ${source.folder}`, source.shared ? "The team's" : session.channel ? `In ${session.channel}` : "Private", passages && count(passages, "passage"), embedded > 0 && embedded < passages && `${Math.floor((100 * embedded) / passages)}% embedded`];
  const forget = () => confirm(`Remove ${name}? Answers will no longer use it.`) && remove(`/api/sources/${key}`).then(changed);
  return h(
    "li",
    h("div.grow", passages ? button(name, () => drawer(name, sourceView(key)), "link.title") : h("span.title", name), h("p.faint", facts.filter(Boolean).join(" · ")), source.problems.map((each) => h("p.note", each))),
    tables > 0 && button(count(tables, "table"), () => openTables(source), "link", `Tables in ${name}`),
    badge(state, TONES[state]),
    source.removable && button("Remove", forget, "quiet", `Remove ${name}`),
  );
}

export function sourcesPage() {
  const filter = field("Find a source by name", "q", { type: "search", oninput: () => list.refresh(0) });
  let [at, timer] = [0, null];
  const list = loading(async (offset = at) => {
    const found = await get(`/api/sources?q=${encodeURIComponent(filter.value)}&offset=${offset}`, true);
    at = found.offset;
    clearTimeout(timer);
    if (found.busy) timer = setTimeout(() => list.isConnected && list.refresh(), POLL_MS);
    if (!found.total) return filter.value ? empty("No source has that name", "Try fewer letters.") : empty("No sources yet", "Add a file or a web page above, and then ask about it in the chat.");
    return [h("ul.list.sources", found.sources.map(row)), pager(found, list.refresh)];
  });
  changed = () => list.refresh();
  const picker = h("input.hidden", { type: "file", multiple: true, onchange: () => (addFiles([...picker.files]), (picker.value = "")) });
  const byUrl = form(field("Or the address of a web page", "url", { type: "url", required: true }), "Add", ({ url }) => post("/api/sources", { url, shared: sharing.checked }).then(changed));
  return [
    heading("Sources", "What Tedder answers from."),
    h("div.card.stack", h("label.drop", picker, h("strong", "Drop files here, or choose them"), h("span.faint", `Up to ${session.largest_mb} MB each`)), byUrl, session.admin && h("label.check", sharing, "Share what I add with the team")),
    uploads,
    filter,
    list,
  ];
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  location.hash = "sources";
  addFiles([...event.dataTransfer.files]);
});
