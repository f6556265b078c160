// An answer's table, and its chart if it has one.
import { get, post } from "./api.js";
import { button, capital, h } from "./dom.js";
import { resultChart } from "./result_charts.js";
import { download, heldTable } from "./tables.js";

function switcher(panes) {
  const show = (chosen) =>
    Object.values(panes).forEach((pane, n) => {
      pane.hidden = n !== chosen;
      buttons[n].ariaPressed = String(n === chosen);
    });
  const buttons = Object.keys(panes).map((name, n) => button(name, () => show(n)));
  show(0);
  return h("div.switch", { role: "group", "aria-label": "Show as" }, buttons);
}

/** `marker(n)` makes the button of a citation. */
export function shownResult({ view: { table, chart }, query, trace, doubts }, marker) {
  const { columns, names, units, rows } = table;
  const about = chart?.caption || query || names.join(", ");
  const title = capital(about);
  const cited = new Map(table.citations.map((number, n) => [rows[n], number]));
  const file = (ordered, order) =>
    table.is_large ? get(`/api/traces/${trace}/result/csv?${new URLSearchParams(order)}`) : post("/api/results/csv", { columns: names, units, rows: ordered });
  const grid = heldTable(columns, rows, title, file, (row) => cited.get(row) && marker(cited.get(row)));
  if (!chart) return h("section.findings.stack", grid);
  const saveChart = async () => download(await post("/api/results/svg", { columns: names, units, rows, title, shape: chart.shape, doubts }), title, "svg");
  const drawn = resultChart(chart, button("Download chart", saveChart, "link"));
  return h("section.findings.stack", h("header", h("h3", title), switcher(chart.is_behind_table ? { Table: grid, Chart: drawn } : { Chart: drawn, Table: grid })), drawn, grid);
}
