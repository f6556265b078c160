// How an answer came about.
import { get } from "./api.js";
import { badge, button, dollars, empty, field, figures, h, heading, loading, moment, number, pager } from "./dom.js";
import { drawer } from "./drawer.js";
import { placeOf, sourceView } from "./evidence.js";
import { markdown } from "./markdown.js";

const TITLE = "How it was answered";
const FRAME = ["name", "start", "seconds", "generations", "places", "answers"];
const time = (seconds) => (seconds < 1 ? `${Math.round(1000 * seconds)}\u00a0ms` : `${seconds.toFixed(2)}\u00a0s`);
const text = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 1));
const section = (title, ...content) => [h("h3", title), content];
const TONES = { answered: "good", searched: "", failed: "bad", over_budget: "bad" };
const PASSAGES_SHOWN = 5;

const toneOf = ({ status, is_doubted }) => (is_doubted ? "warn" : (TONES[status] ?? "warn"));
const standing = (each) => [each.errors.length > 0 && each.status !== "failed" && badge("A step failed", "bad"), badge(each.label, toneOf(each))];

/** The source takes the trace's place, which is kept as it was. */
function openPassage(each, place) {
  const body = document.querySelector(".drawer .trace");
  const back = button("‹ Back to the trace", () => drawer(TITLE, body), "link");
  drawer(place, h("p", back), sourceView(each.key, { quote: each.excerpt, page: each.page, line: each.line }));
}

function passage(each) {
  const place = placeOf({ ...each, source: each.source.split(/[\\/]/).filter(Boolean).pop() });
  const scores = Object.entries(each.scores ?? {}).map(([name, value]) => `${name} ${value.toFixed(2)}`);
  const verdict = each.verdict && badge(each.verdict.replace("dropped: ", ""), each.verdict === "used" ? "good" : "");
  const excerpt = each.key ? button(each.excerpt, () => openPassage(each, place), "link.excerpt") : h("p", each.excerpt);
  return h("li", h("div.grow", h("div.row", h("strong", place), verdict), excerpt, h("p.faint", scores.join(" · "))));
}

function passages(title, all, kind) {
  const rest = all.slice(PASSAGES_SHOWN);
  const list = (some) => h(`ul.list.${kind}`, some.map(passage));
  return all.length > 0 && section(title, list(all.slice(0, PASSAGES_SHOWN)), rest.length > 0 && folded(`${number(rest.length)} more`, () => list(rest)));
}

function detail(value) {
  if (!Array.isArray(value) || !value.length) return h("pre", text(value));
  if (value.every((each) => each?.excerpt != null)) return h("ul.list", value.map(passage));
  const inline = (each) => (each?.constructor === Object ? Object.entries(each).map(([name, part]) => `${name}: ${text(part).replace(/\s+/g, " ")}`).join(", ") : text(each));
  return h("pre", value.map(inline).join("\n"));
}

/** Its content is made when it is first opened. */
function folded(summary, make) {
  const node = h("details", { ontoggle: () => node.children.length === 1 && node.append(h("div.stack", make())) }, h("summary", summary));
  return node;
}

function timeline(steps, whole) {
  const share = (seconds) => `${(100 * seconds) / (whole || 1)}%`;
  const rows = steps.map((step) => {
    const bar = h("span.track", h("i", { style: { left: `min(${share(step.start ?? 0)}, 100% - 3px)`, width: share(step.seconds) } }));
    const details = Object.entries(step).filter(([name, value]) => !FRAME.includes(name) && value?.length !== 0);
    return folded([h("span.name", step.name), bar, h("span.number", time(step.seconds))], () => details.map(([name, value]) => h("div", h("p.faint", name), detail(value))));
  });
  return h("div.timeline", rows);
}

function request({ messages = [], input = [], system, tools = [], ...rest }, n, all) {
  const items = input.map((each) => (typeof each === "string" ? { role: "text", content: each } : { role: each.type, content: each.output, ...each }));
  const said = [...(system ? [{ role: "system", content: system }] : []), ...messages, ...items];
  const shown = folded(`Call ${n + 1} of ${all.length}, to ${rest.model}`, () => [
    said.map(({ role, content, ...more }) => h("div", h("p.faint", role), h("pre", text(content ?? more)))),
    h("div", h("p.faint", "settings and tools"), h("pre", text({ ...rest, tools: tools.map((each) => (each.function ?? each).name) }))),
  ]);
  shown.open = n === all.length - 1;
  return shown;
}

function view({ id, time: asked, question, steps, requests, summary, spent }) {
  const outcome = h(
    `div.card.stack.outcome.${toneOf(summary)}`,
    h("div.row", standing(summary).reverse()),
    summary.answer && h("div.reply", markdown(summary.answer)),
    summary.errors.map((each) => h("p.problem", each)),
    summary.why.length > 0 && h("div.why", h("strong", "Why"), summary.why.map((each) => h("p", each))),
  );
  const cost = spent.calls ? dollars(spent.cost) : dollars(0);
  return h(
    "div.stack.trace",
    h("div", h("h2.passage", question), h("p.faint", `${moment(asked)} · `, h("a", { href: `#traces/${id}`, target: "_blank" }, `Trace ${id}`))),
    outcome,
    figures([["Time", time(spent.seconds)], ["Model calls", number(spent.calls ?? 0)], ["Tokens", number(spent.input_tokens + spent.output_tokens)], ["Cost", cost]]),
    passages("Used", summary.used, "used"),
    passages("Dropped, and why", summary.dropped, "dropped"),
    section("Steps", timeline(steps, spent.seconds)),
    section("What the model saw", requests.length ? requests.map(request) : h("p.faint", "No language model was called.")),
  );
}

export const openTrace = (id) => drawer(TITLE, loading(async () => view(await get(`/api/traces/${encodeURIComponent(id)}/summary`))));

function row(each) {
  const about = [each.user, moment(each.time), time(each.seconds), each.tool].filter(Boolean).join(" · ");
  const opening = h("p.opening", each.status === "failed" ? each.errors[0] : each.answer);
  return h(`li.${toneOf(each)}`, h("div.grow", button(each.question, () => openTrace(each.trace), "link.title"), opening, h("p.faint", about)), standing(each));
}

/** With an id from the address, that trace is opened. */
export function tracesPage(id) {
  let typing;
  const oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => list.refresh(), 200);
  };
  const search = field("Search by question, person or id", "search", { type: "search", maxlength: 200, oninput });
  const list = loading(async (offset = 0) => {
    const found = await get(`/api/traces?${new URLSearchParams({ search: search.value, offset })}`);
    if (found.total) return [h("ul.list.traces", found.traces.map(row)), pager(found, list.refresh)];
    return search.value ? empty("No trace matches", "Try fewer words.") : empty("No traces yet", "Ask a question in the chat.");
  });
  if (id) queueMicrotask(() => openTrace(id));
  return [heading("Traces", "Every answer leaves a record of what was read, dropped and spent."), h("div.row", search), list];
}
