import numpy as np
import pandas as pd
import pytest

import covshift
from support import customers, homes, lead

pytest.importorskip("sklearn")
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsRegressor


class Witness(RegressorMixin, BaseEstimator):
    """Predicts the mean, and notes the rows that each fit saw and was then asked about."""

    seen = []  # noqa: RUF012

    def fit(self, inputs, target):
        self.inputs_, self.mean_ = inputs, target.mean()
        return self

    def predict(self, inputs):
        Witness.seen.append((self.inputs_, inputs))
        return np.full(len(inputs), self.mean_)


def folds_of(train, test, **options):
    Witness.seen.clear()
    report = covshift.analyze(train, test, target="price", estimators={"mean": Witness()}, **options)
    (whole, tested), *folds = Witness.seen
    assert whole.index.equals(train.dropna(subset="price").index)
    assert tested.index.equals(test.index)
    assert sorted(np.concatenate([held.index for _, held in folds])) == list(whole.index)
    return report, folds


def test_groups_are_held_out_whole():
    train = homes(300, 1).assign(shop_id=np.arange(300) % 20)
    train.loc[[3, 70], "price"] = np.nan
    test = homes(100, 2).assign(shop_id=50 + np.arange(100) % 5).drop(columns="price")
    report, folds = folds_of(train, test)
    errors = []
    for fitted, held in folds:
        assert list(fitted) == ["area", "rooms", "district"]
        assert set(train.shop_id[fitted.index]).isdisjoint(train.shop_id[held.index])
        errors += list(train.price[held.index] - train.price[fitted.index].mean())
    assert lead(report)["model"] == "mean"
    assert lead(report)["train"] == pytest.approx(np.sqrt(np.mean(np.square(errors))))


def test_later_dates_make_blocks_in_time():
    days = pd.date_range("2024-01-01", periods=400, name="day")
    train, test = homes(300, 1).set_index(days[:300]), homes(100, 2).set_index(days[300:])
    _, folds = folds_of(train, test.drop(columns="price"))
    for fitted, held in folds:
        assert not fitted.index.to_series().between(held.index.min(), held.index.max()).any()


def test_a_model_that_memorises_is_not_flattered():
    polars = pytest.importorskip("polars")
    rows = polars.from_pandas(homes(400, 1)[["area", "price"]])
    models = {"nearest": KNeighborsRegressor(1), "line": LinearRegression()}
    report = covshift.analyze(rows, split="last:25%", target="price", estimators=models)
    errors = dict(report.evaluations.filter(metric="rmse").select("model", "train").rows())
    assert errors["nearest"] > 1.2 * errors["line"]
    assert report.predictions["prediction"].to_numpy() == pytest.approx(
        report.estimators["line"].predict(rows[300:, ["area"]].to_pandas())
    )
    assert not hasattr(models["line"], "coef_")


@pytest.mark.parametrize("names", [[False, True], ["low", "mid", "top"]])
def test_classifiers_of_every_kind_on_raw_columns(names):
    train, test = (customers(rows, seed).drop(columns="p") for rows, seed in ((400, 1), (150, 2)))
    for frame in (train, test):
        noise = np.random.default_rng(len(frame)).normal(0, 0.5, len(frame))
        frame["churn"] = np.array(names)[pd.qcut(frame.calls + noise, len(names), labels=False)]
    test.loc[0, "calls"] = np.nan
    models = {"prior": DummyClassifier(), "ridge": RidgeClassifier(), "logit": LogisticRegression()}
    with pytest.warns(UserWarning, match="one-hot") as caught:
        report = covshift.analyze(train, test, target="churn", estimators=models, metric="accuracy")
    assert [each.filename for each in caught] == [__file__] * 2
    observed = report.evaluations.query("metric == 'accuracy'").set_index("model").observed_value
    for name in ("ridge", "logit"):
        predicted = report.estimators[name].predict(test[["calls", "plan"]])
        assert observed[name] == pytest.approx((predicted == test.churn).mean())
    assert list(report.predictions["class"]) == list(predicted)


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ({"estimators": [LinearRegression()]}, "must be a dict"),
        ({"estimators": {"a": LinearRegression}}, r"estimators\['a'\] must be a scikit-learn estimator"),
        ({"estimators": {"area": LinearRegression()}}, "the name of a column"),
        ({"estimators": {"a": LinearRegression(), "b": LogisticRegression()}}, "all classifiers or all"),
        ({"estimators": {"a": KNeighborsRegressor(-1)}}, r"estimators\['a'\] failed .*n_neighbors"),
        ({"target": None}, "target"),
        ({"train": "train.csv"}, "pass train as a frame"),
    ],
)
def test_bad_estimators(change, sentence):
    arguments = {"train": homes(50, 1), "test": homes(20, 2), "target": "price"}
    with pytest.raises(covshift.InputError, match=sentence):
        covshift.analyze(**{**arguments, "estimators": {"a": LinearRegression()}, **change})
