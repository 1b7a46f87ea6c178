"""Hands the caller's tables to the core: a path as it is, a frame whole, an engine's table as a sample."""

import operator
import os
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ._core import Core
from ._counting import count_columns, find_column
from ._engines import MATCHED, Engine, engine_of
from ._errors import InputError
from ._frames import Table, is_path, labels_to_arrow, style_of, to_arrow
from ._sampling import MOST_LABELLED, Sample, default_size, draw_sample


@dataclass(frozen=True)
class Draw:
    """The options that say how an engine samples."""

    rows: int | None
    seed: int

    def size(self, engine: Engine) -> int:
        return self.rows or default_size(engine)


def _whole(options: dict[str, Any], name: str, least: int) -> int | None:
    value = options.get(name)
    if value is None:
        return None
    if not hasattr(value, "__index__") or value < least:
        raise InputError(f"{name}= must be a whole number from {least}, not {value!r}.")
    return operator.index(value)


class Side:
    """One argument that holds rows."""

    def __init__(self, name: str, data: Table, slot: str | None = None) -> None:
        self.name, self._slot = name, slot
        self.path = os.path.expanduser(data) if is_path(data) else None
        self.engine = engine_of(data)
        self.style = style_of(data)
        self.table = None if self.path is not None or self.engine else to_arrow(data, name)
        self.sample: Sample | None = None
        self.reference: Any = self.path
        """What stands for it in a call."""

    def send(self, core: Core) -> None:
        if self.table is not None:
            self.reference = {**(self.reference or {}), **core.put(self.name, self.table, self._slot)}

    def draw(self, core: Core, draw: Draw, target: str | None = None, keys: pa.Table | None = None) -> None:
        """Sends the table, or an engine's sample of it, which keeps the rows with a `target` or `keys`."""
        if self.engine:
            core.progress(f"Sampling {self.name} in {self.engine.title}", 0)
            own = target and find_column(self.engine.schema, target)
            self.sample = draw_sample(self.engine, draw.size(self.engine), draw.seed, own, keys)
            self.table = self.sample.table
        self.send(core)

    @property
    def is_partial(self) -> bool:
        return self.sample is not None and self.sample.table.num_rows < self.sample.of

    def has_column(self, name: str | None) -> bool:
        return bool(name and self.table is not None and find_column(self.table.schema, name))

    def count(self, core: Core, inputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Has the engine count all rows. Gives the inputs with this side's ranges, where it counted any."""
        if not (self.engine and self.sample and self.is_partial):
            return inputs
        core.progress(f"Counting {self.name} in {self.engine.title}", 0)
        columns = count_columns(self.engine, inputs)
        self.reference["totals"] = {
            "engine": self.engine.title,
            "rows": self.sample.of,
            "labelled": self.sample.labelled,
            "columns": columns,
        }
        ranges = {own["name"]: own for own in columns if own.get("min") is not None}
        return [{**column, "range": ranges.get(column["name"])} for column in inputs]


def plan_draw(sides: list[Side], options: dict[str, Any]) -> Draw:
    """With an engine, `sample` is taken out of the options: the other tables are read whole."""
    if not any(side.engine for side in sides):
        return Draw(None, 1)
    seed = _whole(options, "seed", 0)
    draw = Draw(_whole(options, "sample", 1), 1 if seed is None else seed)
    options.pop("sample", None)
    return draw


def label_keys(labels: pa.Table, key: list[str], schema: pa.Schema, name: str, side: str) -> pa.Table:
    """The distinct keys in `labels`, under the names and types that they have in `schema`."""
    pairs = [(find_column(labels.schema, each), find_column(schema, each)) for each in key]
    if not pairs or not all(own and theirs for own, theirs in pairs):
        raise InputError(
            f"{name} and {side} need a key column in common, since an engine's rows have no order; "
            "name it with id=."
        )
    try:
        keys = pa.table({theirs: labels[own].cast(schema.field(theirs).type) for own, theirs in pairs})
    except pa.ArrowException as error:
        raise InputError(f"The key has other types in {name} than in {side}: {error}") from None
    return keys.drop_null().group_by(keys.column_names).aggregate([])


def filled(labels: pa.Table, target: str | None) -> pa.Table:
    """Without the rows that are still to be labelled."""
    own = target and find_column(labels.schema, target)
    return labels.filter(pc.invert(pc.is_null(labels[own], nan_is_null=True))) if own else labels


def few_labels(engine: Engine, draw: Draw) -> pa.Table | None:
    """An engine's labels, if a sample could keep all their rows."""
    most = int(MOST_LABELLED * draw.size(engine))
    return engine.collect() if engine.aggregate("count(*)")[0] <= most else None


def labels_of(engine: Engine, key: list[str], sides: list[Side], name: str) -> pa.Table:
    """Those of an engine's labels that belong to the rows in hand."""
    if any(side.table is None for side in sides):
        raise InputError(f"{name} has too many rows to collect, so the rows that it labels cannot be a path.")
    keys = pa.concat_tables(label_keys(side.table, key, engine.schema, side.name, name) for side in sides)
    distinct = keys.group_by(keys.column_names).aggregate([])
    return engine.matching(distinct).where(MATCHED).collect().drop_columns(MATCHED)


def send_labels(
    core: Core, name: str, labels: Any, target: str | None, side: Side | None, slot: str | None = None
) -> Any:
    """`side` holds the rows that they label, where that is known."""
    if is_path(labels):
        return os.path.expanduser(labels)
    rows, index = (side.name, side.style.index) if side else ("", None)
    return core.put(name, labels_to_arrow(labels, name, target, rows, index), slot)
