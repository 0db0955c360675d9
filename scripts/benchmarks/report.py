"""Presents the figures that peers.py keeps. As a script, it plots model score against decoding time."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

ROUNDING = 5e-5  # Moses2 prints six digits of each score.


def comparison(figures: dict[str, Any], pop_limits: Sequence[int]) -> str:
    """A Markdown table of the stages that have been measured. Each cell gives smtnmt's figure, then the peer's."""
    lines = ["| Stage | Seconds | Times as fast | Peak MB | Memory ratio | Quality |", "|---|---|---|---|---|---|"]
    for stage, (seconds, memory), peer, quality in _rows(figures, pop_limits):
        if peer:
            cells = f"{seconds:.2f} / {peer[0]:.2f} | {peer[0] / seconds:.1f} | "
            cells += f"{memory:.0f} / {peer[1]:.0f} | {memory / peer[1]:.2f}"
        else:
            cells = f"{seconds:.2f} | | {memory:.0f} |"
        lines.append(f"| {stage} | {cells} | {quality} |")
    return "\n".join(lines)


def _rows(figures: dict[str, Any], pop_limits: Sequence[int]) -> Iterator[tuple[str, Any, Any, str]]:
    if found := figures.get("alignment"):
        yield "Alignment", found["ours"], found["peer"], f"Links agree at F = {found['agreement']:.3f}"
    if found := figures.get("tables"):
        text, binary = found["peer_text"], found["peer_binarise"]
        entries = "{:,} / {:,} pairs".format(*found["entries"])
        yield "Links to a binary table", found["ours"], (text[0] + binary[0], max(text[1], binary[1])), ""
        yield "Links to text tables", found["ours_text"], text, entries
    if found := figures.get("decoding"):
        for peer in (point for point in found["Moses2"] if point["limit"] in pop_limits):
            # The same flag, or a higher limit if that scores worse.
            allowed = [point for point in found["smtnmt"] if point["limit"] >= peer["limit"]]
            ours = next((point for point in allowed if point["score"] >= peer["score"] - ROUNDING), allowed[-1])
            note = f" (ours at {ours['limit']})" if ours["limit"] != peer["limit"] else ""
            scores = f"Mean score {ours['score']:.4f} / {peer['score']:.4f}"
            yield f"Decoding, pop limit {peer['limit']}{note}", ours["cost"], peer["cost"], scores
        one = next(point for point in found["smtnmt"] if point["limit"] == found["two_threads"]["limit"])
        yield "Decoding, two threads / our one", found["two_threads"]["cost"], one["cost"], ""
    if found := figures.get("tuning"):
        yield "Tuning", found["ours"], found["peer"], "Tuning BLEU {:.2f} / {:.2f}".format(*found["bleu"])
    if (ours := figures.get("recipe")) and (peer := figures.get("moses-recipe")):
        scores = ", ".join(f"{test} {bleu:.2f} / {peer['bleu'][test]:.2f}" for test, bleu in ours["bleu"].items())
        yield "Whole recipe", ours["cost"], peer["cost"], f"BLEU: {scores}"
    for name, cost in figures.get("start", {}).items():
        yield name, cost, None, ""


@click.command(help="Plots the decoding stage of each WORK folder of peers.py, under the folder's name.")
@click.argument("work", nargs=-1, required=True, type=click.Path(path_type=Path, exists=True))
@click.option("--out", required=True, help="An SVG or PNG file.")
def main(work: tuple[Path, ...], out: str) -> None:
    from matplotlib import pyplot

    pyplot.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "smtnmt"}
    figure, panels = pyplot.subplots(1, len(work), figsize=(4 * len(work), 3.4), squeeze=False, layout="constrained")
    for panel, folder in zip(panels[0], work, strict=True):
        decoding = json.loads((folder / "figures.json").read_bytes())["decoding"]
        best = max(point["score"] for name in ("smtnmt", "Moses2") for point in decoding[name])
        for name in "smtnmt", "Moses2":
            places = [(point["cost"][0], point["score"] - best) for point in decoding[name]]
            panel.plot(*zip(*places, strict=True), "o-", label=name, markersize=4)
            for point, place in zip(decoding[name][:6], places, strict=False):  # Later labels would overlap.
                panel.annotate(point["limit"], place, xytext=(3, -9), textcoords="offset points", fontsize=7)
        panel.set(xscale="log", xlabel="Seconds on one thread", title=f"{folder.name}, {decoding['tokens']:,} tokens")
        panel.xaxis.set_major_formatter("{x:g}")
        panel.margins(0.12, 0.08)
    panels[0][0].set_ylabel("Mean model score, less the best")
    panels[0][0].legend(loc="lower right")
    figure.savefig(out, metadata={"Date": None, "Creator": None} if out.endswith(".svg") else None)


if __name__ == "__main__":
    main()
