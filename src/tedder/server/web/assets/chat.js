// The conversation. It lasts as long as the browser's tab.
import { ask, get } from "./api.js";
import { bars } from "./charts.js";
import { badge, button, count, dollars, h, loading, problem, put, waiting } from "./dom.js";
import { openRows, openSource, placeOf } from "./evidence.js";
import { clearChat, clearEveryChat, keepChat, keptChat } from "./kept_chat.js";
import { openTrace } from "./trace.js";

const EXCHANGES_SENT = 10;
const SUGGESTIONS = ["Summarise the files", "What is on my list?", "What do you remember about me?"];
const log = h("div.log", { role: "log" });

function welcome() {
  const step = (title, ...text) => h("li", h("strong", title), h("span.faint", text));
  return loading(async () => {
    const { total } = await get("/api/sources");
    if (total) {
      const suggested = SUGGESTIONS.map((text) => button(text, () => send(text)));
      return h("div.welcome", h("h1", "What would you like to know?"), h("p.faint", `Tedder answers from ${count(total, "source")}, and shows its work.`), h("div.row", suggested));
    }
    const steps = [
      step("Add your files", "PDFs, Office files, spreadsheets, logs or web pages. Drop them anywhere on this page."),
      step("Ask a question", "Such as “When is the rent due?” or “How many orders went to Leeds?”"),
      step("Check the answer", "Open a citation to see the passage, or a count to see its rows."),
    ];
    return h("div.welcome", h("h1", "Welcome to Tedder"), h("ol.steps", steps), h("a.button.primary", { href: "#sources" }, "Add files"));
  });
}

/** A bracketed number that a quote holds after the same word is the document's own, and stays text. */
function withMarkers(text, open, citations) {
  return text.split(/( ?\[\d+\])/).map((part, n, parts) => {
    const cited = n % 2 && Number(part.match(/\d+/));
    if (!cited || cited > citations.length) return part;
    const before = parts[n - 1].slice(-12);
    const isQuoted = before && citations.some(({ quote }) => quote.includes(before + part));
    return isQuoted ? part : button(cited, () => open(cited - 1), "marker", `Citation ${cited}`);
  });
}

/** Code, titles and quoted sentences are set apart. All of it stays text. */
function blocks(text, marked) {
  return text.split(/^(`{3,})[^\n]*\n([^]*?)\n\1$/m).map((part, n) => {
    if (n % 3) return n % 3 === 2 && h("pre", part);
    return part.split(/\n\n+/).map((each) => each.trim()).filter(Boolean).map((each) => {
      if (/^\*\*[^*\n]+\*\*$/.test(each)) return h("p.text", h("strong", each.slice(2, -2)));
      if (each.startsWith("> ")) return h("p.text.faint", marked(each.slice(2)));
      return h(text.split("\n\n> ")[0].length < 60 ? "p.text.short" : "p.text", marked(each));
    });
  });
}

function shownAnswer(answer) {
  const open = (n) => openSource(answer.cited[n], answer.citations[n]);
  const isCharted = answer.groups.length > 1 && answer.groups.every(([, figure]) => typeof figure === "number");
  // The query has a button of its own, and a chart says what its list would.
  const lines = answer.answer.split("\n").filter((line) => !(answer.query && line.startsWith("Query: ")) && !(isCharted && line.startsWith("- ")));
  const { calls, input_tokens, output_tokens, cost } = answer.usage;
  const text = lines.join("\n").trim().replace(" with `tedder add PATH`.", " under Sources.");
  const cited = answer.citations.map((each, n) => h("li", button([h("span.marker", n + 1), h("span.place", placeOf(each)), h("span.quote", each.quote)], () => open(n), "citation")));
  return [
    blocks(text, (part) => withMarkers(part, open, answer.citations)),
    isCharted && bars(answer.groups),
    answer.query && h("p.faint", `Computed as ${answer.query}.`),
    answer.understood && h("p.faint", `Read as: ${answer.understood}`),
    answer.notes.map((note) => h("p.note", note)),
    cited.length > 0 && !isCharted && h("ol.citations", cited),
    h(
      "div.row.grounds",
      answer.exact && badge("Exact", "good"),
      answer.doubts.length > 0 && badge("Not exact", "warn"),
      answer.status === "over_budget" && badge("Over budget", "warn"),
      answer.coverage && button(`See the ${count(answer.coverage.matched, "matching row")}`, () => openRows(answer), "link"),
      button("How it was answered", () => openTrace(answer.trace), "link"),
      calls > 0 && h("span.faint", `${count(input_tokens + output_tokens, "token")}, ${dollars(cost)}`),
    ),
  ];
}

async function send(question) {
  const reply = h("article.answer.stack", { "aria-busy": "true" }, waiting("Reading"));
  const follow = () => reply.scrollIntoView({ block: "nearest" });
  document.querySelector(".welcome")?.parentNode.remove();
  log.append(h("p.question", question), reply);
  follow();
  try {
    const history = keptChat().slice(-EXCHANGES_SENT).map(([asked, said]) => [said.understood ?? asked, said.answer, said.trace]);
    const answer = await ask(question, history, (draft) => (put(reply, h("p.text", draft), waiting("Writing")), follow()));
    answer.is_secret ? clearEveryChat() : keepChat(question, answer);
    put(reply, shownAnswer(answer));
  } catch (error) {
    put(reply, problem(error), h("div.row", button("Ask again", () => send(question))));
  }
  reply.ariaBusy = null;
  follow();
}

function startAfresh() {
  clearChat();
  if (log.children.length) log.before(welcome());
  log.replaceChildren();
}

export function chatPage() {
  const box = h("textarea", { rows: 1, maxlength: 4000, "aria-label": "Your message", placeholder: "Ask about your files" });
  const onsubmit = (event) => {
    event.preventDefault();
    if (box.value.trim()) send(box.value.trim());
    box.value = "";
  };
  const composer = h("form.composer", { onsubmit }, box, h("button.primary", "Ask"), button("New chat", startAfresh, "quiet"));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) onsubmit(event);
  });
  if (!log.children.length) log.append(...keptChat().flatMap(([asked, said]) => [h("p.question", asked), h("article.answer.stack", shownAnswer(said))]));
  requestAnimationFrame(() => log.lastChild?.scrollIntoView({ block: "nearest" }));
  return h("div.chat", !log.children.length && welcome(), log, composer);
}
