import sys
import time
from collections.abc import Callable

Progress = Callable[[str, float], None]

QUIET_START_SECONDS = 1.0
BAR_CELLS = 24


class ProgressLine:
    """One line on standard error, drawn only once the work proves long."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._shown = ""

    def __call__(self, label: str, fraction: float) -> None:
        bar = ("#" * round(fraction * BAR_CELLS)).ljust(BAR_CELLS, ".")
        line = f"{bar} {fraction:4.0%}  {label}"
        if line != self._shown and time.monotonic() - self._start >= QUIET_START_SECONDS:
            self._draw(line)

    def clear(self) -> None:
        if self._shown:
            self._draw("")

    def _draw(self, line: str) -> None:
        # Notebooks know the carriage return, but no code that erases a line.
        sys.stderr.write("\r" + line.ljust(len(self._shown)) + ("" if line else "\r"))
        sys.stderr.flush()
        self._shown = line


def is_watched() -> bool:
    """In a terminal or a notebook, but not in a job's log."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
