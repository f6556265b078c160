import { get, post, remove, session } from "./api.js";
import { badge, button, edit, empty, field, form, h, heading, pager, toast } from "./dom.js";
import { live } from "./news.js";

const SIZE = 50;

function dueBadge({ due, done }, today) {
  if (due === today) return badge("due today", done ? "" : "warn");
  const day = new Date(due).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
  return due < today && !done ? badge(`overdue since ${day}`, "bad") : badge(`due ${day}`);
}

export function todosPage() {
  let offset = 0;
  const changed = () => list.refresh();
  const what = (value) => field("Something to do", "text", { value, required: true, maxlength: 1000 });
  const newDue = field("Due", "due", { type: "date" });

  function row(todo, today) {
    const [path, isOwn] = [`/api/todos/${todo.id}`, todo.user === session.user];
    const onchange = (event) => post(path, { done: event.target.checked }).catch((error) => toast(error.message, "bad")).then(changed);
    const save = ({ text, due }) => post(path, { text: text === todo.text ? null : text, due: due === todo.due ? null : due }).then(changed);
    const change = () => {
      // A day that has passed may stay, but cannot be chosen.
      const due = field("Due", "due", { type: "date", value: todo.due, min: todo.due < today ? null : today, oninput: () => (due.min = due.value === todo.due ? "" : today) });
      edit(made, [isOwn ? what(todo.text) : h("span.title.grow", todo.text), due], save);
    };
    const take = async () => {
      await remove(path).finally(changed);
      toast(`Removed: ${todo.text}`, "", () => post(`${path}/restore`).then(changed));
    };
    const made = h(
      todo.done ? "li.past" : "li",
      { "data-key": todo.id },
      h("label.check.grow", h("input", { type: "checkbox", checked: Boolean(todo.done), "aria-label": todo.text, onchange }), h("span.title", todo.text)),
      h("div.actions", !isOwn && badge(todo.user), todo.due && dueBadge(todo, today), button(isOwn ? "Edit" : "Set date", change, "quiet"), button("Remove", take, "quiet")),
    );
    return made;
  }

  const list = live(
    (isQuiet) => get("/api/todos", isQuiet),
    ({ todos, today }) => {
      newDue.min = today;
      while (offset && offset >= todos.length) offset -= SIZE;
      if (!todos.length) return empty("Nothing to do", "Add something above, or say “put milk on my list” in the chat.");
      const turn = (to) => ((offset = to), changed());
      return [h("ul.list", todos.slice(offset, offset + SIZE).map((each) => row(each, today))), pager({ offset, size: SIZE, total: todos.length }, turn)];
    },
  );
  const about = session.channel ? `One list for everyone in ${session.channel}, here and in the chat.` : "Tedder also adds what you say that you need to do.";
  return [heading("Todos", about), form([what(), newDue], "Add", (body) => post("/api/todos", body).then(changed)), list];
}
