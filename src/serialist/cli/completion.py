"""`completion`."""

import click
from click.shell_completion import get_completion_class

from serialist.cli import shell


@shell.command()
@click.argument("name", metavar="SHELL", type=click.Choice(["bash", "zsh", "fish"]))
def completion(name: str) -> None:
    """Print the completion script for bash, zsh or fish.

    \b
    bash, in ~/.bashrc:  eval "$(serialist completion bash)"
    zsh, in ~/.zshrc:    eval "$(serialist completion zsh)"
    fish, once:          serialist completion fish > ~/.config/fish/completions/serialist.fish
    """
    kind = get_completion_class(name)
    assert kind is not None
    script = kind(click.get_current_context().find_root().command, {}, "serialist", "_SERIALIST_COMPLETE").source()
    shell.answer({"script": script}, script)
