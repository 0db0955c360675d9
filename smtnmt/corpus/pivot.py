"""Making one corpus in many languages from each language's bitext with a common one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from smtnmt.corpus.parallel import Pair
from smtnmt.text.normalise import normalise


def join_on_pivot(bitexts: Mapping[str, Iterable[Pair]]) -> tuple[list[tuple[str, ...]], dict[str, Any]]:
    """A row for each pivot sentence that every language translates, in the first one's order, and what that lost.

    Pairs have the pivot first. A pivot sentence that a bitext repeats gives one row, with its commonest translation
    there, and of equally common ones the first.
    """
    tables, reports = [], {}
    for language, pairs in bitexts.items():
        translations: dict[str, list[str]] = defaultdict(list)
        lines = 0
        for pivot, text in pairs:
            lines += 1
            if (key := normalise(pivot)) and text.strip():
                translations[key].append(text)
        usable = sum(map(len, translations.values()))
        reports[language] = {"lines": lines, "empty": lines - usable, "repeated": usable - len(translations)}
        tables.append(
            {key: Counter(texts).most_common(1)[0][0] if texts[1:] else texts[0] for key, texts in translations.items()}
        )
    rows = [tuple(table[key] for table in tables) for key in tables[0] if all(key in table for table in tables)]
    for report, table in zip(reports.values(), tables, strict=True):
        report |= {"unmatched": len(table) - len(rows), "joined": len(rows)}
    return rows, reports
