"""Errors that a user can act on. Each message names the cause and the remedy; every interface shows it as it is."""


class IntentryError(Exception):
    """The base of every error that is not a bug."""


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
