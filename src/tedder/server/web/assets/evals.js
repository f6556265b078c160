// The eval runs by suite, and starting and stopping one.
import { get, post, remove } from "./api.js";
import { trend } from "./charts.js";
import { badge, button, count, empty, h, heading, loading, moment, number, put } from "./dom.js";
import { openRuns, scoreOf, tallyOf } from "./eval_cases.js";

const POLL_MS = 700;
const LARGEST_MB = 2;
const RUNS_SHOWN = 8;

function base64Of(file) {
  if (file.size > LARGEST_MB * 1e6) throw new Error(`${file.name} is larger than ${LARGEST_MB} MB. Split it.`);
  return new Promise((resolve, reject) => {
    const onerror = () => reject(new Error(`${file.name} could not be read. Choose it again.`));
    const reader = Object.assign(new FileReader(), { onerror, onload: () => resolve(reader.result.split(",")[1] ?? "") });
    reader.readAsDataURL(file);
  });
}

/** Starts runs, and shows the one that is under way in the place of its form. */
function starter(onChange) {
  const repeats = h("select", { "aria-label": "Repeats" }, [1, 3, 5, 10].map((value) => h("option", { value }, value === 1 ? "Ask each once" : `Ask each ${value} times`)));
  const file = h("input", { type: "file", hidden: true, accept: ".jsonl,.ndjson,.json,.csv,.tsv,.yaml,.yml,.xlsx", onchange: upload });
  const [marked, said, bar] = [h("span"), h("span.grow", { role: "status" }), h("progress", { "aria-label": "Progress of the run" })];
  const mistake = h("p.problem", { role: "alert", hidden: true });
  const about = "Its questions are put to Tedder as you, over your sources and within your limits. A suite is a CSV, XLSX, JSON Lines or YAML file with question and expected.";
  const idle = h("div.stack", h("div.row", marked, button("Upload a suite", () => file.click()), file, repeats), h("p.faint", about));
  const busy = h("div.stack", { hidden: true }, h("div.row", said, button("Stop", () => remove("/api/evals/running").then(watch))), bar);
  const node = h("section.card.stack.starter", h("h2", "Start a run"), idle, busy, mistake);
  let [timer, isStarting] = [null, false];

  function show(progress) {
    [idle.hidden, busy.hidden] = [Boolean(progress), !progress];
    if (!progress) return;
    said.textContent = progress.run ? `Run ${progress.run}: ${progress.total ? `${number(progress.done)} of ${number(progress.total)} done` : "begun"}` : "Reading the suite";
    progress.total ? (bar.value = progress.done / progress.total) : bar.removeAttribute("value");
  }

  async function watch() {
    const progress = await get("/api/evals/running", true).catch(() => undefined);
    clearTimeout(timer);
    if (!node.isConnected || isStarting) return;
    const wasBusy = !busy.hidden;
    if (progress !== undefined) show(progress);
    if (!busy.hidden) timer = setTimeout(watch, POLL_MS);
    if (progress !== undefined && (node.run !== progress?.run || wasBusy === busy.hidden)) onChange((node.run = progress?.run));
  }

  node.start = async (order) => {
    node.scrollIntoView({ block: "nearest" });
    [mistake.hidden, isStarting] = [true, true];
    if (busy.hidden) show({});
    try {
      await post("/api/evals", { ...(await order()), repeats: Number(repeats.value) }, true);
    } catch (error) {
      Object.assign(mistake, { textContent: error.message, hidden: false });
    }
    isStarting = false;
    await watch();
  };

  function upload() {
    const [chosen] = file.files;
    if (chosen) node.start(async () => ({ name: chosen.name, data: await base64Of(chosen) })).then(() => (file.value = ""));
  }

  node.offer = (cases) => ((marked.hidden = !cases), put(marked, cases > 0 && button(`Run your ${count(cases, "marked answer")}`, () => node.start(() => ({})), "primary")));
  node.offer(0);
  watch();
  return node;
}

function suite({ runs, trend: scored }, chosen, start) {
  const row = (run) => {
    const onchange = (event) => (event.target.checked ? chosen.set(run.run, run.time) : chosen.delete(run.run));
    return h(
      "li",
      h("input", { type: "checkbox", "aria-label": `Choose run ${run.run}`, checked: chosen.has(run.run), onchange }),
      h("span.score", run.run === start.run ? badge("Running", "busy") : scoreOf(run)),
      h("div.grow", button(h("code", run.run), () => openRuns(run.run), "link"), " ", h("span.faint.when", moment(run.time)), run.run !== start.run && h("p.faint", tallyOf(run))),
      h("span.row", button("Run again", () => start.start(() => ({ again: run.run })), "link", `Run the cases of ${run.run} again`), h("a", { href: `/api/evals/${run.run}/report`, target: "_blank" }, "Report")),
    );
  };
  const older = runs.slice(RUNS_SHOWN);
  return h(
    "section.card.stack",
    h("h2", runs[0].suite, h("span.faint", ` on ${runs[0].target}`)),
    scored.length > 1 && trend(scored),
    h("ul.runs", runs.slice(0, RUNS_SHOWN).map(row)),
    older.length > 0 && h("details", h("summary", count(older.length, "older run")), h("ul.runs", older.map(row))),
  );
}

/** With ids from the address, that run or comparison is opened. */
export function evalsPage(...ids) {
  const [chosen, start] = [new Map(), starter(() => runs.refresh())];
  const compare = () => {
    if (chosen.size !== 2) throw new Error("Tick exactly two runs, and then compare them.");
    openRuns(...[...chosen].sort(([, one], [, other]) => one.localeCompare(other)).map(([id]) => id));
  };
  const runs = loading(async () => {
    const { suites, marked } = await get("/api/evals");
    start.offer(marked);
    if (!suites.length) return empty("No eval runs yet", "Mark answers as right or wrong in the chat and run them here, or upload a suite.");
    const isComparable = suites.flatMap((each) => each.runs).length > 1;
    return [isComparable && h("div.row", button("Compare the two ticked runs", compare)), suites.map((each) => suite(each, chosen, start))];
  });
  if (ids.length) queueMicrotask(() => openRuns(...ids.slice(0, 2)));
  return [heading("Evals", "Whether a change made the answers better or worse."), start, runs];
}
