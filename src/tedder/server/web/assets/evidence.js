// What an answer rests on: a source with its passage marked.
import { post } from "./api.js";
import { button, h, loading, pager } from "./dom.js";
import { drawer } from "./drawer.js";

export const placeOf = ({ source, page, line }) => source.replace(/^memory:/, "Memory ") + (page ? `, page ${page}` : line ? `, line ${line}` : "");

/** White space may differ between a quote and its passage. Of several matches, a whole one nearest the cited line is meant. */
function marked(text, quote, linesDown) {
  const words = quote.trim().split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const isWord = (at) => /[\p{L}\p{N}]/u.test(text[at] ?? "");
  const distance = ({ index, 0: match }) =>
    (isWord(index - 1) || isWord(index + match.length)) * text.length + Math.abs(text.slice(0, index).split("\n").length - 1 - linesDown);
  const [found] = [...text.matchAll(new RegExp(words.join("\\s*"), "g"))].sort((one, other) => distance(one) - distance(other));
  if (!found) return h("mark", text);
  return [text.slice(0, found.index), h("mark", found[0]), text.slice(found.index + found[0].length)];
}

function passages(found, quote, line, go) {
  const shown = found.passages.map((each, n, all) => [
    each.page && each.page !== all[n - 1]?.page && h("p.rule", `Page ${each.page}`),
    each.heading && each.heading !== all[n - 1]?.heading && h("h3", each.heading),
    h("p.passage", each.header && h("strong", each.header, "\n"), each.cited && quote ? marked(each.text, quote, line && each.line ? line - each.line : 0) : each.text),
  ]);
  requestAnimationFrame(() => setTimeout(() => document.querySelector(".drawer mark")?.scrollIntoView({ block: "center" })));
  return [found.is_lost && h("p.note", "The source has changed since that answer. Ask again for a fresh citation."), shown, pager(found, go)];
}

function pdfPage(drawn, page, go, showText) {
  const spot = h("span.spot", { style: { top: `${100 * (drawn.top ?? 0)}%` } });
  const about = `Page ${page}${drawn.top == null ? "" : ", with the passage highlighted"}`;
  const image = h("img", { src: drawn.image, alt: about, onload: () => drawn.top > 0.5 && spot.scrollIntoView({ block: "center" }) });
  const turns = [page > 1 && button("Previous", () => go(page - 1)), h("span.faint", `Page ${page} of ${drawn.pages}`), page < drawn.pages && button("Next", () => go(page + 1))];
  return [h("div.pager", turns, button("Show the text", showText, "quiet")), h("div.sheet", image, spot)];
}

export function sourceView(key, { quote = "", page, line } = {}) {
  const path = `/api/sources/${encodeURIComponent(key)}`;
  const view = loading(async ({ offset, asText, turnedTo = page ?? 1 } = {}) => {
    const found = await post(`${path}/reading`, { quote, page, line, offset });
    const drawn = found.is_pdf && !asText && (await post(`${path}/picture`, { page: turnedTo, quote: turnedTo === page ? quote : "" }));
    if (drawn?.image) return pdfPage(drawn, turnedTo, (to) => view.refresh({ turnedTo: to }), () => view.refresh({ asText: true }));
    return passages(found, quote, line, (to) => view.refresh({ offset: to, asText: true }));
  });
  return view;
}

export function openSource(key, citation) {
  const quoted = h("p.passage", h("mark", citation.quote));
  if (key.startsWith("memory:")) return drawer(placeOf(citation), quoted, h("a", { href: "#memories" }, "Correct or forget it among the memories"));
  drawer(placeOf(citation), /^https?:/.test(key) ? quoted : sourceView(key, citation));
}
