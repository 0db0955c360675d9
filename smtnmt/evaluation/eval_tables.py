"""The results of `smtnmt eval` as text, JSON, CSV, Markdown or LaTeX."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from smtnmt.base.errors import SmtnmtError
from smtnmt.evaluation.metric_names import TITLES
from smtnmt.evaluation.run_tables import aligned

_DETAILS = ("low", "high", "p", "signature")
CSV_COLUMNS = ("system", "test_set", *TITLES, *(f"{metric}_{detail}" for metric in TITLES for detail in _DETAILS))

_LATEX = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
}


def format_results(results: Mapping[str, Any], form: str = "text") -> str:
    """What `evaluate` returned, as `text`, `json`, `csv`, `markdown` or `latex`. The last line has no end."""
    writers = {"text": _text, "json": _json, "csv": _csv, "markdown": _markdown, "latex": _latex}
    if form not in writers:
        raise SmtnmtError(f"There is no format {form}. Choose among: {', '.join(writers)}.")
    return writers[form](results)


def _entries(results: Mapping[str, Any]) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    for system, found in results["systems"].items():
        yield from ((system, test, entry) for test, entry in found["scores"].items())


def _json(results: Mapping[str, Any]) -> str:
    return json.dumps(results, indent=1, ensure_ascii=False)


def _csv(results: Mapping[str, Any]) -> str:
    def inert(text: str) -> str:
        return f"'{text}" if re.match(r"[\t\r]|\s*[=+\-@]", text) else text

    file = io.StringIO()
    writer = csv.DictWriter(file, CSV_COLUMNS, lineterminator="\n", extrasaction="ignore")
    writer.writeheader()
    for system, test, entry in _entries(results):
        row: dict[str, object] = {"system": inert(system), "test_set": inert(test)}
        for metric, signature in entry["signatures"].items():
            details = {"signature": signature, "p": entry.get("p_values", {}).get(metric)}
            details |= entry.get("intervals", {}).get(metric, {})
            row |= {metric: entry[metric]} | {f"{metric}_{name}": value for name, value in details.items()}
        writer.writerow(row)
    return file.getvalue().removesuffix("\n")


def _rows(results: Mapping[str, Any]) -> list[list[str]]:
    """For people: rounded, and a test set at a time."""
    entries = list(_entries(results))
    places = {test: place for place, test in enumerate(dict.fromkeys(test for _, test, _ in entries))}
    metrics, paired = list(entries[0][2]["signatures"]), "baseline" in results
    rows = [["System", "Test set", *(title for metric in metrics for title in [TITLES[metric], "p"][: 1 + paired])]]
    if sets := results.get("sets"):
        rows[0].append("Lines")
    for system, test, entry in sorted(entries, key=lambda found: places[found[1]]):
        row = [" ".join(system.splitlines()), " ".join(test.splitlines())]
        for metric in metrics:
            row.append(f"{entry[metric]:.2f}")
            if paired:
                interval, p = entry["intervals"][metric], entry.get("p_values", {}).get(metric)
                row[-1] += f" ± {(interval['high'] - interval['low']) / 2:.2f}"
                row.append("" if p is None else f"{p:.4f}")
        if sets:
            row.append(f"{sets[test]['lines']:,}")
        rows.append(row)
    return rows


def _notes(results: Mapping[str, Any]) -> list[str]:
    signatures = dict.fromkeys(pair for _, _, entry in _entries(results) for pair in entry["signatures"].items())
    notes = [f"{TITLES[metric]}: {signature}" for metric, signature in signatures]
    if any(metric == "ter" for metric, _ in signatures):
        notes.append("A lower TER is better.")
    if "baseline" in results:
        baseline = " ".join(results["baseline"].splitlines())
        notes.append(f"± is half the 95% bootstrap interval. p is from a paired test against {baseline}.")
    return notes


def _text(results: Mapping[str, Any]) -> str:
    return "\n".join([aligned(_rows(results), labels=2), "", *_notes(results)])


def _markdown(results: Mapping[str, Any]) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)

    head, *body = ([escape(cell) for cell in row] for row in _rows(results))
    rule = ["---"] * 2 + ["---:"] * (len(head) - 2)
    table = [f"| {' | '.join(row)} |" for row in (head, rule, *body)]
    return "\n".join([*table, "", *(f"- {escape(note)}" for note in _notes(results))])


def _latex(results: Mapping[str, Any]) -> str:
    escapes = str.maketrans(_LATEX)
    rows = _rows(results)
    head, *body = (" & ".join(cell.translate(escapes) for cell in row) + r" \\" for row in rows)
    start = rf"\begin{{tabular}}{{ll{'r' * (len(rows[0]) - 2)}}}"
    notes = (f"% {note}" for note in _notes(results))
    return "\n".join([start, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", *notes])
