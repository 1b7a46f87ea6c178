"""scikit-learn models, scored on the core's folds. Their predictions join the tables as columns."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from ._counting import find_column
from ._errors import InputError
from ._progress import Progress

# A dense column for every level of a wide category would not fit in memory.
MOST_ENCODED_LEVELS = 50


@dataclass(frozen=True)
class Rows:
    """One side's rows in use: their inputs, and their places in the table that holds them."""

    inputs: Any
    places: Any


def task_of(estimators: Mapping[str, Any]) -> str:
    from sklearn.base import is_classifier

    if not isinstance(estimators, Mapping) or not estimators:
        raise InputError('estimators must be a dict of models by name, as in {"forest": model}.')
    for name, model in estimators.items():
        if not isinstance(name, str) or not name.strip() or "*" in name:
            raise InputError(f"The keys of estimators must be names with no star, not {name!r}.")
        if isinstance(model, type) or not all(hasattr(model, each) for each in ("fit", "get_params")):
            raise InputError(f"estimators[{name!r}] must be a scikit-learn estimator, not {model!r}.")
    kinds = {is_classifier(model) for model in estimators.values()}
    if len(kinds) > 1:
        raise InputError("estimators must be all classifiers or all regressors.")
    return "classification" if kinds.pop() else "regression"


def _as_numbers(dates: Any) -> Any:
    import pandas as pd

    epoch = pd.Timestamp(0, tz="UTC")
    return dates.apply(lambda column: (pd.to_datetime(column, utc=True) - epoch).dt.total_seconds())


def _as_text(categories: Any) -> Any:
    return categories.astype(object).where(categories.notna(), "").astype(str)


def _encoded(model: Any, types: dict[str, str]) -> Any:
    """The model behind the plainest encoding that any estimator accepts. It is fitted within each fold."""
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

    levels = OneHotEncoder(handle_unknown="ignore", max_categories=MOST_ENCODED_LEVELS, sparse_output=False)
    steps = {
        "number": [SimpleImputer(strategy="median")],
        "date": [FunctionTransformer(_as_numbers), SimpleImputer(strategy="median"), StandardScaler()],
        "category": [FunctionTransformer(_as_text), levels],
    }
    parts = [
        (make_pipeline(*own), [j for j, each in enumerate(types.values()) if each == kind])
        for kind, own in steps.items()
    ]
    return make_pipeline(make_column_transformer(*parts), model)


def _outputs(model: Any, inputs: Any, classes: list[Any] | None) -> Any:
    """One column of predictions, or of class numbers where a classifier gives no more; else one a class."""
    import numpy as np

    if classes is None:
        return np.asarray(model.predict(inputs), float).reshape(-1, 1)
    if hasattr(model, "predict_proba"):
        scores = model.predict_proba(inputs)
        absent = 0.0
    elif hasattr(model, "decision_function"):
        scores = model.decision_function(inputs)
        scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        absent = scores.min() - 1
    else:
        return np.array([[classes.index(each)] for each in model.predict(inputs)], float)
    # The other folds may lack a rare class.
    outputs = np.full((len(inputs), len(classes)), absent)
    outputs[:, [classes.index(each) for each in model.classes_]] = scores
    return outputs


def _cross_fit(
    model: Any, train: Rows, test: Rows, plan: dict[str, Any], progress: Callable[[float], None]
) -> tuple[Any, Any, Any]:
    """The model fitted to all training rows, its held-out outputs for those, and its outputs for the test."""
    import numpy as np
    from sklearn.base import clone

    folds, labels = (plan["train"][name].to_numpy() for name in ("fold", "label"))
    classes = plan["classes"] and plan["classes"]["values"]
    progress(0)
    whole = clone(model).fit(train.inputs, labels)
    tested = _outputs(whole, test.inputs, classes)
    held_out = np.empty((len(folds), tested.shape[1]))
    numbers = np.unique(folds)
    for done, fold in enumerate(numbers, 1):
        progress(done / (len(numbers) + 1))
        fitted = clone(model).fit(train.inputs[folds != fold], labels[folds != fold])
        held_out[folds == fold] = _outputs(fitted, train.inputs[folds == fold], classes)
    return whole, held_out, tested


