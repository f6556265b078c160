const form = document.querySelector("form");
const cases = [...document.querySelectorAll(".case")].map((element) => ({
  element,
  marks: JSON.parse(element.dataset.marks),
  text: [...element.querySelectorAll("summary, .searched")].map((part) => part.textContent).join(" ").toLowerCase(),
}));

function filter() {
  const wanted = [...form.querySelectorAll("select")].filter((select) => select.value);
  const words = form.elements.words.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const { element, marks, text } of cases) {
    const fits = wanted.every(({ name, value }) => marks[name].includes(value));
    element.hidden = !(fits && words.every((word) => text.includes(word)));
    shown += !element.hidden;
  }
  form.elements.shown.value = `${shown.toLocaleString("en")} of ${cases.length.toLocaleString("en")}`;
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
filter();
