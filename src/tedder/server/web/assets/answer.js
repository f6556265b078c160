// An answer, with its citations and what stands behind it.
import { bars } from "./charts.js";
import { badge, button, count, dollars, h } from "./dom.js";
import { openSource, placeOf } from "./evidence.js";
import { openRows } from "./rows.js";
import { openTrace } from "./trace.js";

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

export const shownDraft = (text) => blocks(text, (part) => part);

/** `actions` are `ask(question, within)`, `chooseSources()` and `extra`, a node for the footer. */
export function shownAnswer(answer, actions = {}) {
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
      actions.extra,
    ),
  ];
}
