"use strict";
// Only one page of sentences is ever in the document, and text only enters it as text nodes.
const PAGE = 50;
const MOST_COMPARED_CELLS = 1e6;
const LETTER = String.raw`[[\p{L}\p{M}\p{N}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]`; // Those stand alone.
const TOKEN = new RegExp(String.raw`${LETTER}+|\s+|\S`, "gv");
const FIELDS = ["test", "first", "second", "order", "search", "whole"];
const control = (id) => document.getElementById(id);
const composed = (_, value) => (typeof value === "string" ? value.normalize("NFC") : value);
const { systems, tests } = JSON.parse(control("data").textContent, composed);
const tokens = (line) => line.match(TOKEN) || [];
const folded = (token) => token.toLowerCase();
let view = null;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// For each of the two lists, whether each token is in their longest common subsequence.
function common(a, b) {
  const inA = a.map(() => false), inB = b.map(() => false), width = b.length + 1;
  if (a.length * b.length > MOST_COMPARED_CELLS) {
    const [ofA, ofB] = [new Set(a), new Set(b)];
    return [a.map((token) => ofB.has(token)), b.map((token) => ofA.has(token))];
  }
  const longest = new Uint16Array((a.length + 1) * width);
  const same = (i, j) => a[i] === b[j] && a[i].trim() !== "";
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const at = i * width + j;
      longest[at] = same(i, j) ? longest[at + width + 1] + 1 : Math.max(longest[at + width], longest[at + 1]);
    }
  }
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (same(i, j)) inA[i++] = inB[j++] = true;
    else if (longest[(i + 1) * width + j] >= longest[i * width + j + 1]) i++;
    else j++;
  }
  return [inA, inB];
}

// What the search box asks for, or null. Any space finds any other, such as a no-break one.
function pattern() {
  const sought = control("search").value.normalize("NFC").trim();
  if (!sought) return null;
  const phrase = sought.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  return new RegExp(control("whole").checked ? `(?<!${LETTER})${phrase}(?!${LETTER})` : phrase, "giv");
}

// The nodes for a line, given as parts of [text, class of its mark], with the search's hits marked as well.
function marked(parts) {
  const line = parts.map(([text]) => text).join(""), inHit = new Uint8Array(line.length);
  for (const hit of view.sought ? line.matchAll(view.sought) : []) inHit.fill(1, hit.index, hit.index + hit[0].length);
  const nodes = document.createDocumentFragment();
  let start = 0;
  for (const [text, kind] of parts) {
    const parent = kind ? nodes.appendChild(element("mark", kind)) : nodes, end = start + text.length;
    while (start < end) {
      let stop = start + 1;
      while (stop < end && inHit[stop] === inHit[start]) stop++;
      parent.append(inHit[start] ? element("mark", "hit", line.slice(start, stop)) : line.slice(start, stop));
      start = stop;
    }
  }
  return nodes;
}

// A system's tokens as parts for `marked`.
function differences(text, shared, wanted) {
  const parts = [];
  text.forEach((token, at) => {
    if (!shared[at] && token.trim() !== "") parts.push([token, wanted.has(folded(token)) ? "right" : "wrong"]);
    else if (parts.at(-1)?.[1] === "") parts.at(-1)[0] += token;
    else parts.push([token, ""]);
  });
  return parts;
}

function row(line) {
  const { test, outputs, names, gain } = view;
  const wanted = new Set(test.references[line].flatMap(tokens).map(folded));
  const texts = outputs.map((output) => tokens(output?.lines[line] ?? ""));
  const shared = common(...texts.map((text) => text.map(folded)));
  const cells = outputs.map((output, side) => {
    const cell = output ? element("td", "") : element("td", "absent", "No output for this test set");
    cell.dataset.system = names[side];
    if (output) {
      const parts = gain ? differences(texts[side], shared[side], wanted) : [[output.lines[line], ""]];
      cell.append(marked(parts), element("small", "", output.chrf[line].toFixed(1)));
    }
    return cell;
  });
  const given = element("td", "", ...test.references[line].map((text) => element("div", "", marked([[text, ""]]))));
  if (test.source) given.prepend(element("div", "note", marked([[test.source[line], ""]])));
  const signed = gain ? (gain(line) > 0 ? "+" : "") + gain(line).toFixed(1) : "–";
  return element("tr", "", element("td", "note", line + 1), given, ...cells, element("td", "", signed));
}

function showPage(start) {
  const { lines, test } = view, end = Math.min(start + PAGE, lines.length), held = test.references.length;
  view.start = start;
  control("rows").replaceChildren(...lines.slice(start, end).map(row));
  control("previous").disabled = start === 0;
  control("next").disabled = end === lines.length;
  const cut = test.total > held ? `, among the first ${held} of ${test.total}` : "";
  control("shown").textContent = (lines.length ? `${start + 1}–${end} of ${lines.length}` : "No sentence") + cut;
  remember();
}

function select(start = 0) {
  const test = tests[control("test").selectedIndex];
  const chosen = ["first", "second"].map((id) => control(id).selectedIndex);
  const outputs = chosen.map((system) => test.outputs[system]);
  const names = chosen.map((system, side) => `${"AB"[side]}: ${systems[system]}`);
  names.forEach((name, side) => (control(`name-${side}`).textContent = name));
  const gain = outputs.includes(null) ? null : (line) => outputs[1].chrf[line] - outputs[0].chrf[line];
  const sought = pattern(), order = Number(control("order").value);
  const texts = (line) => [test.source?.[line], ...test.references[line], ...outputs.map((each) => each?.lines[line])];
  const lines = [...test.references.keys()].filter(
    (line) => !sought || texts(line).some((text) => text && text.search(sought) >= 0),
  );
  if (gain) lines.sort((one, other) => order * (gain(one) - gain(other)));
  view = { test, outputs, names, gain, sought, lines };
  showPage(start < lines.length ? start : 0);
}

// The view is kept in the browser's history, for Back and for reloading.
function remember() {
  const fields = FIELDS.map(control).map(({ id, value, checked }) => ({ id, value, checked }));
  history.replaceState({ fields, start: view.start }, "");
}

function restore() {
  const present = [...systems.keys()].filter((system) => tests[0].outputs[system]);
  control("first").selectedIndex = present.at(-2) ?? present[0];
  control("second").selectedIndex = present.at(-1);
  for (const { id, value, checked } of history.state?.fields ?? []) {
    // The file may have been written anew since, with fewer systems or test sets.
    const { options } = control(id);
    if (!options || [...options].some((option) => option.value === value)) Object.assign(control(id), { value, checked });
  }
  select(history.state?.start);
}

control("test").replaceChildren(...tests.map(({ name }) => new Option(name, name)));
for (const id of ["first", "second"]) control(id).replaceChildren(...systems.map((name) => new Option(name, name)));
control("controls").oninput = () => select();
control("controls").onsubmit = (event) => event.preventDefault();
control("previous").onclick = () => showPage(view.start - PAGE);
control("next").onclick = () => showPage(view.start + PAGE);
window.onhashchange = remember;
restore();
