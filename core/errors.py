class UserError(Exception):
    """A failure that the user can put right. Its message is shown without a traceback."""
