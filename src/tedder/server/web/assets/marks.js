// Marking an answer right or wrong, which makes an eval case of it.
import { post, remove } from "./api.js";
import { changed, pathOf } from "./conversation.js";
import { badge, button, field, form, h, put } from "./dom.js";

export function marks(exchange) {
  const path = `${pathOf(exchange)}/mark`;
  const mark = (body) => post(path, body).then(changed);
  const node = h("div.row.marks");

  function offer() {
    node.classList.remove("wide");
    put(node, exchange.shown.view.can_be_right && button("Right", () => mark({ is_right: true }), "quiet", "Mark as right"), button("Wrong", correct, "quiet", "Mark as wrong"));
  }

  function correct() {
    const cancel = () => (offer(), node.lastChild.focus());
    const answer = field("The right answer", "correction", { required: true, maxlength: 4000, onkeydown: (event) => event.key === "Escape" && cancel() });
    node.classList.add("wide");
    put(
      node,
      form(answer, "Save", ({ correction }) => mark({ is_right: false, correction })),
      exchange.shown.status !== "not_found" && button("The sources hold no answer", () => mark({ is_right: false, is_unanswerable: true }), "quiet"),
      button("Cancel", cancel, "quiet"),
    );
    answer.focus();
  }

  if (!exchange.mark) return offer(), node;
  const { is_right, correction } = exchange.mark;
  node.classList.add("wide");
  put(
    node,
    is_right ? badge("Marked right", "good") : badge("Marked wrong", "bad"),
    !is_right && h("span", correction ? `Should be: ${correction}` : "The sources hold no answer."),
    h("span.faint", "Kept as an ", h("a", { href: "#evals" }, "eval case")),
    button("Unmark", () => remove(path).then(changed), "quiet"),
  );
  return node;
}
