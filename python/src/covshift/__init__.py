"""Whether the rows you must predict differ from the rows you trained on, and how your model will do there.

    report = covshift.analyze(train, test, target="churn", prediction="p")

Every figure comes from the core that the `covshift` command runs.
"""

from ._analyze import analyze
from ._errors import InputError
from ._model import Model, predict
from ._monitor import MonitorReport, monitor
from ._report import Report

__all__ = ["InputError", "Model", "MonitorReport", "Report", "analyze", "monitor", "predict"]
