import { get, post, remove, session } from "./api.js";
import { badge, button, edit, empty, field, form, h, heading, loading, pager, toast } from "./dom.js";

const SIZE = 50;

export function todosPage() {
  const fields = (todo = {}) => [field("Something to do", "text", { value: todo.text, required: true }), field("Due", "due", { type: "date", value: todo.due })];
  const changed = () => list.refresh();

  function row(todo) {
    const path = `/api/todos/${todo.id}`;
    const onchange = (event) => post(path, { done: event.target.checked }).catch((error) => toast(error.message, "bad")).then(changed);
    const made = h(
      todo.done ? "li.past" : "li",
      h("label.check.grow", h("input", { type: "checkbox", checked: Boolean(todo.done), "aria-label": todo.text, onchange }), h("span.title", todo.text)),
      todo.user !== session.user && badge(todo.user),
      todo.due && badge(`due ${todo.due}`, !todo.done && new Date(`${todo.due}T23:59`) < new Date() ? "warn" : ""),
      button("Edit", () => edit(made, fields(todo), ({ text, due }) => post(path, { text, due: due === todo.due ? null : due }).then(changed)), "quiet"),
      button("Remove", () => remove(path).then(changed), "quiet"),
    );
    return made;
  }

  let at = 0;
  const list = loading(async (wanted = at) => {
    const found = await get("/api/todos");
    const offset = (at = wanted < found.length ? wanted : Math.max(0, wanted - SIZE));
    if (!found.length) return empty("Nothing to do", "Add something above, or say “put milk on my list” in the chat.");
    return [h("ul.list", found.slice(offset, offset + SIZE).map(row)), pager({ offset, size: SIZE, total: found.length }, list.refresh)];
  });
  return [heading("Todos", "Tedder also adds what you say that you need to do."), form(fields(), "Add", (body) => post("/api/todos", body).then(changed)), list];
}
