import { get, session } from "./api.js";
import { bars } from "./charts.js";
import { dollars, empty, figures, h, heading, loading, number, table } from "./dom.js";

export function usagePage() {
  const everyone = h("input", { type: "checkbox", onchange: () => spent.refresh() });
  const spent = loading(async () => {
    const { rows, calls, input_tokens, output_tokens, cost, limits } = await get(`/api/usage?everyone=${everyone.checked}`);
    const byDay = new Map();
    for (const row of rows) byDay.set(row.day, (byDay.get(row.day) ?? 0) + row.input_tokens + row.output_tokens);
    const limit = (each) => h("li", h("span.grow", each.setting), h("progress", { value: each.used, max: each.limit, "aria-label": each.setting }), `${number(each.used)} of ${number(each.limit)}`);
    const cells = rows.map((row) => [row.day, row.user, row.model, row.purpose, row.calls, row.input_tokens + row.output_tokens, dollars(row.unpriced_calls ? null : row.cost)]);
    const isPriced = rows.every((row) => !row.unpriced_calls);
    return [
      figures([["Calls", number(calls)], ["Tokens in", number(input_tokens)], ["Tokens out", number(output_tokens)], ["Cost", dollars(isPriced ? cost : null)]]),
      limits.length > 0 && [h("h2", "Limits"), h("ul.list", limits.map(limit))],
      rows.length
        ? [h("h2", "Tokens by day"), h("div.card", bars([...byDay].sort())), table(["Day", "User", "Model", "For", "Calls", "Tokens", "Cost"], cells)]
        : empty("Nothing was spent", session.model === "none" ? "This server answers with its local models, which cost nothing." : "Calls to the language model will show here."),
    ];
  });
  return [heading("Usage", "What language models were given and cost in the last 30 days."), session.admin && h("label.check", everyone, "Everyone's"), spent];
}
