"""`smtnmt cache`: lists and prunes the finished steps."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from smtnmt.cli.shared import cache_option, write_out

if TYPE_CHECKING:
    from smtnmt.engine.pruning import Entry

_DAY = 86_400
_DEFAULT_DAYS = 30


def _megabytes(entries: Sequence[Entry]) -> str:
    return f"{sum(entry.size for entry in entries) / (1 << 20):,.1f}"


@click.group("cache", invoke_without_command=True)
@cache_option
@click.pass_context
def command(context: click.Context, cache: Path | None) -> None:
    """List or prune the store of finished steps. Model folders never depend on it."""
    context.obj = cache
    if context.invoked_subcommand is None:
        context.invoke(list_steps)


@command.command("list")
@click.option("--steps", "each", is_flag=True, help="A row for each step, and not for each kind.")
@cache_option
@click.pass_obj
def list_steps(group_cache: Path | None, each: bool, cache: Path | None) -> None:
    """Show sizes, and when steps were last used."""
    import time

    from smtnmt.engine import Store
    from smtnmt.engine.pruning import entries
    from smtnmt.evaluation.run_tables import aligned

    store = Store(cache or group_cache)
    found = entries(store)
    groups: dict[object, list[Entry]] = {}
    for entry in found:
        groups.setdefault(entry.folder if each else entry.kind, []).append(entry)
    rows = []
    for group in sorted(groups.values(), key=lambda group: -sum(entry.size for entry in group)):
        last_used = time.strftime("%F %R", time.localtime(group[0].used))
        rows.append([group[0].label if each else group[0].kind, str(len(group)), _megabytes(group), last_used])
    write_out([aligned([["Step", "Count", "MB", "Last used"], *rows]), ""] if rows else [])
    write_out([f"{store.root} holds {len(found):,} steps in {_megabytes(found)} MB."])


@command.command("prune")
@click.option(
    "--older-than",
    type=click.FloatRange(0),
    metavar="DAYS",
    help=f"Remove steps that no run has used for so long.  [default: {_DEFAULT_DAYS}, without --max-size]",
)
@click.option("--max-size", metavar="SIZE", help="Remove the least recently used until the rest fits, such as 10G.")
@click.option("--all", "everything", is_flag=True, help="Remove all steps and checkpoints.")
@click.option("--dry-run", is_flag=True, help="Say what would go, and stop.")
@cache_option
@click.pass_obj
def prune_steps(
    group_cache: Path | None,
    older_than: float | None,
    max_size: str | None,
    everything: bool,
    dry_run: bool,
    cache: Path | None,
) -> None:
    """Free space. A run rebuilds whatever it misses."""
    from smtnmt.base.machine import parse_size
    from smtnmt.engine import Store
    from smtnmt.engine.pruning import prune

    days = float("-inf") if everything else _DEFAULT_DAYS if older_than is None and not max_size else older_than
    limit = parse_size(max_size) if max_size else None
    removed = prune(Store(cache or group_cache), None if days is None else days * _DAY, limit, dry_run)
    write_out([f"{'Would remove' if dry_run else 'Removed'} {len(removed):,} steps in {_megabytes(removed)} MB."])
