// The rows behind a count.
import { get } from "./api.js";
import { count, h, number } from "./dom.js";
import { drawer } from "./drawer.js";
import { download, sortableTable } from "./tables.js";

export function openRows({ query, coverage, trace, doubts }) {
  const fetched = (path, options) => get(`/api/traces/${trace}/${path}?${new URLSearchParams(options)}`);
  const rows = sortableTable(
    (order, offset) => fetched("rows", { ...order, offset }),
    async (order) => download(await fetched("rows/csv", order), "matching rows", "csv"),
  );
  const counts = h("p.faint", `${number(coverage.matched)} matched of ${number(coverage.read)} read of ${number(coverage.total)} in all.`);
  drawer(count(coverage.matched, "matching row"), query && h("p.query", query), doubts.map((each) => h("p.note", `Not exact, because ${each}.`)), counts, h("div.matched", rows));
}
