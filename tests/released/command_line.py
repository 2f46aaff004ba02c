"""The command line's shape, as plain data."""

import regex
from typer import Context
from typer.main import get_command

from hf_discourse.cli.app import app


def describe_commands(command=None, name=""):
    """Each command's arguments, in order, and each of its flags."""
    command = command or get_command(app)
    arguments, flags = [], {}
    for parameter in command.params:
        usage = (parameter.get_help_record(Context(command)) or [""])[0]
        choices = regex.search(r"<([\w|-]+)>", usage)
        about = {
            "required": parameter.required,
            "repeats": parameter.multiple or parameter.nargs == -1,
            "takes": choices[1].split("|") if choices else [],
        }
        if parameter.opts[0].startswith("-"):
            flags |= dict.fromkeys(parameter.opts + parameter.secondary_opts, about)
        else:
            arguments.append(about)
    described = {name: {"arguments": arguments, "flags": flags}}
    for word, member in getattr(command, "commands", {}).items():
        described |= describe_commands(member, f"{name} {word}".strip())
    return described
