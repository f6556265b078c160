// The panel that opens beside a page. It takes one step of the browser's history, so that Back closes it.
import { button, h, put } from "./dom.js";

const [dialog, toasts] = [".drawer", ".toasts"].map((each) => document.querySelector(each));
/** The address of the panel's step, while the browser is on it. */
let step = null;

/** It covers all else, so it holds the notices while it is open. */
export function drawer(title, ...content) {
  put(dialog, h("header", h("h2.grow", { id: "drawer-title" }, title), button("Close", () => dialog.close(), "quiet")), h("div.body.stack", content), toasts);
  dialog.scrollTop = 0;
  if (dialog.open) return;
  dialog.showModal();
  if (history.state?.panel !== "open") {
    history.replaceState({ ...history.state, panel: "closed" }, "");
    history.pushState({ ...history.state, panel: "open" }, "");
  }
  step = location.href;
}

dialog.addEventListener("close", () => dialog.open || dialog.after(toasts));
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

// Closing leaves the step in place, since going back at once would race with the next click. Back passes over it.
addEventListener("popstate", ({ state }) => {
  if (state?.panel === "closed") dialog.open ? dialog.close() : step === location.href && history.back();
  step = state?.panel === "open" ? location.href : null;
});
