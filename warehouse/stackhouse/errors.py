"""The one kind of failure that users see without a traceback, and the one warning."""


class UserError(Exception):
    """Something the user can fix. The message names the file or key, the cause and the fix."""


class StaleOutputWarning(UserWarning):
    """The files or settings have changed since the output was built."""
