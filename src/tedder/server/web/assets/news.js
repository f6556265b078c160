// Reminders as they come, and lists that keep up with the server.
import { post, session } from "./api.js";
import { loading, toast } from "./dom.js";

const NEWS_MS = 5000;
const lists = new Set();

// The server tells each only once, so the tab keeps it until it is dismissed, through a change of channel too.
const unread = () => JSON.parse(sessionStorage.getItem("news") ?? "[]");
const keep = (news) => sessionStorage.setItem("news", JSON.stringify(news));

function show({ id, text, channel }) {
  const place = channel === session.channel ? "" : ` (in ${channel ?? "private"})`;
  toast(text + place, "news").addEventListener("close", () => keep(unread().filter((each) => each.id !== id)));
}

async function tellNews() {
  // What is taken is not told again, so it is taken only while somebody can see it.
  const found = !document.hidden && (await post("/api/news", {}, true).catch(() => null));
  if (!found) return;
  session.zone = found.zone;
  found.news.forEach(show);
  if (found.news.length) keep([...unread(), ...found.news]);
  for (const list of lists) list.isConnected ? list.check() : lists.delete(list);
}

export function watchNews() {
  document.addEventListener("visibilitychange", tellNews);
  unread().forEach(show);
  tellNews();
  setInterval(tellNews, NEWS_MS);
}

/** Like `loading`, and drawn again when what `read(isQuiet)` gives has changed. */
export function live(read, draw, isResting = () => false) {
  let shown;
  const list = loading(async (isQuiet = false) => {
    const found = await read(isQuiet);
    shown = JSON.stringify(found);
    return draw(found);
  });
  list.check = async () => {
    const found = !isResting() && (await read(true).catch(() => null));
    if (found && JSON.stringify(found) !== shown) list.refresh(true);
  };
  lists.add(list);
  return list;
}
