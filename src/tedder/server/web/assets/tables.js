// Tables that sort, page and download.
import { button, h, loading, pager } from "./dom.js";

const PAGE = 15;
const SHORT_CELL = 28;
const LONGEST_NAME = 60;
const KEPT_MILLISECONDS = 60_000;

/** Saves a text that the server made, under a name made from a title. */
export function download({ text }, title, ending) {
  const name = (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["result"]).join("-").slice(0, LONGEST_NAME).replace(/-$/, "");
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: `${name}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
}

/** An order is `{ sort, descends }`, where `sort` is a column's name. Empty cells come last either way. */
function sorted(rows, columns, { sort, descends }) {
  const at = columns.findIndex(({ name }) => name === sort);
  if (at < 0) return rows;
  const texts = new Intl.Collator("en", { numeric: true });
  const compare = (one, other) => (typeof one === "number" && typeof other === "number" ? one - other : texts.compare(one, other));
  const filled = rows.filter((row) => row[at] != null).sort((one, other) => (descends ? -1 : 1) * compare(one[at], other[at]));
  return [...filled, ...rows.filter((row) => row[at] == null)];
}

function cell(value, { figures }) {
  if (figures && typeof value === "number") {
    const { decimals, most_decimals = decimals, has_separators } = figures;
    const style = { minimumFractionDigits: decimals, maximumFractionDigits: most_decimals, useGrouping: has_separators };
    const isTiny = value && Math.abs(value) < 10 ** -most_decimals;
    return h("td.number", { title: decimals > 0 && value }, value.toLocaleString("en", isTiny ? { maximumSignificantDigits: 2 } : style));
  }
  const text = typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? "");
  return h(text.length > SHORT_CELL ? "td.long" : "td.short", text);
}

/**
 * `load(order, offset)` gives a page: `{ columns, rows, offset, size, total, notes }`. `save(order)` downloads every page.
 * `after(row)` may give a node for the end of a row.
 */
export function sortableTable(load, save, after = () => null) {
  let order = { sort: "", descends: false };

  function header({ name, figures }) {
    const isSorted = name === order.sort;
    const turn = () => {
      order = { sort: name, descends: isSorted ? !order.descends : Boolean(figures) };
      return node.refresh(0);
    };
    return h(figures ? "th.number" : "th", { scope: "col", "aria-sort": isSorted && (order.descends ? "descending" : "ascending") }, button(name, turn, "sort"));
  }

  const node = loading(async (offset = 0) => {
    const found = await load(order, offset);
    const extras = found.rows.map(after);
    const hasExtras = extras.some(Boolean);
    const body = found.rows.map((row, r) => h("tr", row.map((value, n) => cell(value, found.columns[n])), hasExtras && h("td.end", extras[r])));
    const grid = h("table.result", h("thead", h("tr", found.columns.map(header), hasExtras && h("th", { "aria-label": "Citation" }))), h("tbody", body));
    return [
      found.notes?.map((note) => h("p.note", note)),
      found.total > 0 && [h("div.scroll", { tabindex: 0 }, grid), h("div.row.tools", button("Download CSV", () => save(order), "link"), pager(found, node.refresh))],
    ];
  });
  return node;
}

/** One whose rows are all in the page. `file(rows, order)` gives the CSV of them as they are sorted. */
export function heldTable(columns, rows, title, file, after) {
  const load = async (order, offset) => ({ columns, rows: sorted(rows, columns, order).slice(offset, offset + PAGE), offset, size: PAGE, total: rows.length });
  return sortableTable(load, async (order) => download(await file(sorted(rows, columns, order), order), title, "csv"), after);
}
