import os
from collections.abc import Mapping
from typing import Any

from ._core import Core, check_options, start_core
from ._engines import engine_of
from ._errors import InputError
from ._estimators import score_estimators, task_of
from ._frames import Table, is_a, is_path, labels_to_arrow
from ._progress import Progress
from ._report import Report
from ._sampling import MOST_LABELLED
from ._sides import Draw, Side, few_labels, filled, label_keys, labels_of, plan_draw, send_labels


def analyze(
    train: Table,
    test: Table | None = None,
    *,
    labels: Any = None,
    test_labels: Any = None,
    estimators: Mapping[str, Any] | None = None,
    out: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: Progress | bool | None = None,
    **options: Any,
) -> Report:
    """Compares the test rows with the training rows, and forecasts each model's error on them.

    Args:
        train: The rows with known answers: a pandas, Polars or Spark DataFrame, an Arrow table, a DuckDB
            relation or a path.
        test: The rows to predict. Without it, `split=` takes them from `train`.
        labels: The training target, if `train` lacks it: a table, a Series or an array.
        test_labels: Labels for some or all test rows, in the same forms.
        estimators: scikit-learn models by name, to be scored on covshift's folds. The last leads the report.
        out: A folder for the command's exports.
        threads: By default one for each core, and at most 8.
        progress: Whether to show progress, or a function that takes its label and fraction.
        **options: The command's flags in snake case, such as `target`, `prediction`, `metric` and `time`.

    Raises:
        InputError: The tables or options cannot be analysed.
    """
    check_options({**options, "out": out})
    given = {"train": train} if test is None else {"train": train, "test": test}
    sides = {name: Side(name, data) for name, data in given.items()}
    _check_together(sides, labels, estimators, options)
    draw = plan_draw(list(sides.values()), options)
    if estimators is not None and options.get("task") in (None, "auto"):
        options["task"] = task_of(estimators)

    with start_core(progress, threads) as core:
        question = _Question(core, sides, options, draw)
        question.send(labels, test_labels)
        frames = {name: data for name, data in given.items() if is_a(data, "pandas", "DataFrame")}
        fitted = {} if estimators is None else question.add_estimators(estimators, frames)
        result = question.ask("analyze", out=out and os.path.expanduser(out))
    return Report(result, sides, fitted)


def _check_together(sides: dict[str, Side], labels: Any, estimators: Any, options: dict[str, Any]) -> None:
    train = sides["train"]
    if "test" not in sides and train.path is None and options.get("split") is None:
        raise InputError('There are no test rows: pass test, or a rule such as split="last:20%".')
    if train.engine and options.get("split") is not None:
        raise InputError(f"split= cannot cut a table in {train.engine.title}: filter it into train and test.")
    if labels is not None and (train.engine or engine_of(labels)):
        raise InputError("labels= cannot be joined in an engine: join the target to train there.")
    if estimators is not None:
        task_of(estimators)
        for side in sides.values():
            if side.path is not None:
                raise InputError(f"estimators= needs the rows in Python: pass {side.name} as a frame.")


class _Question:
    """The tables and options of one analysis, as the core has them so far."""

    def __init__(self, core: Core, sides: dict[str, Side], options: dict[str, Any], draw: Draw) -> None:
        self.core, self.sides, self.options, self.draw = core, sides, options, draw
        self.labels: dict[str, Any] = {}

    def ask(self, call: str, **more: Any) -> dict[str, Any]:
        tables = {**{name: side.reference for name, side in self.sides.items()}, **self.labels}
        return self.core.call(call, tables=tables, options=self.options, **more)

    def send(self, labels: Any, test_labels: Any) -> None:
        core, train = self.core, self.sides["train"]
        test = self.sides.get("test", train)
        target = self.options.get("target")
        target = None if target is None else str(target)
        train.draw(core, self.draw)
        if test is not train:
            test.draw(core, self.draw, target)
        if labels is not None:
            self.labels["labels"] = send_labels(core, "labels", labels, target, train)
        if not (train.is_partial or test.is_partial or engine_of(test_labels)):
            if test_labels is not None:
                self.labels["test_labels"] = send_labels(core, "test_labels", test_labels, target, test)
            return

        # The core says which column is the target, which the key, and which are worth counting.
        found = self.ask("describe")
        if test_labels is not None:
            test_labels = self._labels_in_sample(test, test_labels, found["target"], found["key"])
            self.labels["test_labels"] = send_labels(core, "test_labels", test_labels, found["target"], test)
        elif target is None and test.is_partial and test.has_column(found["target"]):
            test.draw(core, self.draw, found["target"])
        if train.is_partial or test.is_partial:
            test.count(core, train.count(core, found["inputs"]))

    def _labels_in_sample(self, test: Side, labels: Any, target: str | None, key: list[str]) -> Any:
        """Draws the test rows again to keep the labelled ones, or, of too many labels, takes the sample's."""
        if engine := engine_of(labels):
            labels = few_labels(engine, self.draw)
            if labels is None:
                return labels_of(engine, key, [test], "test_labels")
        if not (test.engine and test.is_partial):
            return labels
        if is_path(labels):
            raise InputError(f"test_labels must be a frame, so that {test.engine.title} can keep its rows.")
        table = filled(labels_to_arrow(labels, "test_labels", target, test.name, None), target)
        keys = label_keys(table, key, test.engine.schema, "test_labels", test.name)
        if keys.num_rows <= MOST_LABELLED * self.draw.size(test.engine):
            test.draw(self.core, self.draw, target, keys)
            return table
        held = label_keys(test.table, key, table.schema, test.name, "test_labels")
        return table.join(held, held.column_names, join_type="left semi", use_threads=False)

    def add_estimators(self, estimators: Mapping[str, Any], frames: dict[str, Any]) -> dict[str, Any]:
        """Gives the models, fitted to all the training rows."""
        plan = self.ask("folds")
        tables = {name: side.table for name, side in self.sides.items()}
        scored, fitted = score_estimators(estimators, tables, frames, plan, self.core.progress)
        for name, side in self.sides.items():
            side.table = scored[name]
            side.send(self.core)
        given = self.options.get("prediction") or []
        self.options["prediction"] = [*([given] if isinstance(given, str) else given), *estimators]
        self.options["target"] = plan["target"]
        return fitted
