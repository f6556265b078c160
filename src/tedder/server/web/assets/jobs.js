import { get, post, remove, session } from "./api.js";
import { badge, button, edit, empty, field, form, h, heading, moment, put, toast } from "./dom.js";
import { live } from "./news.js";

const KINDS = { remind: "Remind me", ask: "Ask", sql: "Run SQL", sync: "Sync sources", webhook: "Call a webhook", eval: "Run an eval" };
const NOUNS = { remind: "reminder", ask: "question", sql: "SQL" };
const WORK = { embed: "Indexing by meaning, which answers do not wait for", "index upload": "Reading a file" };
const TONES = { done: "good", failed: "bad", queued: "busy", running: "busy" };
const options = (names, titles = {}) => names.map((value) => h("option", { value }, titles[value] ?? value));

/** `offer` gives it the kinds and suites that can be set. A sync takes no text, and an eval one of the suites. */
function newJob(changed) {
  const kind = h("select", { name: "kind", "aria-label": "Kind", onchange: () => fit() }, options(["remind"], KINDS));
  const text = field("What", "text", { required: true });
  const suite = h("select", { name: "text", "aria-label": "Suite" });
  const fit = () => {
    text.hidden = text.disabled = ["sync", "eval"].includes(kind.value);
    suite.hidden = suite.disabled = kind.value !== "eval";
  };
  const made = form([kind, text, suite, field("When, such as “every Monday at 9”", "when", { required: true, placeholder: "When: every Monday at 9" })], "Set", (body) => post("/api/schedules", body).then(changed));
  made.addEventListener("reset", () => setTimeout(fit));
  made.offer = ({ kinds, suites }) => {
    if (kind.length !== kinds.length) put(kind, options(kinds, KINDS));
    if (suite.length !== suites.length) put(suite, options(suites));
    fit();
  };
  fit();
  return made;
}

export function jobsPage() {
  const changed = () => lists.refresh();
  const [adding, zone] = [newJob(changed), h("span", session.zone)];

  function row(schedule) {
    const [path, title] = [`/api/schedules/${schedule.id}`, schedule.text || KINDS.sync];
    // What is left alone is not sent: a webhook's address is shown only in part.
    const save = async ({ text = schedule.text, when }) => {
      if (text !== schedule.text || when) await post(path, { text: text === schedule.text ? null : text, when: when || null }).then(changed);
    };
    const hasText = !["sync", "eval"].includes(schedule.kind);
    const change = () => edit(made, [hasText ? field("What", "text", { value: schedule.text, required: true }) : h("span.title.grow", title), field("A new time", "when")], save);
    const take = async () => {
      await remove(path).finally(changed);
      toast(`Deleted: ${title}`, "", () => post(`${path}/restore`).then(changed));
    };
    const repeats = schedule.cron || schedule.when.startsWith("every");
    const when = schedule.zone === session.zone ? schedule.when : `${schedule.when} (${schedule.zone})`;
    const made = h(
      "li",
      { "data-key": schedule.id },
      h("div.grow", h("p.title", title), h("p.faint", repeats && `${when} · next `, moment(schedule.next))),
      h("div.actions", badge(NOUNS[schedule.kind] ?? schedule.kind), schedule.user === session.user ? [button("Edit", change, "quiet"), button("Delete", take, "quiet")] : badge(schedule.user)),
    );
    return made;
  }

  function draw(found) {
    const { schedules, runs, jobs } = found;
    zone.textContent = session.zone = found.zone;
    adding.offer(found);
    const ran = (run) => h("li", h("div.grow", h("p.passage", run.text), h("p.faint", moment(run.due))), badge(run.state, TONES[run.state]));
    const work = (job) => h("li", h("div.grow", h("p", WORK[job.kind] ?? job.kind), job.error && h("p.note", job.error)), badge(job.state, TONES[job.state]));
    return [
      schedules.length ? h("ul.list", schedules.map(row)) : empty("Nothing is scheduled", "Set something above, or say “remind me on Mondays at nine to water the plants” in the chat."),
      runs.length > 0 && [h("h2", "History"), h("ul.list", runs.map(ran))],
      jobs.length > 0 && [h("h2", "Background work"), h("ul.list", jobs.map(work))],
    ];
  }

  const lists = live((isQuiet) => get("/api/jobs", isQuiet), draw);
  return [heading("Jobs", ["Reminders and timed work. Times here are in ", zone, "."]), adding, lists];
}
