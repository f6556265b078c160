// A result as bars or lines. Their text is the page's own, so that it keeps its size at any width.
// A chart is `{ shape, unit, labels, series: [{ name, values }], ticks, notes }`, with null where a label has no figure.
import { h, loading, pager, put, svg } from "./dom.js";

const BARS_ON_A_PAGE = 24;
const FEWEST_GROUPS = 4;
const LABELS_BELOW = 4;
const MOST_DOTS = 60;
const MONEY = ["$", "€", "£", "¥"];

export function withUnit(value, unit = "", style = {}) {
  const isMoney = MONEY.includes(unit);
  const digits = value && Math.abs(value) < 1 && !isMoney ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: isMoney && value % 1 ? 2 : 0, maximumFractionDigits: 2 };
  const text = Math.abs(value).toLocaleString("en", { ...digits, ...style });
  return (value < 0 ? "-" : "") + (isMoney ? unit + text : unit === "%" || !unit ? text + unit : `${text}\u00a0${unit}`);
}

const colour = (series, n) => (series.length > 1 ? `series${n}` : "alone");
const key = (series, n, ...text) => h("li", h(`i.${colour(series, n)}`), text);
const percent = (share) => `${100 * share}%`;

/** Every page has the same scale. */
function barChart({ labels, series, unit }, tools) {
  const all = series.flatMap(({ values }) => values);
  const [low, high] = [all.reduce((one, other) => Math.min(one, other), 0), all.reduce((one, other) => Math.max(one, other), 0)];
  const share = (value) => percent(value / (high - low || 1));
  const cents = MONEY.includes(unit) && all.some((each) => each % 1) ? { minimumFractionDigits: 2 } : {};
  const bar = (value, n) =>
    value != null && [
      h(`span.track.${colour(series, n)}`, { role: "img", "aria-label": series[n].name, title: series[n].name }, h("i", { style: { left: share(Math.min(value, 0) - low), width: share(Math.abs(value)) } })),
      h("span.number", withUnit(value, unit, cents)),
    ];
  const size = Math.max(FEWEST_GROUPS, Math.floor(BARS_ON_A_PAGE / series.length));
  const node = loading(async (offset = 0) => {
    const groups = labels.slice(offset, offset + size).map((label, n) => h("li", h("span.name", label), series.map(({ values }) => values[offset + n]).map(bar)));
    return [
      series.length > 1 && h("ul.keys", series.map(({ name }, n) => key(series, n, name))),
      h(series.length > 1 ? "ul.bar-chart.grouped" : "ul.bar-chart", groups),
      h("div.row.tools", tools, pager({ offset, size, total: labels.length }, node.refresh)),
    ];
  });
  return node;
}

/** The figures at one label are written above it. A pointer or the arrow keys choose which. */
function lineChart({ labels, series, unit, ticks, caption }, tools) {
  const x = (n) => (n + 0.5) / labels.length;
  const y = (value) => (ticks.at(-1) - value) / (ticks.at(-1) - ticks[0]);
  const lines = series.map(({ values }, n) => {
    const spot = (value, at) => `${1000 * x(at)},${1000 * y(value)}`;
    // A period with no rows is a gap, and no slope between its neighbours.
    const path = values.map((value, at) => (value == null ? "" : (values[at - 1] == null ? "M" : "L") + spot(value, at)));
    const hasDot = (value, at) => value != null && (labels.length <= MOST_DOTS || (values[at - 1] == null && values[at + 1] == null));
    const dots = values.map((value, at) => (hasDot(value, at) ? `M${spot(value, at)}h0` : ""));
    return svg("g", { class: colour(series, n) }, svg("path", { d: path.join("") }), svg("path", { class: "dots", d: dots.join("") }));
  });
  const grid = ticks.map((tick) => svg("path", { class: tick ? "level" : "level zero", d: `M0,${1000 * y(tick)}H1000` }));
  const [cursor, figures] = [h("span.cursor"), h("ul.keys", { "aria-live": "polite" })];
  let chosen;
  function choose(at) {
    chosen = Math.max(0, Math.min(labels.length - 1, at));
    cursor.style.left = percent(x(chosen));
    const told = series.map(({ name, values }, n) => key(series, n, series.length > 1 && `${name} `, h("strong", values[chosen] == null ? "none" : withUnit(values[chosen], unit))));
    put(figures, h("li", labels[chosen]), told);
  }
  const point = ({ clientX }) => choose(Math.floor((labels.length * (clientX - plot.getBoundingClientRect().left)) / plot.clientWidth));
  const onkeydown = (event) => choose(chosen + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0));
  const about = { tabindex: 0, role: "img", "aria-label": `${caption}. The arrow keys read each figure.`, onpointermove: point, onpointerdown: point, onkeydown };
  const plot = h("div.plot", about, cursor, svg("svg", { viewBox: "0 0 1000 1000", preserveAspectRatio: "none" }, grid, lines));
  choose(labels.length - 1);
  const brief = { notation: "compact", minimumFractionDigits: 0 };
  const side = ticks.toReversed().map((tick) => h("span", withUnit(tick, unit.length > 3 ? "" : unit, brief)));
  const step = Math.ceil(labels.length / (labels.every((each) => each.length <= 7) ? LABELS_BELOW : LABELS_BELOW - 1));
  const below = labels.map((label, n) => n % step === Math.floor((step - 1) / 2) && h("span", { style: { left: percent(x(n)), maxWidth: percent(step / labels.length) } }, label));
  return h("div.stack", figures, h("div.line-chart", h("div.levels", side), plot, h("div.periods", below)), h("div.row.tools", tools));
}

/** `tools` is a node for its foot. */
export const resultChart = (chart, tools) => h("figure.stack", (chart.shape === "line" ? lineChart : barChart)(chart, tools), chart.notes?.map((note) => h("p.faint", note)));
