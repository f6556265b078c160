// The panel that opens beside a page.
import { button, h, put } from "./dom.js";

export function drawer(title, ...content) {
  const dialog = document.querySelector(".drawer");
  put(dialog, h("header", h("h2", { id: "drawer-title" }, title), button("Close", () => dialog.close(), "quiet")), h("div.body.stack", content));
  dialog.onclick = (event) => {
    if (event.target === dialog) dialog.close();
  };
  if (!dialog.open) dialog.showModal();
}
