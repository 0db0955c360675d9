"""Learning curves, their areas, and how those go with human intelligibility (Friedland, Zeltser and Levy)."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from smtnmt.evaluation.results import Correlation, Curve, CurveResults
from smtnmt.formats.pair_table import LanguagePair, PairTable

type Values = Mapping[LanguagePair, float]

_RESAMPLES, _SEED = 10_000, 12345
_LEAST_PAIRS = 4
_LEAST_BLEU = 0.005  # Less prints as 0.00, and would make an area of millions.


def _curves_of(table: PairTable, wanted: Sequence[float] = ()) -> tuple[dict[str, Curve], list[str]]:
    """The curves as `results.json` has them, and why some have no area. All need the same percentages, up to 100."""
    needed = {100, *wanted, *(percent for values in table.values() for percent in values if percent is not None)}
    curves, problems = {}, []
    for (source, target), values in table.items():
        name = f"{source}-{target}"
        points = sorted((percent, bleu) for percent, bleu in values.items() if percent is not None)
        percents, scores = [x for x, _ in points], [y for _, y in points]
        curve = Curve(source=source, target=target, percent=percents, bleu=scores, relative=[], auc=values.get(None))
        curves[name] = curve
        if None in values:
            continue
        if missing := sorted(needed - values.keys()):
            problems.append(f"{name} has no area, since it has no score at {', '.join(f'{x:g}%' for x in missing)}.")
        elif max(needed) > 100 or len(needed) < 2:
            problems.append(f"{name} has no area: a curve needs several percentages, of which 100 is the last.")
        elif values[100] < _LEAST_BLEU:
            problems.append(
                f"{name} has no area, since its BLEU on the full data is 0. Use more data or a larger --size."
            )
        else:
            curve["relative"] = [bleu / values[100] for bleu in scores]
            curve["auc"] = sum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in pairwise(points)) / values[100]
    return curves, problems


def areas_of(analysis: CurveResults) -> dict[LanguagePair, float]:
    """The areas that could be measured, by language codes in lower case, as the tables have them."""
    curves = analysis["curves"].values()
    return {(each["source"].lower(), each["target"].lower()): each["auc"] for each in curves if each["auc"] is not None}


def correlations(areas: Values, tables: Mapping[str, Values], without_source: str | None) -> dict[str, Correlation]:
    """Correlates the areas with each table, and again without the pairs that start from `without_source`.

    A table gives no correlation if it shares too few pairs with the areas, or if either side does not vary.
    """
    found, without_source = {}, without_source and without_source.lower()
    for name, table in tables.items():
        shared = [pair for pair in areas if pair in table]
        choices = {name: shared}
        if any(source == without_source for source, _ in shared):
            choices[f"{name} without {without_source}"] = [pair for pair in shared if pair[0] != without_source]
        for title, pairs in choices.items():
            sides = [areas[pair] for pair in pairs], [table[pair] for pair in pairs]
            if len(pairs) >= _LEAST_PAIRS and all(max(side) - min(side) > 1e-9 for side in sides):
                found[title] = _correlate(*sides)
    return found


def _correlate(first: list[float], second: list[float]) -> Correlation:
    import numpy as np
    from scipy import stats

    picks = np.random.default_rng(_SEED).integers(len(first), size=(_RESAMPLES, len(first)))
    x, y = np.array(first)[picks], np.array(second)[picks]
    varied = (np.ptp(x, axis=1) > 0) & (np.ptp(y, axis=1) > 0)
    low, high = np.percentile(
        (stats.zscore(x[varied], axis=1) * stats.zscore(y[varied], axis=1)).mean(axis=1), [2.5, 97.5]
    )
    pearson, spearman = stats.pearsonr(first, second), stats.spearmanr(first, second)
    return {
        "pairs": len(first),
        "pearson": float(pearson.statistic),
        "pearson_p": float(pearson.pvalue),
        "pearson_interval": [float(low), float(high)],
        "spearman": float(spearman.statistic),
        "spearman_p": float(spearman.pvalue),
    }


def analyse(
    table: PairTable, tables: Mapping[str, Values], without_source: str | None, wanted: Sequence[float] = ()
) -> CurveResults:
    """Measures the learning curves of `table`, which must have the `wanted` percentages, and correlates them."""
    curves, problems = _curves_of(table, wanted)
    analysis = CurveResults(curves=curves, correlations={}, problems=problems)
    areas = areas_of(analysis)
    analysis["correlations"] = found = correlations(areas, tables, without_source)
    problems += [
        f"There is no correlation with the table {name}: that takes {_LEAST_PAIRS} pairs in both, whose values vary."
        for name in tables
        if name not in found
    ]
    for name, values in tables.items():
        if name in found and (absent := ["-".join(pair) for pair in areas if pair not in values]):
            problems.append(
                f"The table {name} has no value for {', '.join(absent)}, so its correlation leaves that out."
            )
    return analysis
