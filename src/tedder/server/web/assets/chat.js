// The chat page.
import { shownAnswer, shownDraft } from "./answer.js";
import { openChatList } from "./chat_list.js";
import { chooseSources, listed } from "./chat_sources.js";
import { choose, open, openChat, refresh, removeExchange, send, showEarlier, watch } from "./conversation.js";
import { button, count, h, problem, put, toast, waiting } from "./dom.js";
import { marks } from "./marks.js";

const SUGGESTIONS = ["What files do you have?", "What is on my list?", "What do you remember about me?"];
const NEAR_END = 160;
const ERASED = "This answer was removed, since a source of it has been changed or removed.";

// These outlast a visit to another page, and so does a message that is half typed.
const box = h("textarea", { rows: 1, maxlength: 4000, "aria-label": "Your message", placeholder: "Ask about your files", onkeydown });
const [title, intro, scope] = [h("p.title.grow"), h("div.intro"), h("div.row.scope")];
const log = h("div.log", { role: "log" });
const bar = h("header.row.chat-bar", title, button("Chats", openChatList, "quiet"), button("New chat", () => (box.focus(), openChat()), "quiet"));
const composer = h("div.composer", scope, h("form", { onsubmit }, box, h("button.primary", "Ask")));
const page = h("div.chat", bar, intro, log, composer);
let turns = new Map();

/** Only if what it shows has changed, so that a selection, a sorted table or a correction being typed stays. */
function update(node, state, content) {
  const shown = JSON.stringify(state);
  if (node.shown !== shown) put(Object.assign(node, { shown }), content());
}

const toEnd = () => scrollTo(0, document.documentElement.scrollHeight);

/** Whether the server took it. Without `within`, it keeps to what the chat has chosen. */
function ask(question, within) {
  const sent = send(question, within);
  toEnd();
  return sent.then(() => true, (error) => (toast(error.message, "bad"), false));
}

async function onsubmit(event) {
  event.preventDefault();
  const question = box.value.trim();
  box.value = "";
  if (question && !(await ask(question))) box.value = `${question}\n${box.value}`.trim();
}

function onkeydown(event) {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) onsubmit(event);
}

function welcome({ ready, reading }) {
  if (ready) {
    const suggested = SUGGESTIONS.map((text) => button(text, () => ask(text)));
    return h("div.welcome", h("h1", "What would you like to know?"), h("p.faint", `Tedder answers from ${count(ready, "source")}, and shows its work.`), h("div.row", suggested));
  }
  if (reading) return h("div.welcome", h("h1", "Reading your files"), h("p.faint", "Each can be asked about as soon as it has been read."));
  const step = (name, text) => h("li", h("strong", name), h("span.faint", text));
  const steps = [
    step("Add your files", "PDFs, Office files, spreadsheets, logs or web pages. Drop them anywhere on this page."),
    step("Ask a question", "Such as “When is the rent due?” or “How many orders went to Leeds?”"),
    step("Check the answer", "Open a citation to see the passage, or a count to see its rows."),
  ];
  return h("div.welcome", h("h1", "Welcome to Tedder"), h("ol.steps", steps), h("a.button.primary", { href: "#sources" }, "Add files"));
}

function reply(exchange, { draft, unstored, isQueued }) {
  if (exchange.status === "pending") return [draft && shownDraft(draft), waiting(isQueued ? "Waiting for the answer above" : draft ? "Writing" : "Reading")];
  if (exchange.shown) return shownAnswer(exchange.shown, { ask, chooseSources, extra: marks(exchange) });
  if (exchange.is_secret) return unstored ? shownAnswer(unstored, { ask }) : shownDraft(exchange.text);
  const again = button("Ask again", async () => (await ask(exchange.question)) && removeExchange(exchange));
  return [exchange.error ? problem({ message: exchange.error }) : h("p.faint", ERASED), h("div.row", again)];
}

