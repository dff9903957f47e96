"""The command line: parse, call, present. Heavy packages load only once a command needs them."""

from intentry.cli.app import main

__all__ = ["main"]
