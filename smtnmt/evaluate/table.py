"""The tables that commands print, from the form of `results.json`."""

from collections.abc import Mapping
from typing import Any


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "   ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip() for name, *cells in rows
    )


def format_scores(results: Mapping[str, Any]) -> str:
    """A row for each system and a column for each test set, with a paper's figures beside them if there are any."""
    systems = {name: system["scores"] for name, system in results["systems"].items()}
    first = next(iter(systems.values()))
    paper = results.get("paper") or {"bleu": {}}
    published = list(dict.fromkeys(test for name in systems for test in paper["bleu"].get(name, ())))
    rows = [["BLEU / chrF", *first, *(f"paper's {test}" for test in published)]]
    for name, scores in systems.items():
        cells = [f"{scores[test]['bleu']:5.2f} / {scores[test]['chrf']:5.2f}" for test in first]
        rows.append([name, *cells, *(paper["bleu"].get(name, {}).get(test, "") for test in published)])
    blocks = [_table(rows), _expansion_table(results)]
    notes = [f"{metric}: {next(iter(first.values()))['signatures'][metric.lower()]}" for metric in ("BLEU", "chrF")]
    if published:
        place = "on the same data" if paper["same_data"] else "ON OTHER DATA, so they cannot be compared with these"
        notes.append(f"The paper's figures are from {paper['name']}, {place}. {paper['note']}".rstrip())
    return "\n\n".join(filter(None, [*blocks, "\n".join(notes)]))


def _expansion_table(results: Mapping[str, Any]) -> str:
    columns = {name: system["expansion"] for name, system in results["systems"].items() if "expansion" in system}
    if not columns:
        return ""
    texts = {name: {corpus: f"{share:.2f}" for corpus, share in column.items()} for name, column in columns.items()}
    if published := (results.get("paper") or {}).get("expansion"):
        texts["paper's"] = published
    corpora = dict.fromkeys(corpus for column in texts.values() for corpus in column)
    rows = [[corpus, *(column.get(corpus, "") for column in texts.values())] for corpus in corpora]
    return _table([["Length after BPE, %", *texts], *rows])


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
    return f"{_table(corpora)}\n\n{_table(sets)}"