function asked(exchange) {
  const discard = () => (exchange.status === "pending" || confirm("Delete this question, its answer and its trace?")) && removeExchange(exchange);
  const within = exchange.within.length > 0 && h("p.faint.within", `Only ${listed(exchange.within)}`);
  return [exchange.id && button("Delete", discard, "quiet", "Delete this question"), h("p.question", exchange.question), within];
}

/** Returns the turns whose replies have just come. */
function drawTurns(exchanges) {
  const first = exchanges.find((each) => each.status === "pending");
  const [kept, ended] = [new Map(), []];
  for (const exchange of exchanges) {
    const turn = turns.get(exchange.id) ?? turns.get(exchange) ?? h("div.turn", h("div.asked"), h("article.answer.stack"));
    const isPending = exchange.status === "pending";
    const live = { draft: isPending && open.drafts[exchange.id], unstored: open.unstored[exchange.id], isQueued: isPending && exchange !== first };
    if (turn.lastChild.ariaBusy && !isPending) ended.push(turn);
    update(turn.firstChild, [exchange.id, exchange.question, isPending], () => asked(exchange));
    update(turn.lastChild, [exchange.status, !exchange.shown, exchange.mark, live], () => reply(exchange, live));
    turn.lastChild.ariaBusy = isPending ? "true" : null;
    kept.set(exchange.id ?? exchange, turn);
  }
  const nodes = [...(turns = kept).values()];
  for (const old of [...log.children]) if (!nodes.includes(old)) old.remove();
  nodes.forEach((node, n) => log.children[n] === node || log.insertBefore(node, log.children[n] ?? null));
  return ended;
}

function shownIntro(isEmpty) {
  if (!open.isLoaded) return open.error ? [problem(open.error), button("Try again", refresh)] : waiting();
  return isEmpty ? open.files && welcome(open.files) : open.has_earlier && button("Show earlier questions", showEarlier, "quiet");
}

function shownScope({ within, files, error, isLoaded }) {
  const all = files?.ready > 1 ? `All ${count(files.ready, "source")}` : "1 source";
  return [
    files?.ready > 0 && button(within.length ? `Only ${listed(within)}` : all, chooseSources, within.length ? "chip.chosen" : "chip", "Choose sources"),
    within.length > 0 && button("Use all", () => choose([]), "quiet"),
    files?.reading > 0 && h("a.badge.busy", { href: "#sources", role: "status" }, `${count(files.reading, "file is", "files are")} still being read`),
    error && isLoaded && h("span.note", { role: "status" }, error.message),
  ];
}

function draw() {
  const exchanges = [...open.exchanges, ...open.sending.filter(({ id }) => !open.exchanges.some((each) => each.id === id))];
  const isAtEnd = !log.children.length || scrollY + innerHeight > document.documentElement.scrollHeight - NEAR_END;
  const [height, last] = [page.offsetHeight, log.lastChild];
  put(title, open.isLoaded && open.chat?.name);
  update(intro, [open.isLoaded, open.error?.message, !exchanges.length && open.files, open.has_earlier], () => shownIntro(!exchanges.length));
  update(scope, [open.within, open.files, open.error?.message, open.isLoaded], () => shownScope(open));
  const wasWaiting = log.querySelector("[aria-busy].answer");
  const ended = drawTurns(exchanges);
  log.ariaBusy = open.isLoaded ? null : "true";
  const isGrowing = (wasWaiting || last !== log.lastChild) && height !== page.offsetHeight;
  if (!page.isConnected || !isAtEnd || !isGrowing || !exchanges.length) return;
  toEnd();
  // A long answer is read from its start.
  if (ended[0] && ended[0].getBoundingClientRect().top < parseFloat(getComputedStyle(ended[0]).scrollMarginTop)) ended[0].scrollIntoView();
}

export function chatPage() {
  watch({ draw, isShown: () => page.isConnected });
  draw();
  return page;
}
