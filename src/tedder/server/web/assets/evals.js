import { get } from "./api.js";
import { trend } from "./charts.js";
import { badge, button, count, empty, figures, h, heading, loading, moment, percent, table } from "./dom.js";
import { drawer } from "./drawer.js";

const TONES = { passed: "good", pass: "good", failed: "bad", regression: "bad" };

function compare([before, after]) {
  const sides = loading(async () => {
    const { runs, verdict, reason, cases, total } = await get(`/api/evals/${before.run}/against/${after.run}`);
    const side = ({ status, answer }) => h("div", badge(status, TONES[status] ?? "warn"), h("p.passage", answer));
    const changed = cases.filter((each) => each.differs).length;
    return [
      h("p", badge(verdict, TONES[verdict] ?? "warn"), " ", reason),
      figures(runs.map((run, n) => [`${n ? "After" : "Before"}: ${run.target}, ${moment(run.time)}`, percent(run.score)])),
      h("p.faint", `${changed} of ${count(total, "shared case")} changed, and come first.`),
      h("ul.list.sides", cases.map((each) => h("li", h("strong", each.question), each.sides.map(side)))),
    ];
  });
  drawer("Two runs side by side", sides);
}

function suite(runs, chosen) {
  const cells = runs.map((run) => [
    h("input", { type: "checkbox", "aria-label": `Choose run ${run.run}`, onchange: (event) => (event.target.checked ? chosen.add(run) : chosen.delete(run)) }),
    moment(run.time),
    h("strong", percent(run.score)),
    run.passed,
    run.failed,
    run.errors,
    h("a", { href: `/api/evals/${run.run}/report`, target: "_blank" }, "Report"),
  ]);
  const scored = runs.filter((run) => run.score != null).slice(0, 30).reverse();
  return h("section.card.stack", h("h2", runs[0].suite, h("span.faint", ` on ${runs[0].target}`)), scored.length > 1 && trend(scored), table(["Compare", "Time", "Score", "Passed", "Failed", "Errors", "Details"], cells));
}

export function evalsPage() {
  const runs = loading(async () => {
    const [found, suites, chosen] = [await get("/api/evals"), new Map(), new Set()];
    if (!found.length) return empty("No eval runs yet", "On the server, run ", h("code", "tedder eval run SUITE --user YOU"), ". Its score and report will show here.");
    for (const run of found) suites.set(`${run.suite}\n${run.target}`, [...(suites.get(`${run.suite}\n${run.target}`) ?? []), run]);
    const open = () => {
      if (chosen.size !== 2) throw new Error("Tick exactly two runs, and then compare them.");
      compare([...chosen].sort((one, other) => one.time.localeCompare(other.time)));
    };
    return [found.length > 1 && h("div.row", button("Compare the two ticked runs", open)), [...suites.values()].map((each) => suite(each, chosen))];
  });
  return [heading("Evals", "Whether a change made the answers better or worse."), runs];
}
