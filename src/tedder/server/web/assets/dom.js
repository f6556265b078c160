// Every element is made here. Strings only ever become text nodes, so nothing that is shown can be markup.
import { session } from "./api.js";

function fill(node, properties, children) {
  if (properties instanceof Node || Array.isArray(properties) || typeof properties !== "object") {
    return fill(node, {}, [properties, children]);
  }
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...shown(children));
  return node;
}

const shown = (children) => [children].flat(9).filter((child) => child || child === 0);

/** `h("p.faint", {title}, "text", child)`; the properties may be left out, and false children are skipped. */
export function h(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  return fill(node, properties, children);
}

export const svg = (tag, properties, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);

export const put = (node, ...children) => node.replaceChildren(...shown(children));
export const number = (value) => (typeof value === "number" ? value.toLocaleString("en", { maximumFractionDigits: 4 }) : value);
export const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const moment = (iso) => new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short", timeZone: session.zone ?? undefined });
export const percent = (share) => (share == null ? "none" : `${(100 * share).toFixed(1)}%`);
export const dollars = (cost) => (cost == null ? "price unknown" : `$${cost.toFixed(cost && cost < 0.1 ? 4 : 2)}`);
export const badge = (text, tone = "") => h(`span.badge.${tone}`, text);
export const waiting = (text = "Loading") => h("p.waiting", { role: "status" }, text);
export const problem = (error) => h("p.problem", { role: "alert" }, error.message);
export const empty = (title, ...advice) => h("div.empty", h("h2", title), h("p", advice));
export const heading = (title, about) => h("header.page", h("h1", title), h("p.faint", about));
export const figures = (pairs) => h("dl.figures", pairs.map(([name, value]) => h("div", h("dt", name), h("dd", value))));

const TOAST_MS = 5000;
const UNDO_MS = 20000;

/** One with a tone stays until it is dismissed, which it tells by a `close` event. `undo` takes back what it reports. */
export function toast(text, tone = "", undo = null) {
  const close = () => (note.remove(), note.dispatchEvent(new Event("close")));
  const note = h(
    `div.toast.${tone}`,
    { role: tone === "bad" && "alert" },
    h("span.grow", text),
    undo && button("Undo", () => undo().then(close), "link"),
    h("button.quiet", { "aria-label": "Dismiss", onclick: close }, "×"),
  );
  document.querySelector(".toasts").append(note);
  if (!tone) setTimeout(close, undo ? UNDO_MS : TOAST_MS);
  return note;
}

// By a double click's second half a list may have moved, and another row's control lie under the pointer.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button, label.check, [type=checkbox]") || event.target.closest(".pager")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/** The control rests while its work runs, and a failure is told. */
async function attempt(control, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  for (const old of document.querySelectorAll(".toast.bad")) old.remove();
  try {
    await work();
  } catch (error) {
    toast(error.message, "bad");
  } finally {
    control.ariaBusy = null;
  }
}

export const button = (text, work, kind = "", label = null) =>
  h(`button.${kind}`, { type: "button", "aria-label": label, onclick: (event) => attempt(event.currentTarget, work) }, text);

export const field = (label, name, properties = {}) =>
  h("input", { name, "aria-label": label, placeholder: label, autocomplete: "off", ...properties });

export function form(fields, verb, work) {
  const submit = h("button.primary", verb);
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(submit, async () => {
      await work(Object.fromEntries(new FormData(made)));
      made.reset();
    });
  };
  const made = h("form.row", { onsubmit }, fields, submit);
  return made;
}

/** Swaps a row for a form, and back on Escape. If the row has a `data-key`, the form outlasts a refresh of its list. */
export function edit(row, fields, save) {
  const close = () => {
    const hasFocus = editing.contains(document.activeElement);
    editing.replaceWith(editing.row);
    if (hasFocus) editing.row.querySelector("button")?.focus();
  };
  const saving = async (values) => (await save(values), close());
  const editing = Object.assign(h("li.editing", form(fields, "Save", saving), button("Cancel", close, "quiet")), { row });
  editing.addEventListener("keydown", (event) => event.key === "Escape" && close());
  row.replaceWith(editing);
  editing.querySelector("input").focus();
}

function redraw(node, children) {
  const focused = node.contains(document.activeElement) && document.activeElement;
  const open = [...node.querySelectorAll(".editing")];
  put(node, children);
  for (const editing of open) {
    const row = [...node.querySelectorAll("[data-key]")].find((each) => each.dataset.key === editing.row.dataset.key);
    row?.replaceWith(Object.assign(editing, { row }));
  }
  if (!focused) return;
  const name = (each) => `${each.closest("[data-key]")?.dataset.key} ${each.ariaLabel ?? each.textContent}`;
  node.tabIndex = -1;
  const same = focused.isConnected ? focused : [...node.querySelectorAll("button, input")].find((each) => name(each) === name(focused));
  (same ?? node).focus({ preventScroll: !same });
}

/** Only one page is ever in the document, however long the list. */
export function pager({ offset, size, total, more }, go) {
  const hasMore = more ?? offset + size < total;
  if (!offset && !hasMore) return null;
  const last = Math.min(offset + size, total ?? Infinity);
  return h(
    "div.pager",
    offset > 0 && button("Previous", () => go(Math.max(0, offset - size))),
    h("span.faint", `${number(offset + 1)} to ${number(last)}`, total != null && ` of ${number(total)}`),
    hasMore && button("Next", () => go(offset + size)),
  );
}

/** A part of a page that loads itself, and shows its wait and its failure. Only the latest load is shown. */
export function loading(load) {
  const node = h("div.stack", waiting());
  let latest = 0;
  node.refresh = async (...given) => {
    const turn = ++latest;
    const made = await load(...given).catch((error) => [problem(error), button("Try again", () => node.refresh(...given))]);
    if (turn === latest) redraw(node, made);
  };
  queueMicrotask(node.refresh);
  return node;
}
