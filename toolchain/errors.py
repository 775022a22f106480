"""The failures that are reported as a message, never as a traceback."""


class Refused(ValueError):
    """The input cannot be used, or a tool is missing. The message names the cause."""


class ToolError(Exception):
    """A tool crashed or gave no result."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


class OutOfTime(Exception):
    """A tool was stopped at its time limit."""
