// Reminders, as they come.
import { post } from "./api.js";
import { toast } from "./dom.js";

const NEWS_MS = 15000;

async function tellNews() {
  // What is taken is not told again, so it is taken only while somebody can see it.
  if (!document.hidden) for (const text of await post("/api/news", {}, true).catch(() => [])) toast(text, "news");
}

export function watchNews() {
  document.addEventListener("visibilitychange", tellNews);
  tellNews();
  setInterval(tellNews, NEWS_MS);
}
