"""`smtnmt extract`: phrase and reordering tables from word links."""

from pathlib import Path
from typing import Any

import click

from smtnmt.base.machine import Resources
from smtnmt.cli.shared import PATH, encoding_option, resource_options, settings_from


@click.command("extract")
@click.argument("source", type=PATH)
@click.argument("target", type=PATH)
@click.argument("links", type=PATH)
@click.option("--moses-out", type=PATH, metavar="DIR", help="Folder for Moses' two text tables.")
@click.option("--out", type=PATH, metavar="FILE", help="One binary table, which `decode` opens at once.")
@click.option("--max-length", type=int, metavar="N", help="Longest phrase, in tokens.  [default: 5]")
@click.option("--smoothing", metavar="NAME", help="none, or by default good-turing.")
@click.option("--reordering", metavar="NAME", help="none, or by default msd-bidirectional-fe.")
@encoding_option
@resource_options
def command(
    source: Path,
    target: Path,
    links: Path,
    moses_out: Path | None,
    out: Path | None,
    encoding: str,
    resources: Resources,
    **flags: Any,
) -> None:
    """Make a phrase table and a reordering table from word links."""
    from tempfile import NamedTemporaryFile

    from smtnmt.base.files import replacing
    from smtnmt.base.overwriting import protect_inputs
    from smtnmt.smt.decoder.model import open_table
    from smtnmt.smt.moses.tables import PHRASE_TABLE, REORDERING_TABLE, write_tables
    from smtnmt.smt.options import PhraseOptions
    from smtnmt.smt.phrases import build_table

    if not moses_out and not out:
        raise click.UsageError("Say where the tables go, with --moses-out DIR or --out FILE.")
    tables = [moses_out / PHRASE_TABLE, moses_out / REORDERING_TABLE] if moses_out else []
    protect_inputs([source, target, links], [out, *tables])
    options = settings_from(PhraseOptions, **flags)
    if moses_out:
        moses_out.mkdir(parents=True, exist_ok=True)
    with replacing(out) if out else NamedTemporaryFile(prefix="smtnmt-table-", dir=resources.tmp) as file:
        table = Path(file.name)
        build_table(source, target, links, table, options, resources, keep_counts=bool(moses_out), encoding=encoding)
        if moses_out:
            write_tables(open_table(table), moses_out, resources.threads)
