// How an answer came about.
import { get } from "./api.js";
import { badge, button, dollars, empty, figures, h, heading, loading, moment, number } from "./dom.js";
import { drawer } from "./drawer.js";
import { placeOf } from "./evidence.js";

const FRAME = ["name", "start", "seconds", "generations", "places", "answers"];
const time = (seconds) => (seconds < 1 ? `${Math.round(1000 * seconds)} ms` : `${seconds.toFixed(2)} s`);
const text = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 1));
const section = (title, ...content) => [h("h3", title), content];

function passage(each) {
  const place = placeOf({ ...each, source: each.source.split(/[\\/]/).filter(Boolean).pop() });
  const scores = Object.entries(each.scores ?? {}).map(([name, value]) => `${name} ${value.toFixed(2)}`);
  const verdict = each.verdict && badge(each.verdict.replace("dropped: ", ""), each.verdict === "used" ? "good" : "");
  return h("li", h("div.grow", h("div.row", h("strong", place), verdict), h("p", each.excerpt), h("p.faint", scores.join(" · "))));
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

function view({ question, steps, requests }) {
  const whole = Math.max(0, ...steps.map((step) => (step.start ?? 0) + step.seconds));
  const spent = Object.assign({ calls: 0, input_tokens: 0, output_tokens: 0, cost: 0 }, ...steps.filter((step) => ["outcome", "usage"].includes(step.name)));
  const candidates = steps.flatMap((step) => step.candidates ?? []).filter((each) => each?.verdict);
  const [used, dropped] = [true, false].map((wanted) => candidates.filter((each) => (each.verdict === "used") === wanted));
  return [
    h("p.query", question),
    figures([["Time", time(whole)], ["Model calls", number(spent.calls)], ["Tokens", number(spent.input_tokens + spent.output_tokens)], ["Cost", dollars(spent.cost)]]),
    section("Steps", timeline(steps, whole)),
    section("What the model saw", requests.length ? requests.map(request) : h("p.faint", "No language model was called.")),
    used.length > 0 && section("Used", h("ul.list", used.map(passage))),
    dropped.length > 0 && section("Dropped, and why", h("ul.list", dropped.map(passage))),
  ];
}

export const openTrace = (id) => drawer("How it was answered", loading(async () => view(await get(`/api/traces/${id}`))));

export function tracesPage() {
  const row = (each) =>
    h("li", h("div.grow", button(each.question, () => openTrace(each.trace), "link.title"), h("p.faint", `${each.user} · ${moment(each.time)} · ${time(each.seconds)}`)), each.tool && badge(each.tool), each.status && each.status !== "answered" && badge(each.status.replace("_", " "), "warn"));
  return [
    heading("Traces", "Every answer leaves a record of what was read, dropped and spent."),
    loading(async () => {
      const found = await get("/api/traces");
      return found.length ? h("ul.list", found.map(row)) : empty("No traces yet", "Ask a question in the chat.");
    }),
  ];
}
