// One run case by case, or two side by side as the gate compares them.
import { get } from "./api.js";
import { badge, capital, count, h, loading, moment, number, pager, percent } from "./dom.js";
import { drawer } from "./drawer.js";
import { markdown } from "./markdown.js";

const TONES = { passed: "good", pass: "good", better: "good", failed: "bad", regression: "bad", worse: "bad", "not run": "" };
const EXPECTED = { answer: "Expected", tool: "Expected tool", sources: "Expected sources", resource: "Expected resource" };
const SIDES = ["Before", "After"];

const toned = (text, status = text) => badge(capital(text), TONES[status] ?? "warn");
const points = (share) => `${share > 0 ? "+" : ""}${(100 * share).toFixed(1)}`;

/** What stands in the place of a score, for a run that has none. */
export const scoreOf = (run) => (run.score != null ? h("strong", percent(run.score)) : badge(run.finished ? "Only errors" : run.stopped ? "Stopped" : "Unfinished", "warn"));

export function tallyOf({ passed, failed, errors, not_run, repeats }) {
  const parts = [`${number(passed)} passed`, `${number(failed)} failed`, errors > not_run && count(errors - not_run, "error"), not_run && `${number(not_run)} not run`];
  return [...parts, repeats > 1 && `${repeats} repeats`].filter(Boolean).join(", ");
}

function runCard(run, n, all) {
  const levels = Object.entries(run.failed_at).filter(([, failed]) => failed);
  return h(
    "div.card",
    h("p.faint", all.length > 1 && `${SIDES[n]} · `, h("code", run.run)),
    h("p.score", scoreOf(run)),
    run.score != null && h("p.faint", `${percent(run.interval[0])} to ${percent(run.interval[1])}, at 95%`),
    h("p.faint", tallyOf(run)),
    levels.length > 0 && h("p.faint", `Failed at: ${levels.map(([level, failed]) => `${level} ${number(failed)}`).join(", ")}`),
    h("p.faint", `${run.suite} on ${run.target}, ${moment(run.time)}`),
    run.stopped && h("p.note", run.stopped),
  );
}

function outcome({ status, passed, tries, level, why, answer }, n, all) {
  return h(
    "div.try",
    h("p", all.length > 1 && h("span.faint", `${SIDES[n]} `), toned(level ? `failed at ${level}` : status, status), tries > 1 && h("span.faint", ` ${passed} of ${tries} tries passed`)),
    answer && h("div.reply", markdown(answer)),
    why && h("p.faint", why),
  );
}

function entry({ question, expected, outcomes, change, note }) {
  const wanted = Object.entries(expected).map(([level, texts]) => h("p.expected", h("span.faint", `${EXPECTED[level]} `), texts.join(level === "sources" ? ", " : " or ")));
  return h("li", h("div.row", h("strong.grow", question), change && toned(change)), wanted, note && h("p.note", note), h("div.sides", outcomes.map(outcome)));
}

function verdict({ verdict, reason, notes, improved, change, interval, retrieval }, runs) {
  return h(
    `div.card.stack.outcome.${TONES[verdict] ?? "warn"}`,
    h("p", toned(improved ? "better" : verdict), " ", reason),
    interval && runs.every((run) => run.finished) && h("p.faint", `Change: ${points(change)} points (${points(interval[0])} to ${points(interval[1])}, at 95%)`),
    retrieval.length > 0 && h("ul.faint", retrieval.map((each) => h("li", `${capital(each.label)}: ${each.before.toFixed(2)} to ${each.now.toFixed(2)}`))),
    notes.map((note) => h("p.note", note)),
  );
}

function changed(changes, total) {
  const parts = Object.entries(changes).map(([change, cases]) => `${number(cases)} ${change}`);
  return `Of ${count(total, "shared case")}: ${parts.join(", ") || "none changed"}.`;
}

/** By one run's id, or by a baseline's and a run's. */
export function openRuns(...ids) {
  const [before, after] = ids.map(encodeURIComponent);
  const report = after ? `/api/evals/${after}/report?baseline=${before}` : `/api/evals/${before}/report`;
  const view = loading(async (offset = 0) => {
    const found = await get(`/api/evals/${before}${after ? `/against/${after}` : ""}?offset=${offset}`);
    const turn = (to) => view.refresh(to).then(() => view.querySelector(".cases")?.scrollIntoView());
    return [
      found.gate && verdict(found.gate, found.runs),
      h("div.sides.scores", found.runs.map(runCard)),
      !after && found.runs[0].notes.map((note) => h("p.note", note)),
      h("div.row", h("strong.grow", found.gate ? changed(found.changes, found.total) : count(found.total, "case")), h("a", { href: report, target: "_blank" }, "Full report")),
      h("ul.list.cases", found.cases.map(entry)),
      pager(found, turn),
    ];
  });
  drawer(after ? "Two runs side by side" : `Run ${ids[0]}`, view);
}
