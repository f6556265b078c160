// An answer, with how far to trust it, its citations and what stands behind it.
import { badge, button, count, dollars, h } from "./dom.js";
import { openSource, placeOf } from "./evidence.js";
import { inline, markdown } from "./markdown.js";
import { shownResult } from "./result.js";
import { openRows } from "./rows.js";
import { openTrace } from "./trace.js";

const CITATIONS_SHOWN = 5;
const FLAG = / \((unsupported|unverified)\)/;
/** What a flag is about reaches back to the last of these. */
const STARTS = { unsupported: /[.!?。]\s+(?=\S)|\n/g, unverified: /\s/g };

/** Each flag becomes a badge, and its sentence or figure is marked. `parts` are strings and elements. */
function flagged(parts) {
  const made = [];
  for (const part of parts) {
    if (typeof part !== "string") made.push(part);
    else part.split(FLAG).forEach((piece, n) => made.push(...(n % 2 ? [h("mark.doubted", takeClaim(made, piece)), badge(piece, "warn")] : [piece])));
  }
  return made;
}

/** Takes from the end of `parts` all that follows the last start. */
function takeClaim(parts, flag) {
  const claim = [];
  const hasWords = () => claim.some((each) => (typeof each === "string" ? /[\p{L}\p{N}]/u.test(each) : !each.matches(".marker")));
  while (parts.length && !parts.at(-1).matches?.(hasWords() ? ".badge, .marker.last" : ".badge")) {
    const part = parts.pop();
    const start = typeof part === "string" && [...(hasWords() ? `${part}.` : part).matchAll(STARTS[flag])].at(-1);
    if (start) {
      parts.push(part.slice(0, start.index + start[0].length));
      return [part.slice(start.index + start[0].length), claim];
    }
    claim.unshift(part);
  }
  return claim;
}

/** A bracketed number that a quote holds after the same word is the document's own, and stays text. */
function withMarkers(text, citations, marker) {
  return text.split(/( ?\[\d+\])/).map((part, n, parts) => {
    const cited = n % 2 && Number(part.match(/\d+/));
    if (!cited || cited > citations.length) return part;
    const before = parts[n - 1].slice(-12);
    if (before && citations.some(({ quote }) => quote.includes(before + part))) return part;
    const made = marker(cited);
    made.classList.toggle("last", /[.!?。]$/.test(before));
    return made;
  });
}

const shownVerdict = ({ name, tone, reasons }) => h(`div.verdict.${tone}`, badge(name, tone), reasons.length > 0 && h("span", reasons.join(" ")));

function shownChoices({ choices, goes_on }, status, { ask, chooseSources }) {
  const buttons = choices.map(({ text, question, within }) => button(text, () => void ask(question, within.length ? within : undefined), "choice"));
  if (goes_on) buttons.push(button("Go on", () => void ask("Go on"), "choice"));
  if (chooseSources && choices.some(({ within }) => within.length)) buttons.push(button("Choose sources", chooseSources, "link"));
  return buttons.length > 0 && h("div.choices", status === "not_found" && h("p.faint", "You could ask:"), buttons);
}

/** A quote that the answer's `text` gives is not said twice. */
function shownCitations(citations, text, open, shown) {
  const quoted = ({ quote }) => !text.toLowerCase().includes(quote.toLowerCase()) && h("span.quote", quote);
  const items = citations.map((each, n) => h("li", button([h("span.marker", n + 1), h("span.place", placeOf(each)), quoted(each)], () => open(n), "citation")));
  const rest = items.splice(items.length > shown + 1 || !shown ? shown : items.length);
  return [
    items.length > 0 && h("ol.citations", items),
    rest.length > 0 && h("details.more", h("summary.faint", count(rest.length, shown ? "more citation" : "citation")), h("ol.citations", rest)),
  ];
}

export const shownDraft = (text) => markdown(text, (part) => flagged(inline(part)));

/** `actions` are `ask(question, within)`, `chooseSources()` and `extra`, a node for the footer. */
export function shownAnswer(answer, actions = {}) {
  const { view, citations, usage } = answer;
  const open = (n) => openSource(answer.cited[n], citations[n]);
  const marker = (number) => button(number, () => open(number - 1), "marker", `Citation ${number}`);
  const marked = (text) => withMarkers(text, citations, marker);
  const rich = (text) => (usage.calls ? flagged(inline(text, marked)) : inline(text, marked));
  const text = view.text && markdown(view.text, rich);
  return [
    view.verdict && shownVerdict(view.verdict),
    view.headline && h("p.text.short", marked(view.headline)),
    usage.calls > 0 && text,
    view.table && shownResult(answer, marker),
    !usage.calls && text,
    actions.ask && shownChoices(view, answer.status, actions),
    answer.notes.map((note) => h("p.note", note)),
    view.working.map((line) => h("p.text.faint", marked(line))),
    answer.understood && h("p.faint", `Read as: ${answer.understood}`),
    shownCitations(citations, view.text, open, view.table ? 0 : CITATIONS_SHOWN),
    h(
      "div.row.grounds",
      answer.coverage?.matched > 0 && button(`See the ${answer.coverage.matched > 1 ? count(answer.coverage.matched, "matching row") : "matching row"}`, () => openRows(answer), "link"),
      answer.trace && button("How it was answered", () => openTrace(answer.trace), "link"),
      usage.calls > 0 && h("span.faint", `${count(usage.input_tokens + usage.output_tokens, "token")}, ${dollars(usage.cost)}`),
      actions.extra,
    ),
  ];
}
