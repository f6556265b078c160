// The Markdown that replies use, as elements. There is no HTML in it, and no image is fetched.
// Replies also quote plain files, so what may be meant as it stands stays: __init__, 2*3*4, C:\temp.
import { button, h, toast } from "./dom.js";

const FENCE = /^( *)(`{3,}|~{3,})([^`]*)$/;
const HEADING = /^#{1,6} +(\S.*)$/;
const ITEM = /^( *)([-*+•]|\d{1,3}[.)]) +(?=\S)/;
const QUOTE = /^> |^>$/;
const RULE = /^(?:-{3,}|\*{3,})$/;
const UNDER_HEADER = /^(?=.*\|)(?=.*--)[ |:-]+$/;
const DEEPEST = 8;
const INLINE = new RegExp(
  [
    /(?<!`)(?<ticks>`{1,3})(?<code>[^`\n].{0,999}?)\k<ticks>(?!`)/,
    /!?\[(?<label>[^[\]\n]{1,300})\]\((?<target>(?:[^\s()]|\([^\s()]*\)){1,2000})(?: "[^"\n]*")?\)/,
    /(?<address>\bhttps?:\/\/(?:[^\s<>"`*[\]()]|\([^\s()]*\))+(?<![.,;:!?'”]))/,
    /(?<![\w*])(?<stars>\*{1,3})(?<stressed>[^\s*/.](?:.{0,500}?[^\s*/])??)\k<stars>(?![\w*])/,
    /(?<![^\s(])_(?<slanted>[^\s_][^_\n]{0,300}(?<!\s))_(?![^\s.,;:!?)])/,
  ].map((each) => each.source).join("|"),
  "gu",
);

/** Only the web and mail are linked to, and a label cannot hide where a link leads. */
function link(label, target) {
  const address = /^(https?:\/\/|mailto:)/i.test(target) && URL.canParse(target) && new URL(target);
  if (!address) return `${label} (${target})`;
  const place = address.host || address.pathname;
  const anchor = h("a", { href: address.href, target: "_blank", rel: "noopener noreferrer", title: address.href }, label);
  return label === target && !address.username ? anchor : [anchor, h("span.faint", ` (${place})`)];
}

/** A list of strings and elements. `plain` may make more of them from the text between the marks. */
export function inline(text, plain = (each) => each) {
  const parts = [];
  let at = 0;
  for (const { 0: whole, index, groups } of text.matchAll(INLINE)) {
    const { code, label, target, address, stars, stressed, slanted } = groups;
    parts.push(plain(text.slice(at, index)));
    if (code) parts.push(h("code", code));
    else if (label || address) parts.push(link(label ?? address, target ?? address));
    else parts.push(h(stars?.length > 1 ? "strong" : "em", inline(stressed ?? slanted, plain)));
    at = index + whole.length;
  }
  return [...parts, plain(text.slice(at))].flat(3);
}

/** A page served over plain HTTP to other machines has no clipboard object. */
async function copy(code) {
  if (navigator.clipboard) await navigator.clipboard.writeText(code.textContent);
  else {
    getSelection().selectAllChildren(code);
    if (!document.execCommand("copy")) throw new Error("The browser would not copy it. It is selected, so copy it by hand.");
  }
  toast("Copied.");
}

export function codeBlock(text, language = "") {
  const code = h("code", text);
  return h("div.code", h("header", h("span.faint", language), button("Copy", () => copy(code), "quiet", "Copy the code")), h("pre", { tabindex: 0 }, code));
}

const indentOf = (line) => line.search(/[^ ]|$/);
const outdented = (line, width) => line.slice(Math.min(width, indentOf(line)));
const cellsOf = (line) => line.trim().replace(/^\||(?<!\\)\|$/g, "").split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));
const isTable = (lines, at) => lines[at].includes("|") && UNDER_HEADER.test(lines[at + 1] ?? "");
const opensBlock = (lines, at) => [FENCE, HEADING, ITEM, QUOTE, RULE].some((each) => each.test(lines[at])) || isTable(lines, at);

function endOf(lines, start, goesOn) {
  let end = start;
  while (end < lines.length && goesOn(lines[end], end)) end += 1;
  return end;
}

// Each of these takes the block that starts at a line, and gives its element and the line after it.

function fenced(lines, at) {
  const [, indent, fence, language] = lines[at].match(FENCE);
  const closing = new RegExp(`^ *${fence}${fence[0]}*((?: ?\\[\\d+\\])*) *$`);
  const end = endOf(lines, at + 1, (line) => !closing.test(line));
  const block = codeBlock(lines.slice(at + 1, end).map((line) => outdented(line, indent.length)).join("\n"), language.trim());
  if (end < lines.length) lines[end] = lines[end].match(closing)[1]; // A citation may follow the fence.
  return [block, end];
}

function table(lines, at, rich) {
  const end = endOf(lines, at + 2, (line) => line.includes("|"));
  const isRight = cellsOf(lines[at + 1]).map((cell) => /^-+:$/.test(cell));
  const row = (tag) => (line) => h("tr", cellsOf(line).map((cell, n) => h(`${tag}.${isRight[n] ? "number" : cell.length > 28 ? "long" : "short"}`, rich(cell))));
  return [h("div.scroll", { tabindex: 0 }, h("table", h("thead", row("th")(lines[at])), h("tbody", lines.slice(at + 2, end).map(row("td"))))), end];
}

function list(lines, at, rich, depth) {
  const numberOf = (line) => parseInt(line.match(ITEM)[2]);
  const isNumbered = (line) => !Number.isNaN(numberOf(line));
  const [first, items] = [lines[at], []];
  while (ITEM.test(lines[at] ?? "") && isNumbered(lines[at]) === isNumbered(first)) {
    const [marker, indent] = lines[at].match(ITEM);
    const end = endOf(lines, at + 1, (line) => !line.trim() || indentOf(line) > indent.length + 1);
    const own = [lines[at].slice(marker.length), ...lines.slice(at + 1, end).map((line) => outdented(line, marker.length))];
    items.push(h("li", { value: isNumbered(first) && numberOf(lines[at]) }, blocks(own, rich, depth + 1)));
    at = end;
  }
  return [h(isNumbered(first) ? "ol" : "ul", items), at];
}

function block(lines, at, rich, depth) {
  const line = lines[at];
  if (FENCE.test(line)) return fenced(lines, at);
  if (HEADING.test(line)) return [h("h3", rich(line.match(HEADING)[1])), at + 1];
  if (RULE.test(line)) return [h("hr"), at + 1];
  if (isTable(lines, at)) return table(lines, at, rich);
  if (ITEM.test(line) && depth < DEEPEST) return list(lines, at, rich, depth);
  if (QUOTE.test(line) && depth < DEEPEST) {
    const end = endOf(lines, at, (each) => QUOTE.test(each));
    return [h("blockquote", blocks(lines.slice(at, end).map((each) => each.slice(2)), rich, depth + 1)), end];
  }
  const end = endOf(lines, at + 1, (each, n) => each.trim() && !opensBlock(lines, n));
  return [h("p.text", rich(lines.slice(at, end).join("\n"))), end];
}

function blocks(lines, rich, depth) {
  const made = [];
  for (let at = 0; (at = endOf(lines, at, (line) => !line.trim())) < lines.length; ) {
    const [element, end] = block(lines, at, rich, depth);
    made.push(element);
    at = end;
  }
  return made;
}

/** `rich` makes the content of a paragraph, a heading or a cell. A line break in a paragraph is kept. */
export const markdown = (text, rich = inline) => h("div.markdown", blocks(text.split(/\r?\n/), rich, 0));
