// The panel of stored chats.
import { get, post, remove } from "./api.js";
import { changed, openChat, open } from "./conversation.js";
import { button, edit, empty, field, h, loading, moment, pager } from "./dom.js";
import { drawer } from "./drawer.js";

export function openChatList() {
  const search = field("Search your chats", "q", { type: "search", maxlength: 200, oninput: () => list.refresh(0) });
  const both = () => Promise.all([list.refresh(), changed()]);
  let at = 0;

  function row({ id, name, found, updated }) {
    const path = `/api/chats/${id}`;
    const show = () => (made.closest("dialog").close(), openChat(id));
    const rename = () => edit(made, field("Name", "name", { value: name, maxlength: 80 }), (body) => post(path, body).then(both));
    const discard = () => confirm(`Delete “${name}” and its traces? Memories, todos and eval cases made from it stay.`) && remove(path).then(both);
    const made = h(
      id === open.id ? "li.current" : "li",
      { "data-key": id },
      h("div.grow", button(name, show, "link.title"), found && found !== name && h("p.faint", found), h("p.faint", moment(updated * 1000))),
      h("div.actions", button("Rename", rename, "quiet", `Rename ${name}`), button("Delete", discard, "quiet", `Delete ${name}`)),
    );
    return made;
  }

  const list = loading(async (offset = at) => {
    const found = await get(`/api/chats?q=${encodeURIComponent(search.value)}&offset=${offset}`, true);
    at = found.offset;
    if (!found.total) return search.value ? empty("No chat holds those words", "Try fewer.") : empty("No chats yet", "Each one is kept here from its first question.");
    return [h("ul.list.chats", found.chats.map(row)), pager(found, list.refresh)];
  });
  drawer("Your chats", search, list);
  search.focus();
}
