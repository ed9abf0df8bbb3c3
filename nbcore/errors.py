"""The one exception that users are meant to read."""


class InputError(ValueError):
    """Something about the user's data or settings is wrong; the message says what to do."""
