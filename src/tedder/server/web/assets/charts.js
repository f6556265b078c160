// The trend of a suite and the map of memories. Their colours come from the style sheet.
import { h, moment, percent, svg } from "./dom.js";

/** Each run's score with its interval, oldest first. Positions are in per cent, so that it fits any width. */
export function trend(runs) {
  const floor = Math.min(0.8, Math.floor(5 * Math.min(...runs.map((run) => run.interval[0]))) / 5);
  const x = (n) => `${14 + (82 * (n + 0.5)) / runs.length}%`;
  const y = (share) => 12 + (116 * (1 - share)) / (1 - floor);
  const grid = [floor, (floor + 1) / 2, 1].map((share) => [
    svg("line", { class: "grid", x1: 44, x2: "100%", y1: y(share), y2: y(share) }),
    svg("text", { x: 36, y: y(share) + 4, "text-anchor": "end" }, `${Math.round(100 * share)}%`),
  ]);
  const marks = runs.map((run, n) => [
    svg("line", { class: "interval", x1: x(n), x2: x(n), y1: y(run.interval[0]), y2: y(run.interval[1]) }),
    n > 0 && svg("line", { class: "path", x1: x(n - 1), x2: x(n), y1: y(runs[n - 1].score), y2: y(run.score) }),
    svg("circle", { cx: x(n), cy: y(run.score), r: 4.5 }, svg("title", `${moment(run.time)}: ${percent(run.score)}`)),
  ]);
  return svg("svg", { class: "trend", width: "100%", height: 140, role: "img", "aria-label": `The scores of ${runs.length} runs, oldest first` }, grid, marks);
}

export function memoryMap({ points, groups }) {
  const reading = h("p.reading", { "aria-live": "polite" }, "Memories of like meaning lie together. Point at or tap one to read it.");
  const dots = points.map(({ memory, x, y, group }) => {
    const read = () => (reading.textContent = `${memory.user}: ${memory.text}`);
    const place = { cx: `${4 + 92 * x}%`, cy: `${8 + 84 * y}%`, r: points.length < 100 ? 7 : 4 };
    return svg("circle", { class: `series${group}`, ...place, tabindex: points.length <= 30 && 0, onpointerenter: read, onfocus: read }, svg("title", memory.text));
  });
  const legend = groups.map((name, n) => h("li", h(`i.series${n}`), name));
  return h("figure.card.stack", svg("svg", { class: "map", width: "100%", height: points.length < 12 ? 160 : 340, role: "group", "aria-label": "Map of memories" }, dots), reading, h("ul.legend", legend));
}
