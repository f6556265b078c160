// What language models were given and cost, and how much of each limit is left.
import { get, post, session } from "./api.js";
import { badge, empty, figures, h, heading, loading, moment, number } from "./dom.js";
import { resultChart } from "./result_charts.js";
import { heldTable } from "./tables.js";

const PERIODS = { 1: "Today (UTC)", 7: "Last 7 days", 30: "Last 30 days", 365: "Last year" };
const NEARLY = 0.8;
const COLUMNS = { day: "Day (UTC)", user: "User", model: "Model", purpose: "For", calls: "Calls", input_tokens: "Tokens in", output_tokens: "Tokens out", cost: "Cost" };
const WHOLE = { decimals: 0, has_separators: true };

function limit({ setting, limit: most, used, is_spent, text }) {
  const [period, kind] = setting.split("_");
  const name = period === "daily" ? `Your ${kind} today` : `Everyone's ${kind} in all`;
  const share = is_spent ? 1 : used / most;
  const tone = is_spent ? "bad" : share >= NEARLY ? "warn" : "good";
  const next = period === "daily" ? `It starts again on ${moment(new Date().setUTCHours(24, 0, 0, 0))}.` : "Whoever runs this server can raise it.";
  return h(
    `li.limit.${tone}`,
    h("strong", name),
    tone !== "good" && badge(is_spent ? "Spent" : "Nearly spent", tone),
    h("span.grow.number", text),
    h("span.meter", { role: "meter", "aria-label": name, "aria-valuenow": Math.round(100 * share) }, h("i", { style: { width: `${100 * share}%` } })),
    is_spent && h("p.faint", `Too little is left for another call to the language model. ${next}`),
  );
}

function details(rows) {
  const byDay = new Map();
  for (const row of rows) byDay.set(row.day, (byDay.get(row.day) ?? 0) + row.input_tokens + row.output_tokens);
  const labels = [...byDay.keys()].sort().reverse();
  const columns = Object.entries(COLUMNS).map(([key, name]) => ({ name, figures: typeof rows[0][key] === "number" && WHOLE }));
  const cells = rows.toReversed().map((row) => Object.keys(COLUMNS).map((key) => row[key]));
  const file = (ordered) => post("/api/results/csv", { columns: Object.values(COLUMNS), units: columns.map(() => ""), rows: ordered });
  return [
    h("h2", "Tokens by day"),
    h("div.card", resultChart({ labels, unit: "tokens", series: [{ name: "Tokens", values: labels.map((day) => byDay.get(day)) }] })),
    heldTable(columns, cells, "usage", file),
  ];
}

export function usagePage() {
  const onchange = () => spent.refresh();
  const everyone = h("input", { type: "checkbox", onchange });
  const days = h("select", { "aria-label": "Period", onchange }, Object.entries(PERIODS).map(([value, name]) => h("option", { value, selected: value === "30" }, name)));
  const spent = loading(async () => {
    const { rows, calls, input_tokens, output_tokens, cost, notes, limits } = await get(`/api/spending?days=${days.value}&everyone=${everyone.checked}`);
    const [known, unpriced] = cost.split(" + ");
    return [
      figures([["Calls", number(calls)], ["Tokens in", number(input_tokens)], ["Tokens out", number(output_tokens)], ["Cost", [known, unpriced && h("div.faint", ` + ${unpriced}`)]]]),
      notes.map((note) => h("p.note", note)),
      limits.length > 0 && [h("h2", "Limits"), h("ul.list", limits.map(limit))],
      rows.length ? details(rows) : empty("Nothing was spent", session.model === "none" ? "This server answers with its local models, which cost nothing." : "Calls to the language model will show here."),
    ];
  });
  return [heading("Usage", "What language models were given, and what that cost in US dollars."), h("div.row", days, session.admin && h("label.check", everyone, "Everyone's")), spent];
}
