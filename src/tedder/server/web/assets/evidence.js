// What an answer rests on: a source with its passage marked.
import { post } from "./api.js";
import { button, capital, h, loading, number, waiting } from "./dom.js";
import { drawer } from "./drawer.js";

const FIGURE = /^[-+−(]?\p{Sc}?\s?[\d.,' ]+\s?[%)\p{Sc}]?$/u;
const LONG_CELL = 28;

/** The server words the place. Only what an older one stored has no `where`. */
export function placeOf({ source, page, line, where = page ? `page ${page}` : line && `line ${line}` }) {
  return [source.replace(/^memory:/, "Memory "), where].filter(Boolean).join(", ");
}

const marked = ({ text: [before, cited, after] }) => [before, cited && h("mark", cited), after];
const bringIntoView = (node) => requestAnimationFrame(() => setTimeout(() => node?.scrollIntoView({ block: "center" })));

const addressLink = (address) => /^https?:\/\//i.test(address) && h("a.address", { href: address, target: "_blank", rel: "noopener noreferrer" }, address);

/** Rows under their header, each with its number in the file. */
function grid(pieces) {
  const rows = pieces.filter((each) => each.kind === "row");
  const [isNumbered, width] = [rows.some((each) => each.line), Math.max(...pieces.map((each) => each.cells.length))];
  const areFigures = Array.from({ length: width }, (_, n) => 2 * rows.filter(({ cells }) => FIGURE.test(cells[n])).length > rows.filter(({ cells }) => cells[n]).length);
  const row = ({ kind, line, cells, is_cited }) =>
    h(
      is_cited ? "tr.cited" : "tr",
      { "aria-current": is_cited && "true" },
      isNumbered && h("th.line", { scope: "row" }, line && number(line)),
      areFigures.map((isFigure, n) => h(`${kind === "header" ? "th" : "td"}.${cells[n]?.length > LONG_CELL ? "long" : isFigure ? "number" : "short"}`, cells[n])),
    );
  return h("div.scroll.cells", { tabindex: 0 }, h("table", h("thead", pieces.filter((each) => each.kind === "header").map(row)), h("tbody", rows.map(row))));
}

function blocks({ pieces, part, sheets }) {
  const runs = [];
  for (const each of pieces) {
    const last = runs.at(-1)?.at(-1);
    each.kind === "row" && last?.cells.length && last.page === each.page ? runs.at(-1).push(each) : runs.push([each]);
  }
  // A sheet's first heading is its name, which its tab shows.
  const isName = ({ kind, page, text }) => kind === "heading" && sheets.some((sheet) => sheet[0] === page && sheet[1] === text.join(""));
  return runs.map(([first, ...rest], n) => [
    !sheets.length && first.page && first.page !== runs[n - 1]?.[0].page && h("p.rule", `${capital(part)} ${first.page}`),
    first.cells.length ? grid([first, ...rest]) : (n > 0 || first.is_cited || !isName(first)) && h(first.kind === "heading" ? "h3" : "p.passage", marked(first)),
  ]);
}

function text(found, go) {
  const tab = ([page, name]) => h("button", { type: "button", "aria-pressed": String(page === found.page), onclick: () => go({ turnedTo: page }) }, name);
  const turn = (label, offset) => offset != null && button(label, () => go({ turnedTo: found.page, offset }));
  const body = h("div.stack", blocks(found));
  bringIntoView(body.querySelector("mark, .cited > :first-child"));
  return [
    found.sheets.length > 0 && h("div.tabs", { role: "group", "aria-label": `${capital(found.part)}s` }, found.sheets.map(tab)),
    found.previous != null && h("div.pager", turn("Earlier", found.previous)),
    body,
    found.next != null && h("div.pager", turn("Further", found.next)),
  ];
}

/** `finding` resolves to the quote's boxes. On a scan that takes seconds, so the page is shown first. */
function picture(drawn, page, quote, finding, go) {
  const image = h("img", { src: drawn.image, alt: `Page ${page}` });
  const [paper, state] = [h("div.paper", image), finding && waiting("Finding the passage on the page")];
  finding?.then(async (boxes) => {
    if (!boxes.length) return state.replaceWith(h("p.passage", h("span.faint", "On this page: "), h("mark", quote)));
    const share = (part) => `${100 * part}%`;
    const spot = ({ left, top, right, bottom }) => h("span.spot", { style: { left: share(left), top: share(top), width: share(right - left), height: share(bottom - top) } });
    paper.append(h("div.spots", boxes.map(spot)));
    image.alt += ", with the passage highlighted";
    state.remove();
    await image.decode();
    if (boxes[0].top > 0.5) bringIntoView(paper.querySelector(".spot"));
  });
  const zoom = button("Zoom in", () => {
    zoom.textContent = paper.classList.toggle("zoomed") ? "Zoom out" : "Zoom in";
    paper.querySelector(".spot")?.scrollIntoView({ block: "center", inline: "start" });
  }, "quiet");
  const turns = [page > 1 && button("Previous", () => go({ turnedTo: page - 1 })), h("span.faint", `Page ${page} of ${drawn.pages}`), page < drawn.pages && button("Next", () => go({ turnedTo: page + 1 }))];
  return [h("div.pager", turns, zoom, button("Show the text", () => go({ turnedTo: page, asText: true }), "quiet")), state, h("div.frame", paper)];
}

export function sourceView(key, { quote = "", page, line } = {}) {
  const path = `/api/sources/${encodeURIComponent(key)}`;
  const turn = async (to) => {
    document.querySelector(".drawer").scrollTop = 0;
    await view.refresh(to);
  };
  const view = loading(async ({ offset, asText, turnedTo } = {}) => {
    const found = await post(`${path}/reading`, { quote, page, line, offset, turned_to: turnedTo });
    const shown = found.page ?? 1;
    const drawn = found.is_drawn && !asText && (await post(`${path}/picture`, { page: shown }));
    const finding = drawn?.image && quote && shown === page ? post(`${path}/marks`, { page, quote }, true).catch(() => []) : null;
    return [
      found.address && h("p.faint", "Fetched from ", addressLink(found.address)),
      found.is_lost && !drawn?.image && [h("p.note", "This passage is not in the source as it now is. Ask again for a fresh citation."), h("p.passage", h("mark", quote))],
      drawn?.image ? picture(drawn, shown, quote, finding, turn) : text(found, (to) => turn({ ...to, asText: true })),
    ];
  });
  return view;
}

export function openSource(key, citation) {
  const quoted = h("p.passage", h("mark", citation.quote));
  if (key.startsWith("memory:")) return drawer(placeOf(citation), quoted, h("a", { href: "#memories" }, "Correct or forget it among the memories"));
  drawer(placeOf(citation), /^https?:/.test(key) ? [h("p.faint", "Fetched from ", addressLink(key)), quoted] : sourceView(key, citation));
}
