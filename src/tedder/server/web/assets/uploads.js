// Sending dropped files and folders, and the questions that come back about copies.
import { post, remove, session, upload } from "./api.js";
import { button, count, h, problem, put } from "./dom.js";

/** They outlast the page, so that one may go on chatting meanwhile. */
export const uploads = h("ul.list.uploads", { "aria-label": "Uploads" });
export const sharing = h("input", { type: "checkbox" });

const MOST_NAMED = 200;
const questions = new Map();
const forAll = h("li.clash");
let queue = Promise.resolve();

const changed = () => uploads.dispatchEvent(new Event("added"));
const dismiss = (row) => button("Dismiss", () => row.remove(), "quiet");
const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

function tellSkipped(name, skipped) {
  if (!skipped.length) return;
  const lines = skipped.slice(0, MOST_NAMED).map(({ path, reason }) => h("li", path, " ", h("span.faint", reason)));
  const more = skipped.length > MOST_NAMED && h("li.faint", `and ${count(skipped.length - MOST_NAMED, "other")}`);
  const row = h("li", h("details.grow", { open: skipped.length <= 3 }, h("summary", `${count(skipped.length, "thing")} in ${name} ${skipped.length > 1 ? "were" : "was"} left out`), h("ul.skipped", lines, more)));
  row.append(dismiss(row));
  uploads.append(row);
}

/** Gives what the server left out. */
export async function addSource(body) {
  const found = await post("/api/sources", body, true);
  for (const each of found.questions) ask(each, body.shared);
  changed();
  return found.skipped;
}

function ask({ file_id, folder, path, rivals }, shared) {
  const whose = (rival) => `${rival.shared ? "the team's" : session.channel ? "this channel's" : "your"} ${rival.name}`;
  const choice = h("select", { "aria-label": `What ${path} is a copy of`, onchange: () => draw() }, rivals.map((each) => h("option", whose(each))));
  const row = h("li.clash");
  const answer = (send) => async () => {
    try {
      await send();
      row.remove();
    } catch (error) {
      put(row, h("div.grow", path, problem(error)), dismiss(row));
    }
    questions.delete(row);
    offerForAll();
  };
  const adding = (replaces, isShared) => answer(() => addSource({ file_id, folder, replaces, shared: isShared }));
  function draw() {
    const rival = rivals[choice.selectedIndex];
    const answers = new Map([
      ...(rival.shared && session.admin ? [["Replace for the team", adding(rival.key, true)]] : []),
      rival.shared ? [session.channel ? "Replace in this channel" : "Replace for me only", adding(rival.key, false)] : ["Replace", adding(rival.key, shared)],
      ["Not a copy: keep both", adding("", shared)],
      ["Cancel", answer(() => remove(`/v1/files/${file_id}`))],
    ]);
    questions.set(row, answers);
    const hadFocus = document.activeElement === choice;
    put(row, h("p", "Is ", h("strong", path), " a new version of ", rivals.length > 1 ? choice : whose(rival), "?"), h("p.faint", "It is not used until you say."), buttons(answers));
    if (hadFocus) choice.focus();
    offerForAll();
  }
  uploads.append(row);
  draw();
}

const buttons = (answers) => h("div.row", [...answers].map(([text, work], n) => button(text, work, n ? (text === "Cancel" ? "quiet" : "") : "primary")));

function offerForAll() {
  if (questions.size < 2) return forAll.remove();
  const all = [...questions.values()];
  const each = (text) => async () => {
    forAll.inert = true;
    for (const answers of [...questions.values()]) await answers.get(text)?.();
    forAll.inert = false;
  };
  const shared = [...all[0].keys()].filter((text) => all.every((answers) => answers.has(text)));
  put(forAll, h("p", h("strong", `For all ${questions.size} files below`)), buttons(shared.map((text) => [text, each(text)])));
  uploads.prepend(forAll);
}

async function send(file, folder, shared, onProgress) {
  if (!file.size) throw new Error("It is empty.");
  if (file.size > session.largest_mb * 1e6) throw new Error(`It is over the limit of ${session.largest_mb} MB. Split it.`);
  const { id } = await upload(file, onProgress);
  return addSource({ file_id: id, folder, shared });
}

/** `files` gives each one's File, by its path. The server says which are worth sending. */
async function sendFolder(files, shared, onProgress) {
  const ignores = {};
  for (const [path, open] of files) if (nameOf(path) === ".gitignore") ignores[path] = await (await open()).slice(0, 100_000).text();
  const { wanted, skipped } = await post("/api/sources/folder", { paths: [...files.keys()], ignores });
  if (!wanted.length && !skipped.length) throw new Error("It holds no files.");
  for (const [n, path] of wanted.entries()) {
    try {
      const folder = path.slice(0, path.lastIndexOf("/"));
      skipped.push(...(await send(await files.get(path)(), folder, shared, (share) => onProgress((n + share) / wanted.length))));
    } catch (error) {
      skipped.push({ path, reason: error.message });
    }
  }
  return skipped;
}

/** One at a time, so that a hundred files do not crowd the connection. */
function enqueue(name, work) {
  const [bar, shared] = [h("progress", { "aria-label": `Sending ${name}`, value: 0 }), sharing.checked];
  const row = h("li", h("span.grow", name), bar);
  uploads.append(row);
  queue = queue.then(async () => {
    try {
      tellSkipped(name, await work(shared, (share) => (bar.value = share)));
      row.remove();
    } catch (error) {
      put(row, h("div.grow", name, problem(error)), dismiss(row));
    }
  });
}

export function addFiles(files) {
  for (const file of files) enqueue(file.name, (...rest) => send(file, "", ...rest));
}

/** Hidden folders and packages are never wanted, and may hold more files than all the rest. */
const isWalked = (name) => !name.startsWith(".") && name !== "node_modules";

export function addPickedFolder(files) {
  const walked = files.filter((each) => each.webkitRelativePath.split("/").slice(1, -1).every(isWalked));
  const byPath = new Map(walked.map((each) => [each.webkitRelativePath, () => each]));
  if (files.length) enqueue(files[0].webkitRelativePath.split("/")[0], (...rest) => sendFolder(byPath, ...rest));
}

async function walk(folder, files = new Map()) {
  const reader = folder.createReader();
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const entry of batch) {
      if (entry.isFile) files.set(entry.fullPath.slice(1), () => new Promise((...ends) => entry.file(...ends)));
      else if (isWalked(entry.name)) await walk(entry, files);
    }
  }
  return files;
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  location.hash = "sources";
  for (const item of [...event.dataTransfer.items].filter((each) => each.kind === "file")) {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) enqueue(entry.name, async (...rest) => sendFolder(await walk(entry), ...rest));
    else addFiles([item.getAsFile()]);
  }
});
addEventListener("beforeunload", (event) => uploads.querySelector("progress, .clash") && event.preventDefault());
