// Keeping a chat to some sources and tables.
import { get } from "./api.js";
import { choose, open } from "./conversation.js";
import { button, field, h, loading, number, put } from "./dom.js";
import { drawer } from "./drawer.js";

const NAMED = 3;

export const listed = (names) => names.slice(0, NAMED).join(", ") + (names.length > NAMED ? ` and ${names.length - NAMED} more` : "");

export function chooseSources() {
  const chosen = new Set(open.within);
  const search = field("Find a source or table", "q", { type: "search", maxlength: 200, oninput: () => lists.forEach((each) => each.refresh()) });
  const summary = h("p.faint.grow", { role: "status" });
  const tell = () => put(summary, chosen.size ? `Only ${listed([...chosen])}` : "With none ticked, all are used.");
  const save = (names) => choose(names).then(() => summary.closest("dialog")?.close());

  function row({ name, about }) {
    const onchange = (event) => (event.target.checked ? chosen.add(name) : chosen.delete(name), tell());
    return h("li", h("label.check.grow", h("input", { type: "checkbox", checked: chosen.has(name), onchange }), h("span.title.grow", name), h("span.faint", about)));
  }

  const section = (title) =>
    loading(async () => {
      const { choices, total } = await get(`/api/choices/${title.toLowerCase()}?q=${encodeURIComponent(search.value)}`, true);
      if (!total) return [h("h3", title), h("p.faint", search.value ? "None has that name." : "There are none yet.")];
      return [h("h3", title), h("ul.list.pickable", choices.map(row)), total > choices.length && h("p.faint", `${number(total - choices.length)} more. Type a name to find them.`)];
    });
  const lists = [section("Sources"), section("Tables")];
  tell();
  drawer("What to answer from", search, lists, h("div.row.choosing", summary, button("Use all", () => save([])), button("Done", () => save([...chosen]), "primary")));
}