def _fit(
    name: str,
    model: Any,
    train: Rows,
    test: Rows,
    plan: dict[str, Any],
    types: dict[str, str],
    progress: Progress,
) -> tuple[Any, Any, Any]:
    def attempt(candidate: Any) -> tuple[Any, Any, Any]:
        return _cross_fit(candidate, train, test, plan, lambda done: progress(f"Fitting {name}", done))

    try:
        return attempt(model)
    except (ValueError, TypeError, KeyError) as refusal:
        given = ", ".join(types)
        failure = InputError(f"estimators[{name!r}] failed on the inputs {given}: {refusal}")
        has_gaps = any(rows.inputs.isna().any(axis=None) for rows in (train, test))
        if set(types.values()) == {"number"} and not has_gaps:
            raise failure from refusal
        try:
            result = attempt(_encoded(model, types))
        except (ValueError, TypeError, KeyError):
            raise failure from refusal
    warnings.warn(
        f"estimators[{name!r}] refused the inputs as they are, so it was given categories one-hot encoded "
        "and gaps filled with the median. Pass a Pipeline to choose otherwise.",
        stacklevel=5,
    )
    return result


def _labels(frame: Any) -> dict[str, Any]:
    """A pandas frame's column labels, by their names in lower case."""
    return {str(label).strip().lower(): label for label in frame.columns}


def _inputs(table: pa.Table, frame: Any, places: Any, names: list[str]) -> Any:
    """A pandas frame keeps its own dtypes."""
    if frame is None:
        return table.select([find_column(table.schema, name) for name in names]).take(places).to_pandas()
    labels = _labels(frame)
    return frame[[name if name in frame else labels[name.lower()] for name in names]].iloc[places]


def _with_outputs(table: pa.Table, name: str, places: Any, outputs: Any, classes: Any) -> pa.Table:
    import numpy as np

    whole = np.full((table.num_rows, outputs.shape[1]), np.nan)
    whole[places] = outputs
    columns = [pa.array(column, from_pandas=True) for column in whole.T]
    if classes is None:
        return table.append_column(name, columns[0])
    if len(columns) == 1:
        return table.append_column(name, pa.array(classes["names"]).take(columns[0].cast(pa.int64())))
    for each, column in zip(classes["names"], columns, strict=True):
        table = table.append_column(f"{name}[{each}]", column)
    return table


def score_estimators(
    estimators: Mapping[str, Any],
    tables: dict[str, pa.Table],
    frames: dict[str, Any],
    plan: dict[str, Any],
    progress: Progress,
) -> tuple[dict[str, pa.Table], dict[str, Any]]:
    """Gives the tables with each model's predictions, and the models fitted to all the training rows.

    `frames` holds the tables that were given as pandas. With a split, `tables` has no "test".
    """
    import numpy as np

    for name in estimators:
        if any(find_column(table.schema, name) for table in tables.values()):
            raise InputError(f"estimators[{name!r}] has the name of a column; choose another.")
    # pandas' index is no input of a model, even where the core was given it.
    types = {
        column["name"]: column["type"]
        for column in plan["inputs"]
        if all(column["name"].lower() in _labels(frame) for frame in frames.values())
    }
    holders = {"train": "train", "test": "test" if "test" in tables else "train"}
    rows = {}
    for side, holder in holders.items():
        places = plan[side]["row"].to_numpy()
        rows[side] = Rows(_inputs(tables[holder], frames.get(holder), places, list(types)), places)
    rows["test"].inputs.columns = rows["train"].inputs.columns

    scored, fitted = dict(tables), {}
    for name, model in estimators.items():
        fitted[name], *outputs = _fit(name, model, rows["train"], rows["test"], plan, types, progress)
        for holder in scored:
            held = [j for j, each in enumerate(holders.values()) if each == holder]
            places = np.concatenate([list(rows.values())[j].places for j in held])
            own = np.concatenate([outputs[j] for j in held])
            scored[holder] = _with_outputs(scored[holder], name, places, own, plan["classes"])
    return scored, fitted
