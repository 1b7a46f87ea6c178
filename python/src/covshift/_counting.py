"""What a sample would miss, counted by the engine over all rows. The core judges the counts."""

from typing import Any

import pyarrow as pa

from ._engines import Engine

# The core's limit on a category's levels.
MOST_LEVELS = 100_000


def find_column(schema: pa.Schema, name: str) -> str | None:
    """The table's own spelling of a name that the core gave."""
    alike = (own for own in schema.names if own.strip().lower() == name.lower())
    return name if name in schema.names else next(alike, None)


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def _is_time(kind: pa.DataType) -> bool:
    return bool(pa.types.is_date(kind) or pa.types.is_timestamp(kind))


def _has_levels(kind: pa.DataType) -> bool:
    """Whether the engine spells these values as the core does."""
    texts = (pa.string(), pa.large_string(), pa.bool_())
    return kind in texts or pa.types.is_dictionary(kind) or _is_number(kind)


def _number(value: float, kind: pa.DataType) -> str:
    # The core reads a 32-bit float as its shortest decimal, so such a column is compared in 32 bits.
    is_single = kind == pa.float32() and abs(value) < 3.4e38
    return f"CAST({float(value):.17e} AS {'FLOAT' if is_single else 'DOUBLE'})"


def _value_counts(engine: Engine, name: str, column: dict[str, Any]) -> dict[str, str]:
    """SQL for each figure of a column of numbers or dates."""
    kind, value = engine.schema.field(name).type, engine.quote(name)
    if _is_time(kind):
        value = engine.milliseconds(value, kind)
    elif kind != pa.float32():
        value = f"CAST({value} AS DOUBLE)"
    # NaN sorts above infinity in both engines, and the core takes both for gaps.
    tests = [f"abs({value}) < CAST('Infinity' AS DOUBLE)"]
    tests += [f"{value} <> {_number(code, kind)}" for code in column["missing"]]
    value = f"CASE WHEN {' AND '.join(tests)} THEN {value} END"
    figures = {"gaps": f"count(*) - count({value})"}
    for end in ("min", "max"):
        figures[end] = f"CAST(CAST({end}({value}) AS {engine.text_type}) AS DOUBLE)"
    if column["range"] is not None:
        for figure, sign, end in (("below", "<", "min"), ("above", ">", "max")):
            figures[figure] = (
                f"count(CASE WHEN {value} {sign} {_number(column['range'][end], kind)} THEN 1 END)"
            )
    return figures


def count_columns(engine: Engine, inputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Passes over a column whose cells only the core can read, such as dates held as text."""
    counted: list[dict[str, Any]] = []
    figures: list[tuple[dict[str, Any], str, str]] = []
    categories: list[tuple[dict[str, Any], str]] = []
    for column in inputs:
        name = find_column(engine.schema, column["name"])
        if name is None:
            continue
        kind, own = engine.schema.field(name).type, {"name": column["name"]}
        if column["type"] == "category" and _has_levels(kind):
            own["levels"] = []
            categories.append((own, f"CAST({engine.quote(name)} AS {engine.text_type})"))
            figures.append((own, "gaps", f"count(*) - count({engine.quote(name)})"))
        elif (column["type"] == "number" and _is_number(kind)) or (
            column["type"] == "date" and _is_time(kind)
        ):
            figures += [(own, *figure) for figure in _value_counts(engine, name, column).items()]
        else:
            continue
        counted.append(own)

    if figures:
        values = engine.aggregate(*(sql for _, _, sql in figures))
        for (own, figure, _), value in zip(figures, values, strict=True):
            own[figure] = value
    if categories:
        for place, level, rows in engine.commonest([sql for _, sql in categories], MOST_LEVELS + 1):
            categories[place][0]["levels"].append((level, rows))
    return [own for own in counted if len(own.get("levels", ())) <= MOST_LEVELS]
