"""`smtnmt completion`: prints a shell's completion script."""

import click

from smtnmt.cli.shared import write_out


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and recipes' names.

    In bash or zsh, load it with `eval "$(smtnmt completion bash)"`; in fish, with `smtnmt completion fish | source`.
    """
    from click.shell_completion import get_completion_class

    completion = get_completion_class(shell)
    assert completion
    write_out([completion(context.find_root().command, {}, "smtnmt", "_SMTNMT_COMPLETE").source()])
