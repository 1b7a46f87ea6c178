import sys
import time
from collections.abc import Callable
from typing import Any

Progress = Callable[[str, float], None]

QUIET_START_SECONDS = 1.0
BAR_CELLS = 24


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def is_watched() -> bool:
    """In a terminal or a notebook, but not in a job's log."""
    return _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())


class ProgressLine:
    """One line, drawn only once the work proves long."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._shown = ""
        self._output: Any = None

    def __call__(self, label: str, fraction: float) -> None:
        bar = ("#" * round(fraction * BAR_CELLS)).ljust(BAR_CELLS, ".")
        line = f"{bar} {fraction:4.0%}  {label}"
        if line != self._shown and time.monotonic() - self._start >= QUIET_START_SECONDS:
            self._draw(line)

    def clear(self) -> None:
        if self._shown:
            self._draw("")

    def _draw(self, line: str) -> None:
        if self._output is not None:
            self._output.update({"text/plain": line}, raw=True)
        elif _in_notebook():
            from IPython.display import display

            # On standard error it would leave a red band behind.
            self._output = display({"text/plain": line}, raw=True, display_id=True)
        else:
            sys.stderr.write("\r" + line.ljust(len(self._shown)) + ("" if line else "\r"))
            sys.stderr.flush()
        self._shown = line
