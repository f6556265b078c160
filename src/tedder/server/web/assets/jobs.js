import { get, post, remove, session } from "./api.js";
import { badge, button, edit, empty, field, form, h, heading, loading, moment, table } from "./dom.js";

const KINDS = { remind: "Remind me", ask: "Ask", sql: "Run SQL", sync: "Sync sources", webhook: "Call a webhook", eval: "Run an eval" };
const WORK = { embed: "Indexing by meaning. Sources shows how far it is, and answers do not wait for it" };
const TONES = { done: "good", failed: "bad", queued: "busy", running: "busy" };

export function jobsPage() {
  const changed = () => lists.refresh();

  function row(schedule) {
    const path = `/api/schedules/${schedule.id}`;
    // What is left alone is not sent: a webhook's address is shown only in part.
    const save = ({ text, when }) => post(path, { text: text === schedule.text ? null : text, when: when || null }).then(changed);
    const change = () => edit(made, [field("What", "text", { value: schedule.text }), field("A new time", "when")], save);
    const made = h(
      "li",
      h("div.grow", h("p.title", schedule.text || KINDS.sync), h("p.faint", `${schedule.when} (${schedule.zone}) · next ${moment(schedule.next)}`)),
      badge(schedule.kind),
      schedule.user === session.user ? [button("Edit", change, "quiet"), button("Delete", () => remove(path).then(changed), "quiet")] : badge(schedule.user),
    );
    return made;
  }

  const lists = loading(async () => {
    const { schedules, runs, jobs } = await get("/api/jobs");
    const ran = (run) => h("li", h("div.grow", h("p.passage", run.text), h("p.faint", moment(run.due))), badge(run.state, TONES[run.state]));
    return [
      schedules.length ? h("ul.list", schedules.map(row)) : empty("Nothing is scheduled", "Set something above, or say “remind me on Mondays at nine to water the plants” in the chat."),
      runs.length > 0 && [h("h2", "History"), h("ul.list", runs.map(ran))],
      jobs.length > 0 && [h("h2", "Background work"), table(["Job", "Kind", "State", "Problem"], jobs.map((job) => [String(job.id), WORK[job.kind] ?? job.kind, badge(job.state, TONES[job.state]), job.error]))],
    ];
  });
  const kind = h("select", { name: "kind", "aria-label": "Kind" }, Object.entries(KINDS).map(([value, name]) => h("option", { value }, name)));
  const fields = [kind, field("What", "text"), field("When, such as “every Monday at 9”", "when", { required: true })];
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return [heading("Jobs", `Reminders and timed work. Times here are in ${zone}.`), form(fields, "Set", (body) => post("/api/schedules", { ...body, zone }).then(changed)), lists];
}
