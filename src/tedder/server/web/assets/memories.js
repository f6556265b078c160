import { get, post, remove, session } from "./api.js";
import { memoryMap } from "./charts.js";
import { badge, button, edit, empty, field, form, h, heading, loading, moment, pager, toast } from "./dom.js";
import { live } from "./news.js";

export function memoriesPage() {
  let [offset, sought] = [0, ""];
  const turn = (to) => (([offset, sought] = [to, query.value.trim()]), list.refresh());
  const query = field("Search memories", "q", { type: "search", onchange: () => turn(0), oninput: () => !query.value && turn(0) });
  const history = h("input", { type: "checkbox", onchange: () => turn(0) });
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
    const actions = { correct: ["Correct", correct], share: ["Share", share], unshare: ["Unshare", share], forget: ["Forget", forget] };
    const about = [memory.kind === "task" ? "todo" : memory.kind, memory.user, moment(memory.time)];
    const made = h(
      memory.replaced_by || memory.done ? "li.past" : "li",
      { "data-key": memory.id },
      h("div.grow", h("p.title", memory.text), h("p.faint", about.join(" · "))),
      h(
        "div.actions",
        isShared && badge("team-wide", "good"),
        memory.replaced_by ? badge("history") : memory.done && badge("done"),
        memory.actions.map((each) => button(...actions[each], "quiet")),
      ),
    );
    return made;
  }

  async function read(isQuiet) {
    if (sought) return post("/api/memories/search", { text: sought });
    const found = await get(`/api/memories?offset=${offset}&history=${history.checked}`, isQuiet);
    return found.memories.length || !offset ? found : ((offset = Math.max(0, offset - found.size)), read(isQuiet));
  }

  function draw(found) {
    if (found.memories.length) return [h("ul.list", found.memories.map(row)), pager(found, turn)];
    return sought ? empty("Nothing like that is remembered", "Try other words.") : empty("Nothing is remembered here", "Tell Tedder something in the chat, such as “I prefer short answers”.");
  }

  const list = live(read, draw, () => sought);
  const map = loading(async () => {
    const drawn = await get("/api/memories/map");
    return drawn.points.length > 2 && memoryMap(drawn);
  });
  return [
    heading("Memories", `What Tedder has been told in ${session.channel ?? "private"}, and what the team has shared.`),
    form(field("Something to remember", "text", { required: true }), "Remember", (body) => post("/api/memories", body).then(changed)),
    map,
    h("div.row", query, h("label.check", history, "Show history")),
    list,
  ];
}
