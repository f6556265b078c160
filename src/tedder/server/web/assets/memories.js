import { get, post, remove } from "./api.js";
import { memoryMap } from "./charts.js";
import { badge, button, edit, empty, field, form, h, heading, loading, moment, pager, toast } from "./dom.js";

export function memoriesPage() {
  const query = field("Search memories", "q", { type: "search", onchange: () => list.refresh(), oninput: () => !query.value && list.refresh() });
  const history = h("input", { type: "checkbox", onchange: () => list.refresh() });
  const changed = () => Promise.all([list.refresh(), map.refresh()]);

  function row(memory) {
    const [path, isShared] = [`/api/memories/${memory.id}`, memory.owner === "team"];
    const correct = () => edit(made, field("What it should say", "text", { value: memory.text, required: true }), (body) => post(path, body).then(changed));
    const share = () => post(`${path}/sharing`, { team_wide: !isShared }).then(() => list.refresh());
    const forget = async () => {
      if (!confirm("Forget this for good, with its history, messages and traces?")) return;
      await remove(path).then(changed);
      toast("Forgotten.");
    };
    const made = h(
      memory.replaced_by ? "li.past" : "li",
      h("div.grow", h("p.title", memory.text), h("p.faint", `${memory.kind} · ${memory.user} · ${moment(memory.time)}`)),
      isShared && badge("team-wide", "good"),
      memory.replaced_by ? badge("history") : [button("Correct", correct, "quiet"), button(isShared ? "Unshare" : "Share", share, "quiet")],
      button("Forget", forget, "quiet"),
    );
    return made;
  }

  const list = loading(async (offset = 0) => {
    const found = await (query.value.trim() ? post("/api/memories/search", { text: query.value }) : get(`/api/memories?offset=${offset}&history=${history.checked}`));
    if (!found.memories.length) return empty("Nothing is remembered here", "Tell Tedder something in the chat, such as “I prefer short answers”.");
    return [h("ul.list", found.memories.map(row)), pager(found, list.refresh)];
  });
  const map = loading(async () => {
    const drawn = await get("/api/memories/map");
    return drawn.points.length > 2 && memoryMap(drawn);
  });
  return [
    heading("Memories", "What Tedder has been told in this conversation, and what the team has shared."),
    form(field("Something to remember", "text", { required: true }), "Remember", (body) => post("/api/memories", body).then(changed)),
    map,
    h("div.row", query, h("label.check", history, "Show history")),
    list,
  ];
}
