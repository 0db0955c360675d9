"use strict";
// Only one page of sentences is ever in the document, and text only enters it as text nodes.
const PAGE = 50;
const MOST_COMPARED_CELLS = 1e6;
const tests = JSON.parse(document.getElementById("data").textContent);
const control = (id) => document.getElementById(id);
const tokens = (line) => line.match(/[\p{L}\p{M}\p{N}]+|\s+|[^]/gu) || [];
const folded = (text) => text.normalize("NFC").toLowerCase();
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

function row(line) {
  const { test, systems, gain } = view;
  const wanted = new Set(tokens(test.reference[line]));
  const texts = systems.map((system) => tokens(system.lines[line]));
  const cells = common(...texts).map((shared, side) => {
    const cell = element("td", "");
    texts[side].forEach((token, at) => {
      const plain = shared[at] || token.trim() === "";
      cell.append(plain ? token : element("mark", wanted.has(token) ? "right" : "wrong", token));
    });
    cell.append(element("small", "", systems[side].chrf[line].toFixed(1)));
    return cell;
  });
  const given = element("td", "", element("div", "note", test.source ? test.source[line] : ""), test.reference[line]);
  const signed = (gain(line) > 0 ? "+" : "") + gain(line).toFixed(1);
  return element("tr", "", element("td", "note", line + 1), given, ...cells, element("td", "", signed));
}

function showPage(start) {
  const { lines, test } = view, end = Math.min(start + PAGE, lines.length);
  view.start = start;
  control("rows").replaceChildren(...lines.slice(start, end).map(row));
  control("previous").disabled = start === 0;
  control("next").disabled = end === lines.length;
  const cut = test.total > test.reference.length ? `, among the first ${test.reference.length} of ${test.total}` : "";
  control("shown").value = (lines.length ? `${start + 1}–${end} of ${lines.length}` : "No sentence") + cut;
}

function select() {
  const test = tests[control("test").selectedIndex];
  const systems = ["first", "second"].map((id) => test.systems[control(id).selectedIndex]);
  const gain = (line) => systems[1].chrf[line] - systems[0].chrf[line];
  const sought = folded(control("search").value), order = Number(control("order").value);
  const texts = [test.source || [], test.reference, ...systems.map((system) => system.lines)];
  const lines = [...test.reference.keys()]
    .filter((line) => !sought || texts.some((text) => folded(text[line] || "").includes(sought)))
    .sort((one, other) => order * (gain(one) - gain(other)));
  view = { test, systems, gain, lines };
  showPage(0);
}

function listSystems() {
  const names = tests[control("test").selectedIndex].systems.map((system) => system.name);
  for (const [id, usual] of [["first", Math.max(0, names.length - 2)], ["second", names.length - 1]]) {
    const kept = names.indexOf(control(id).value);
    control(id).replaceChildren(...names.map((name) => new Option(name, name)));
    control(id).selectedIndex = kept < 0 ? usual : kept;
  }
  select();
}

control("test").replaceChildren(...tests.map((test) => new Option(test.name)));
control("test").oninput = listSystems;
for (const id of ["first", "second", "order", "search"]) control(id).oninput = select;
control("previous").onclick = () => showPage(view.start - PAGE);
control("next").onclick = () => showPage(view.start + PAGE);
listSystems();
