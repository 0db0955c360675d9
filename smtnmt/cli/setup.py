"""`smtnmt setup`: installs outside programs ahead of their first use."""

import click

from smtnmt.cli.shared import write_out


@click.group("setup")
def command() -> None:
    """Install ahead of time what a run would fetch on first use."""


@command.command("marian")
def set_up_marian() -> None:
    """Install Marian, in a Python environment of its own. On a cluster, run this where there is a network."""
    from smtnmt.nmt.marian import environment

    environment.install()
    write_out([f"Marian {environment.VERSION} is in {environment.location()}."])
