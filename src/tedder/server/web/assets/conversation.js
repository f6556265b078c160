// The open chat, as the server has it. The tab keeps only its id.
import { events, get, post, remove, session } from "./api.js";
import { toast } from "./dom.js";

const SHOWN = 50;
const POLL_MS = 5000;
const BUSY_POLL_MS = 1000;
const tabs = new BroadcastChannel("chats");
const key = () => `chat ${session.channel ?? ""}`;
const blank = () => ({ chat: null, exchanges: [], has_earlier: false, version: "", within: [], most: SHOWN, error: null, drafts: {}, unstored: {} });

/** `unstored` holds the replies that only this tab has: those that list what might be forgotten. */
export const open = { ...blank(), id: null, files: null, isLoaded: false, sending: [] };
let view = { draw() {}, isShown: () => false };
let [latest, loaded, timer, following, sent] = [0, null, null, null, Promise.resolve()];

export const pathOf = (exchange) => `/api/chats/${open.id}/exchanges/${exchange.id}`;
const remember = (id) => sessionStorage.setItem(key(), (open.id = id));

/** A new tab opens the chat that was used last. What was loaded before may have been forgotten since. */
export function watch(shown) {
  view = shown;
  open.id ??= sessionStorage.getItem(key()) ?? "latest";
  Object.assign(open, { isLoaded: false, exchanges: [], version: "", unstored: {} });
  refresh();
}

/** With no id, a new one. */
export function openChat(id = "") {
  following?.stop.abort();
  Object.assign(open, blank(), { isLoaded: !id, sending: [] });
  remember(id);
  view.draw();
  return refresh();
}

/** Only the latest load counts, and the earlier ones wait for it. */
export function refresh() {
  const turn = ++latest;
  clearTimeout(timer);
  return (loaded = get(`/api/chat?id=${encodeURIComponent(open.id)}&most=${open.most}&known=${open.version}`, true)
    .catch((error) => ({ error }))
    .then((found) => (turn === latest ? take(found) : loaded)));
}

function take(found) {
  Object.assign(open, { error: null }, found);
  if (found.exchanges) {
    if (found.chat || open.id) open.within = found.chat?.within ?? [];
    open.isLoaded = true;
    if (open.id !== (found.chat?.id ?? "")) remember(found.chat?.id ?? "");
  }
  open.sending = open.sending.filter((each) => !each.id || found.error);
  const next = open.exchanges.find((each) => each.status === "pending");
  if (following && following.id !== next?.id && !open.exchanges.some((each) => each.id === following.id)) following.stop.abort();
  if (next && !following && !found.error) {
    const stop = new AbortController();
    follow(next.id, events("GET", `${pathOf(next)}/events`, undefined, stop.signal), stop);
  }
  timer = setTimeout(refreshIfSeen, open.files?.reading ? BUSY_POLL_MS : POLL_MS);
  view.draw();
}

const refreshIfSeen = () => !document.hidden && view.isShown() && refresh();
document.addEventListener("visibilitychange", refreshIfSeen);
tabs.onmessage = refreshIfSeen;

/** After a change made here, which the other tabs are to show too. */
export const changed = () => (tabs.postMessage(null), refresh());

/** One answer at a time, since a browser has few connections to a server. */
async function follow(id, stream, stop) {
  following = { id, stop };
  let isEnded = false;
  try {
    for await (const [name, data] of stream) {
      if (name === "draft") (open.drafts[id] = data.text), view.draw();
      if (name === "answer" && data.is_secret) showOnce(id, data);
      isEnded ||= name === "answer" || name === "error";
    }
  } catch {
    // The next poll takes it up again.
  }
  following = null;
  if (isEnded || stop.signal.aborted) await changed();
  delete open.drafts[id];
}

function showOnce(id, reply) {
  open.unstored = reply.status === "answered" ? {} : { [id]: reply };
  if (reply.status === "answered") toast(reply.answer);
}

/** Questions go in the order in which they were typed. It settles once the server has this one. */
export function send(question, within = open.within) {
  const waiting = { question, within, status: "pending" };
  open.sending.push(waiting);
  view.draw();
  const sending = sent.then(async () => {
    if (!open.isLoaded) await loaded;
    if (!open.sending.includes(waiting)) return;
    const [stop, chat] = [new AbortController(), open.id === "latest" ? "" : open.id];
    const stream = events("POST", "/api/ask", { question, within, chat }, stop.signal);
    try {
      const [, asked] = (await stream.next()).value ?? [];
      if (!asked) throw new Error("The connection broke. Ask again if the question does not appear.");
      if (!open.sending.includes(waiting)) return stop.abort();
      waiting.id = asked.exchange;
      remember(asked.chat);
      following ? stop.abort() : follow(asked.exchange, stream, stop);
    } catch (error) {
      open.sending = open.sending.filter((each) => each !== waiting);
      throw error;
    } finally {
      await changed();
    }
  });
  sent = sending.catch(() => {});
  return sending;
}

export async function choose(within) {
  if (open.chat) await post(`/api/chats/${open.id}`, { within });
  open.within = within;
  await changed();
}

export const removeExchange = (exchange) => remove(pathOf(exchange)).then(changed);

export function showEarlier() {
  open.most += SHOWN;
  return refresh();
}
