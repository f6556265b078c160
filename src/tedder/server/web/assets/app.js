// The frame: the pages by their address, and who is signed in.
import { get, leave, remove, session } from "./api.js";
import { chatPage } from "./chat.js";
import { button, h, problem, put } from "./dom.js";
import { evalsPage } from "./evals.js";
import { jobsPage } from "./jobs.js";
import { memoriesPage } from "./memories.js";
import { watchNews } from "./news.js";
import { sourcesPage } from "./sources.js";
import { todosPage } from "./todos.js";
import { tracesPage } from "./trace.js";
import { usagePage } from "./usage.js";

const PAGES = {
  chat: ["Chat", chatPage],
  sources: ["Sources", sourcesPage],
  memories: ["Memories", memoriesPage],
  todos: ["Todos", todosPage],
  jobs: ["Jobs", jobsPage],
  traces: ["Traces", tracesPage],
  usage: ["Usage", usagePage],
  evals: ["Evals", evalsPage],
};
const main = document.querySelector("main");
const tabs = new BroadcastChannel("user");

/** What follows a page's name in the address, as in `#traces/ID`, is given to the page. */
function show() {
  const [wanted, ...ids] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(PAGES, wanted) ? wanted : "chat";
  const links = Object.entries(PAGES).map(([each, [title]]) => h("a", { href: `#${each}`, "aria-current": each === name && "page" }, title));
  put(document.querySelector("nav"), links);
  document.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "center" });
  document.querySelector(".drawer").close();
  document.title = `${PAGES[name][0]} · Tedder`;
  put(main, PAGES[name][1](...ids.filter(Boolean)));
  (main.querySelector("textarea") ?? main).focus({ preventScroll: true });
}

function moveTo(channel) {
  channel ? sessionStorage.setItem("channel", channel) : sessionStorage.removeItem("channel");
  location.reload();
}

async function signOut() {
  await remove("/signin");
  tabs.postMessage(null);
  leave(true);
}

/** What the tab kept for an earlier user goes, and so do the other tabs' pages for them. */
function claimTabs(user) {
  if ((sessionStorage.getItem("user") ?? user) !== user) return leave(false);
  sessionStorage.setItem("user", user);
  tabs.onmessage = ({ data }) => data === user || leave(data === null);
  tabs.postMessage(user);
}

function showWho(me) {
  const places = [h("option", { value: "" }, "In private"), me.channels.map((each) => h("option", { value: each, selected: each === session.channel }, `In ${each}`))];
  put(
    document.querySelector(".who"),
    h("span.name", me.user),
    me.channels.length > 0 && h("select", { "aria-label": "Conversation", onchange: (event) => moveTo(event.target.value) }, places),
    me.signed_in && button("Sign out", signOut, "quiet"),
  );
}

try {
  showWho(Object.assign(session, await get("/api/me")));
  claimTabs(session.user);
  addEventListener("hashchange", show);
  show();
  watchNews();
} catch (error) {
  if (session.channel) moveTo(null);
  put(main, problem(error), button("Try again", () => location.reload()));
}
