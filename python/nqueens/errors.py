"""The exceptions. Each message is one line, fit to show to a user."""


class Error(Exception):
    """The base of all that nqueens raises."""


class InputError(Error, ValueError):
    """A board, an option, a file or a folder is not allowed. Nothing was changed."""


class DeviceError(Error, RuntimeError):
    """A GPU that was asked for is missing, cannot be used, or failed."""


class StorageError(Error, OSError):
    """A run's folder could not be read or written. What was saved before is intact."""


class MismatchError(Error, RuntimeError):
    """Values that must be equal are not, so one of them is wrong."""


class UnfinishedError(Error, RuntimeError):
    """There is no total yet: the time limit came, or other shards have work left."""
