"""The tables that `run` and `data check` print."""

from collections.abc import Mapping
from typing import Any

from smtnmt.evaluation.names import DEFAULT_METRICS, TITLES


def aligned(rows: list[list[str]], labels: int = 1) -> str:
    """The first `labels` columns keep to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "   ".join([*map(str.ljust, row[:labels], widths), *map(str.rjust, row[labels:], widths[labels:])]).rstrip()
        for row in rows
    )


def published_tests(results: Mapping[str, Any]) -> list[str]:
    """The paper's test sets on which it scores any of these systems."""
    figures = results.get("paper", {}).get("bleu", {})
    return list(dict.fromkeys(test for name in results["systems"] for test in figures.get(name, ())))


def paper_note(results: Mapping[str, Any]) -> str:
    if not published_tests(results):
        return ""
    paper = results["paper"]
    place = "on the same data" if paper["same_data"] else "ON OTHER DATA, so they cannot be compared with these"
    return f"The paper's figures are from {paper['name']}, {place}. {paper['note']}".rstrip()


def format_scores(results: Mapping[str, Any]) -> str:
    """A row for each system and a column for each test set, with a paper's figures beside them if there are any."""

    def cell(entry: Mapping[str, Any]) -> str:
        spreads = {metric: f" ± {spread:.2f}" for metric, spread in entry.get("spread", {}).items()}
        return " / ".join(f"{entry[metric]:5.2f}{spreads.get(metric, '')}" for metric in DEFAULT_METRICS)

    systems = {name: system["scores"] for name, system in results["systems"].items()}
    first, published = next(iter(systems.values())), published_tests(results)
    rows = [["BLEU / chrF", *first, *(f"paper's {test}" for test in published)]]
    for name, scores in systems.items():
        figures = (results["paper"]["bleu"].get(name, {}).get(test, "") for test in published)
        rows.append([name, *map(cell, scores.values()), *figures])
    notes = [f"{TITLES[metric]}: {text}" for metric, text in next(iter(first.values()))["signatures"].items()]
    if "seeds" in results:
        notes.append(f"Means and standard deviations over the seeds {', '.join(map(str, results['seeds']))}.")
    blocks = [aligned(rows), aligned(expansion_rows(results)), "\n".join([*notes, paper_note(results)]).rstrip()]
    return "\n\n".join(filter(None, blocks))


def expansion_rows(results: Mapping[str, Any]) -> list[list[str]]:
    columns = {name: system["expansion"] for name, system in results["systems"].items() if "expansion" in system}
    if not columns:
        return []
    texts = {name: {corpus: f"{share:.2f}" for corpus, share in column.items()} for name, column in columns.items()}
    if published := (results.get("paper") or {}).get("expansion"):
        texts["paper's"] = published
    corpora = dict.fromkeys(corpus for column in texts.values() for corpus in column)
    rows = [[corpus, *(column.get(corpus, "") for column in texts.values())] for corpus in corpora]
    return [["Length after BPE, %", *texts], *rows]


def format_audit(audit: Mapping[str, Any]) -> str:
    def share(count: int, text: Mapping[str, Any]) -> str:
        return f"{count:,} ({count / text['lines']:.1%})" if count else "0"

    def common(name: str, text: Mapping[str, Any]) -> list[str]:
        faults = (share(text[fault], text) for fault in ("duplicates", "untranslated", "odd_ratio"))
        return [name, f"{text['lines']:,}", " / ".join(f"{count:,}" for count in text["tokens"]), *faults]

    head = ["Lines", "Tokens", "Duplicates", "Untranslated", "Odd ratio"]
    corpora = [["Training", *head, "Empty", "Too long", "Held out", "Kept"]]
    for name, text in audit["corpora"].items():
        dropped = (text["dropped"].get(reason, {"count": 0})["count"] for reason in ("empty", "too_long", "held_out"))
        corpora.append([*common(name, text), *(f"{count:,}" for count in (*dropped, text["kept"]))])
    sets = [["Dev and test", *head, "In training", "Unknown words"]]
    for name, text in audit["sets"].items():
        sets.append([*common(name, text), share(text["in_training"], text), f"{text['unknown_rate']:.1%}"])
    return f"{aligned(corpora)}\n\n{aligned(sets)}"
