from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal

import pyarrow as pa

from ._core import start_core
from ._errors import InputError
from ._frames import Frame, Style
from ._model import Model
from ._notebook import notebook_html
from ._sides import Side

Outcome = Literal["met", "not met", "unsure"]


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """{"observed": {"rows": 5}} becomes {"observed_rows": 5}."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        name = prefix + "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in key)
        flat.update(_flat(value, f"{name}_") if isinstance(value, dict) else {name: value})
    return flat


def records_table(records: Iterable[dict[str, Any]], always: str) -> pa.Table:
    """A column for each field of any record, so that a new field of the report needs nothing here.

    The columns that `always` names come first, and are there even with no record.
    """
    rows = [_flat(record) for record in records]
    names = list(dict.fromkeys([*always.split(), *(name for row in rows for name in row)]))
    # A part that is null in some records is spread over its fields' columns in the others.
    names = [
        name
        for name in names
        if any(row.get(name) is not None for row in rows) or not any(n.startswith(f"{name}_") for n in names)
    ]
    return pa.table({name: [row.get(name) for row in rows] for name in names})


def evaluation_record(evaluation: dict[str, Any]) -> dict[str, Any]:
    """The forecast's fields stand under their own names."""
    record: dict[str, Any] = {}
    for key, value in evaluation.items():
        record.update(value if key == "forecast" else {key: value})
    return record


def without(record: dict[str, Any], *names: str) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key not in names}


def _with_own_cells(name: str, result: pa.Table, side: Side, key: list[str]) -> pa.Table:
    """The key, and the inputs to label by, as the caller typed them. An index makes the key needless."""
    if name != "to_label" and side.style.index is not None:
        return result.drop_columns([each for each in result.column_names if each in key])
    for j, heading in enumerate(result.column_names[1:], 1):
        is_cell = name == "to_label" or heading in key
        if is_cell and side.table is not None and side.table.column_names.count(heading) == 1:
            result = result.set_column(j, heading, side.table[heading].take(result["row"]))
    return result


class Shown:
    """A report that a notebook shows as a page, and a terminal as its verdict."""

    def __init__(self, result: dict[str, Any], style: Style) -> None:
        self.json: dict[str, Any] = result["report"]
        """The whole report, as the command's JSON."""
        self.html: str = result["html"]
        """The page, as one file that needs no network."""
        self._style = Style(style.library)

    def __repr__(self) -> str:
        verdict = self.json["verdict"]
        return "\n".join([verdict["headline"], *verdict["sentences"]])

    def _repr_html_(self) -> str:
        return notebook_html(self.html, repr(self).replace("\n", ". ", 1))

    def _frame(self, always: str, records: Iterable[dict[str, Any]]) -> Frame:
        return self._style.frame(records_table(records, always))

    def _check(self, call: str, **request: Any) -> Outcome:
        with start_core() as core:
            outcome: Outcome = core.call(call, report=self.json, **request)["outcome"]
        return outcome


class Report(Shown):
    """What `analyze` found. Frames are of the library that the rows came in, and on their index."""

    def __init__(self, result: dict[str, Any], sides: dict[str, Side], estimators: dict[str, Any]) -> None:
        train, test = sides["train"], sides.get("test", sides["train"])
        self._train, self._test = train.style, test.style
        super().__init__(result, self._test)
        self._result = result
        for name, side in (("weights", train), ("predictions", test), ("to_label", test)):
            if name in result and side.table is not None:
                self._result[name] = _with_own_cells(name, result[name], side, result["key"])
        self._samples = {name: side.sample.table for name, side in sides.items() if side.sample}
        self.estimators = estimators
        """The `estimators`, each fitted to all the training rows."""

    def check(self, condition: str, window: Literal["all", "last"] = "all") -> Outcome:
        """Judges a condition of `--fail-on`, such as "accuracy<0.9". Raises if it cannot be evaluated."""
        return self._check("check", condition=str(condition), window=window)

    @cached_property
    def evaluations(self) -> Frame:
        """A row for each model and metric, with the forecast for the test rows and its range."""
        return self._frame(
            "model metric train estimate low high", map(evaluation_record, self.json["evaluations"])
        )

    @cached_property
    def slices(self) -> Frame:
        """The same for each value of the `by` columns."""
        return self._frame(
            "column value rows model metric train estimate low high",
            (
                {**without(each, "evaluations"), **evaluation_record(evaluation)}
                for each in self.json["slices"]
                for evaluation in each["evaluations"]
            ),
        )

    @cached_property
    def columns(self) -> Frame:
        """A row for each column: its role, and how far it moved."""
        return self._frame("name", (without(column, "distribution") for column in self.json["columns"]))

    @cached_property
    def findings(self) -> Frame:
        return self._frame(
            "code severity message column",
            (without(each, "fix", "hints", "range") for each in self.json["findings"]),
        )

    @cached_property
    def counts(self) -> Frame:
        """Where an engine sampled: each input's gaps, new levels and values out of range, in all rows."""
        return self._frame("name", self.json["data"].get("exact", {}).get("columns", []))

    @cached_property
    def predictions(self) -> Frame:
        """Each test row's prediction, its 90% interval or classes, and whether training supports it."""
        return self._test.rows(self._result["predictions"])

    @cached_property
    def weights(self) -> Frame:
        """Each training row's importance weight."""
        return self._train.rows(self._result["weights"])

    @cached_property
    def to_label(self) -> Frame:
        """Test rows in the order to label them. Fill in the last column, and pass it as `test_labels`."""
        if "to_label" not in self._result:
            raise InputError("This analysis made no forecast, so it has no rows to label.")
        table = self._result["to_label"]
        table = table.append_column(self.json["data"]["target"], pa.nulls(table.num_rows))
        return self._test.frame(table, table["row"].to_pylist())

    @cached_property
    def samples(self) -> dict[str, Frame]:
        """The rows that an engine drew, as "train" and "test". The other frames' `row` counts these."""
        return {name: self._style.frame(table) for name, table in self._samples.items()}

    @cached_property
    def model(self) -> Model:
        """Our own model, chosen for the test rows."""
        if self._result["model"] is None:
            raise InputError("This analysis fitted no model: it has no target, or judged a model of yours.")
        return Model(self._result["model"])
