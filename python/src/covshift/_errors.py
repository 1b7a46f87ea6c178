class InputError(ValueError):
    """The tables or options cannot be analysed. The message names the argument and the cause."""

    __module__ = "covshift"
