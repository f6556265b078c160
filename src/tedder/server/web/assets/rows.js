// The rows behind a count.
import { get } from "./api.js";
import { count, figures, h, loading, number, pager, table } from "./dom.js";
import { drawer } from "./drawer.js";

export function openRows({ query, coverage, trace, doubts }) {
  const rows = loading(async (offset = 0) => {
    const found = await get(`/api/traces/${trace}/rows?offset=${offset}`);
    const filled = (cells) => cells.filter((_, n) => found.columns[n] !== "page" || found.rows.some((row) => row[n] != null));
    return [found.notes.map((note) => h("p.note", note)), pager(found, rows.refresh), found.total > 0 && table(filled(found.columns), found.rows.map(filled))];
  });
  const counts = figures([["Matched", number(coverage.matched)], ["Read", number(coverage.read)], ["In all", number(coverage.total)]]);
  drawer(count(coverage.matched, "matching row"), query && h("p.query", query), doubts.map((each) => h("p.note", `Not exact, because ${each}.`)), counts, rows);
}
