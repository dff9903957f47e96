"""Errors that a user can act on. Each names the cause and the remedy, in words that suit any interface."""

from collections.abc import Sequence


class IntentryError(Exception):
    """The base of every error that is not a bug.

    `options` names the options that would mend it, such as "text_column". The message itself names no flag: the command
    line adds the flags, and a screen offers the controls. `choices` are the values that the first one could take.
    """

    def __init__(self, *args: object, options: Sequence[str] = (), choices: Sequence[str] = ()) -> None:
        super().__init__(*args)
        self.options, self.choices = tuple(options), tuple(choices)


class InputError(IntentryError):
    """A file, value or option is malformed, ambiguous or past a limit."""


class NotFoundError(IntentryError):
    """A named project, intent, cluster or the like does not exist."""


class ConflictError(IntentryError):
    """The change would overwrite or duplicate something that is already there."""


class TooFewExamplesError(IntentryError):
    """There is not yet enough data for what was asked."""


class NotFittedError(IntentryError):
    """An estimator was used before `fit`."""


class StorageError(IntentryError):
    """A project or model cannot be read or written."""


class UnavailableError(IntentryError):
    """An encoder, an optional package or a service cannot be had."""


class NotAllowedError(IntentryError):
    """This person may not do this."""


class CancelledError(IntentryError):
    """Someone cancelled the work."""
