// Every element is made here. Strings only ever become text nodes, so nothing that is shown can be markup.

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
export const moment = (iso) => new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const percent = (share) => (share == null ? "none" : `${(100 * share).toFixed(1)}%`);
export const dollars = (cost) => (cost == null ? "price unknown" : `$${cost.toFixed(cost && cost < 0.1 ? 4 : 2)}`);
export const badge = (text, tone = "") => h(`span.badge.${tone}`, text);
export const waiting = (text = "Loading") => h("p.waiting", { role: "status" }, text);
export const problem = (error) => h("p.problem", { role: "alert" }, error.message);
export const empty = (title, ...advice) => h("div.empty", h("h2", title), h("p", advice));
export const heading = (title, about) => h("header.page", h("h1", title), h("p.faint", about));
export const figures = (pairs) => h("dl.figures", pairs.map(([name, value]) => h("div", h("dt", name), h("dd", value))));

export function toast(text, tone = "") {
  const close = h("button.quiet", { "aria-label": "Dismiss", onclick: () => note.remove() }, "×");
  const note = h(`div.toast.${tone}`, { role: tone === "bad" && "alert" }, h("span", text), close);
  document.querySelector(".toasts").append(note);
  if (!tone) setTimeout(() => note.remove(), 5000);
}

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

/** Swaps a row for a form, and back on Escape. */
export function edit(row, fields, save) {
  const editing = h("li", form(fields, "Save", save), button("Cancel", () => editing.replaceWith(row), "quiet"));
  editing.addEventListener("keydown", (event) => event.key === "Escape" && editing.replaceWith(row));
  row.replaceWith(editing);
  editing.querySelector("input").focus();
}

const SHORT_CELL = 28;

export function table(columns, rows) {
  const cell = (value) => h(typeof value === "number" ? "td.number" : value?.length > SHORT_CELL ? "td.long" : "td.short", typeof value === "boolean" ? String(value) : value);
  const head = columns.map((name, n) => h(typeof rows[0]?.[n] === "number" ? "th.number" : "th", name));
  return h("div.scroll", { tabindex: 0 }, h("table", h("thead", h("tr", head)), h("tbody", rows.map((row) => h("tr", row.map(cell))))));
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
    if (turn !== latest) return;
    const focused = node.contains(document.activeElement) && document.activeElement;
    put(node, made);
    if (focused) {
      const name = (each) => each.ariaLabel ?? each.textContent;
      node.tabIndex = -1;
      ([...node.querySelectorAll("button, input")].find((each) => name(each) === name(focused)) ?? node).focus();
    }
  };
  queueMicrotask(node.refresh);
  return node;
}
