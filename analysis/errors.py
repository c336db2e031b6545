"""The one error type for bad input."""


class InputError(ValueError):
    """Input that cannot be used. The message is one line that names the cause and, where there is one, the cure."""
