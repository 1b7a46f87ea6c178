import os
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from ._core import check_options, start_core
from ._engines import engine_of
from ._errors import InputError
from ._frames import Frame, Table
from ._progress import Progress
from ._report import Outcome, Shown, without
from ._sides import Side, few_labels, labels_of, plan_draw, send_labels


class MonitorReport(Shown):
    """What `monitor` knows of every batch, oldest first."""

    def check(self, condition: str = "alert") -> Outcome:
        """Judges the newest batch. A condition other than "alert" must have been given in `fail_on`."""
        return self._check("check monitor", condition=str(condition))

    @cached_property
    def batches(self) -> Frame:
        """A row for each batch: its rows, labels, shift and state."""
        parts = ("evaluations", "slices", "alerts", "exact")
        return self._frame("name", (without(batch, *parts) for batch in self.json["batches"]))

    @cached_property
    def evaluations(self) -> Frame:
        """A row for each batch, model and metric: as first said, and as known now."""
        return self._of_batches("model metric", lambda batch: batch["evaluations"])

    @cached_property
    def alerts(self) -> Frame:
        """Every alert, as it was raised when its batch arrived."""
        return self._of_batches("kind message", lambda batch: batch["alerts"])

    @cached_property
    def counts(self) -> Frame:
        """Where an engine sampled: new gaps and levels, and values far out of range, in all rows."""
        return self._of_batches(
            "column rows message", lambda batch: batch.get("exact", {}).get("findings", [])
        )

    def _of_batches(self, always: str, part: Callable[[Any], list[dict[str, Any]]]) -> Frame:
        records = ({"batch": batch["name"], **each} for batch in self.json["batches"] for each in part(batch))
        return self._frame(f"batch {always}", records)


def monitor(
    reference: Table,
    batches: Any,
    *,
    labels: Any = None,
    test_labels: Any = None,
    history: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: Progress | bool | None = None,
    **options: Any,
) -> MonitorReport:
    """Follows a model's performance over batches, and learns from labels that come late.

    Args:
        reference: The rows with known answers, in any form that `analyze` takes.
        batches: A dict of tables by name, oldest first; paths of files or folders; or one table to cut with
            `every=`. A history knows a batch by its name.
        labels: The reference's target, if it lacks one.
        test_labels: Labels for any rows of any batch, joined by key: a table, a list of them, or a dict by
            name. One that has a batch's name may go row for row.
        history: A folder that keeps what was seen and said. Without it nothing is stored.
        out: A folder for the command's exports.
        threads: By default one for each core, and at most 8.
        progress: Whether to show progress, or a function that takes its label and fraction.
        **options: The command's flags in snake case, such as `target`, `prediction` and `tolerance`.

    Raises:
        InputError: The reference, the options or the history cannot be used. A bad batch is an alert instead.
    """
    check_options({**options, "history": history, "out": out})
    standard = Side("reference", reference)
    sides = _batch_sides(batches, options.get("every") is not None, history is not None)
    if not sides:
        raise InputError("batches is empty.")
    if labels is not None and (standard.engine or engine_of(labels)):
        raise InputError("labels= cannot be joined in an engine: join the target to reference there.")
    draw = plan_draw([standard, *sides], options)
    target = options.get("target")
    target = None if target is None else str(target)

    with start_core(progress, threads) as core:
        standard.draw(core, draw)
        tables: dict[str, Any] = {"reference": standard.reference}
        if labels is not None:
            tables["labels"] = send_labels(core, "labels", labels, target, standard)
        for side in sides:
            side.draw(core, draw, target)
        options["history"] = history and os.path.expanduser(history)

        def describe(test: Side) -> dict[str, Any]:
            pair = {**tables, "batches": [test.reference], "test_labels": []}
            return core.call("describe monitor", tables=pair, options=options)

        if any(side.is_partial for side in (standard, *sides)):
            # Against itself, so that no bad batch has a say in which columns are counted.
            inputs = standard.count(core, describe(standard)["inputs"])
            for side in sides:
                side.count(core, inputs)

        late = []
        for j, (name, each) in enumerate(_by_name(test_labels).items()):
            if engine := engine_of(each):
                each = few_labels(engine, draw)
                if each is None:
                    each = labels_of(engine, describe(sides[-1])["key"], sides, name)
            namesake = next((side for side in sides if side.name == name), None)
            sent = send_labels(core, name, each, target, namesake, f"test_labels[{j}]")
            late.append(_named(sent, name, isinstance(test_labels, Mapping)))

        listed = [_named(side.reference, side.name, isinstance(batches, Mapping)) for side in sides]
        tables.update(batches=listed, test_labels=late)
        result = core.call("monitor", tables=tables, options=options, out=out and os.path.expanduser(out))
    return MonitorReport(result, standard.style)


def _batch_sides(batches: Any, is_cut: bool, has_history: bool) -> list[Side]:
    if isinstance(batches, Mapping):
        return [Side(str(name), data, f"batches[{j}]") for j, (name, data) in enumerate(batches.items())]
    listed = batches if isinstance(batches, list | tuple) else [batches]
    sides = [Side("batches" if is_cut else f"batch {j + 1}", data) for j, data in enumerate(listed)]
    if is_cut and any(side.engine for side in sides):
        raise InputError("every= cannot cut a table in an engine: filter it there into a dict of batches.")
    if has_history and not is_cut and any(side.path is None for side in sides):
        raise InputError(
            'A history knows a batch by its name: pass batches as a dict, as in {"week 1": frame}.'
        )
    return sides


def _by_name(test_labels: Any) -> dict[str, Any]:
    if isinstance(test_labels, Mapping):
        return {str(name): each for name, each in test_labels.items()}
    if isinstance(test_labels, list | tuple):
        return {f"test_labels[{j}]": each for j, each in enumerate(test_labels)}
    return {} if test_labels is None else {"test_labels": test_labels}


def _named(reference: Any, name: str, is_named: bool) -> Any:
    return {"path": reference, "name": name} if is_named and isinstance(reference, str) else reference
