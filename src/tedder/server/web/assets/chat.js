// The conversation. It lasts as long as the browser's tab.
import { shownAnswer } from "./answer.js";
import { ask, get } from "./api.js";
import { button, count, h, loading, problem, put, waiting } from "./dom.js";
import { clearChat, clearEveryChat, keepChat, keptChat } from "./kept_chat.js";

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
