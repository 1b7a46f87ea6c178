import io
import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import covshift
from support import command, command_report, homes, lead, read_export

QUICK = {"basis": "linear"}


@pytest.fixture(scope="module")
def exported(regression, tmp_path_factory):
    """The command's report and exports for the same rows."""
    folder = tmp_path_factory.mktemp("files")
    for name, frame in zip(("train", "test"), regression[:2], strict=True):
        frame.to_csv(folder / f"{name}.csv", index=False)
    return folder, command_report(
        "analyze", folder / "train.csv", folder / "test.csv", "--out", folder / "out"
    )


def test_figures_equal_the_commands(regression, exported):
    report, (folder, theirs) = regression[2], exported
    for part in ("evaluations", "columns", "shift", "bound"):
        assert report.json[part] == theirs[part]
    for name in ("predictions", "weights"):
        export = read_export(folder / "out" / f"{name}.csv").drop(columns=["row", "line", "home_id"])
        pd.testing.assert_frame_equal(getattr(report, name).reset_index(drop=True), export, check_exact=True)
    assert list(report.to_label.row) == list(read_export(folder / "out/to-label.csv").row)


def test_rows_stand_on_the_callers_index(regression):
    train, test, report = regression
    assert report.predictions.index.equals(test.index)
    assert report.weights.index.equals(train.index)
    assert report.predictions.prediction.corr(test.area) > 0.8
    pd.testing.assert_frame_equal(report.to_label[test.columns], test.loc[report.to_label.index])


def test_summaries_are_frames(regression):
    report = regression[2]
    ours = report.evaluations.set_index(["model", "metric"]).loc["ours", "rmse"]
    assert [ours.estimate, ours.low, ours.high] == [
        lead(report)["forecast"][k] for k in ("estimate", "low", "high")
    ]
    columns = report.columns.set_index("name")
    assert columns.shifted.area
    assert columns.test_mean.area == pytest.approx(regression[1].area.mean())
    assert "area" in list(report.findings.query("code == 'shifted-column'").column)
    assert repr(pickle.loads(pickle.dumps(report))).startswith(report.json["verdict"]["headline"])


def test_paths_polars_and_arrow_give_the_same(regression, exported, tmp_path):
    polars = pytest.importorskip("polars")
    train, test, report = regression
    mixed = covshift.analyze(pa.Table.from_pandas(train), polars.from_pandas(test).lazy())
    assert mixed.json["evaluations"] == report.json["evaluations"]
    assert isinstance(mixed.weights, pa.Table)
    assert mixed.predictions["home_id"].to_list() == list(test.home_id)
    assert mixed.predictions["prediction"].to_list() == list(report.predictions.prediction)

    from_files = covshift.analyze(exported[0] / "train.csv", separator="comma", out=tmp_path)
    assert from_files.json["evaluations"] == report.json["evaluations"]
    assert (tmp_path / "predictions.csv").read_text() == (exported[0] / "out/predictions.csv").read_text()


def test_predict_equals_the_command(regression, exported, tmp_path):
    (_, test, report), folder = regression, exported[0]
    report.model.save(tmp_path / "model.json")
    theirs = read_export(io.StringIO(command("predict", tmp_path / "model.json", folder / "test.csv")))
    ours = report.model.predict(test)
    assert ours.index.equals(test.index)
    assert list(ours.prediction) == list(theirs.prediction)
    assert list(covshift.predict(folder / "out/model.json", folder / "test.csv").prediction) == list(
        ours.prediction
    )
    assert list(report.model.predict(test[:0])) == ["prediction"]
    with pytest.warns(UserWarning, match="harbour"):
        report.model.predict(test.assign(district="harbour"))
    with pytest.raises(covshift.InputError, match="data has no column `area`"):
        report.model.predict(test.drop(columns="area"))


def test_classes_come_back_in_the_targets_type(classification):
    _, test, report, out = classification
    assert list(report.predictions["class"]) == list(test.p >= 0.5)
    export = read_export(out / "predictions.csv")
    assert ["|".join(map(str, each)).lower() for each in report.predictions.classes] == list(export.classes)
    assert list(report.predictions.p_true) == list(export.p_true)


def test_check(classification):
    report = classification[2]
    assert report.check("accuracy < 0.99") == "met"
    assert report.check("accuracy<0.3") == "not met"
    with pytest.raises(covshift.InputError, match="cannot be evaluated"):
        report.check("rmsle>1")
    with pytest.raises(covshift.InputError, match="condition"):
        report.check("good")


def test_a_series_of_labels_goes_by_its_index(classification):
    train, test, *_ = classification
    some = test.churn.sample(60, random_state=0)
    report = covshift.analyze(
        train.drop(columns="churn"),
        test.drop(columns="churn"),
        labels=train.churn[::-1],
        test_labels=some,
        prediction="p",
        metric="accuracy",
    )
    assert lead(report)["train"] == pytest.approx(((train.p >= 0.5) == train.churn).mean())
    assert lead(report)["observed"] == {
        "rows": 60,
        "value": pytest.approx(((test.p[some.index] >= 0.5) == some).mean()),
    }


def test_rows_to_label_go_back_in(classification):
    train, test, report, _ = classification
    labels = report.to_label.copy()
    first = labels.index[:40]
    labels.loc[first, "churn"] = test.churn[first]
    again = covshift.analyze(
        train, test.drop(columns="churn"), prediction="p", test_labels=labels, metric="accuracy"
    )
    assert lead(again)["observed"] == {
        "rows": 40,
        "value": pytest.approx(((test.p >= 0.5) == test.churn)[first].mean()),
    }


def test_a_split_and_a_sample_keep_to_the_index():
    rows = homes(600, 1).set_index("home_id")
    report = covshift.analyze(rows, split="last:25%", sample=400, target="price", **QUICK)
    assert len(report.predictions) == 100
    assert report.predictions.prediction.corr(rows.price) > 0.9
    assert (report.weights.weight[report.predictions.index] == 0).all()


def test_pandas_types_arrive():
    rows = homes(300, 1)
    frame = pd.DataFrame(
        {
            "code": pd.Categorical(rows.rooms),
            "band": pd.cut(rows.area, 3),
            "count": rows.rooms.astype("Int64").mask(rows.index < 7),
            "mixed": [1, "a", None] * 100,
            "month": pd.period_range("2020-01", periods=3, freq="M").repeat(100),
            "at": pd.Timestamp("2024-01-01", tz="Asia/Tokyo") + pd.to_timedelta(rows.rooms, "D"),
            7: rows.area.astype(np.float32),
        }
    )
    columns = covshift.analyze(frame, frame[::2], target=None).columns.set_index("name")
    assert columns.type.to_dict() == {
        **dict.fromkeys(["code", "band", "mixed"], "category"),
        **dict.fromkeys(["month", "at"], "date"),
        **dict.fromkeys(["count", "7"], "number"),
    }
    assert columns.train_missing[["count", "mixed"]].tolist() == [7, 100]
    assert columns.train_min["at"] == pd.Timestamp("2024-01-01 15:00", tz="UTC").timestamp() * 1000


def test_options_take_pythons_forms(regression):
    train, test, _ = regression
    report = covshift.analyze(
        train,
        test,
        ignore="area",
        types={"rooms": "category"},
        missing=[3],
        seed=np.int64(2),
        time=None,
        **QUICK,
    )
    columns = report.columns.set_index("name")
    assert (columns.role.area, columns.type.rooms) == ("ignored", "category")
    assert columns.train_missing.rooms == (train.rooms == 3).sum()
    assert 'include=["home_id"]' in "".join(report.findings.message)


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ({"target": "prise"}, r"^train has no column `prise`.*did you mean `price`.*target="),
        ({"test": homes(0, 1)}, r"^test has .*no rows"),
        ({"test": None}, r"^There are no test rows.*split="),
        ({"test": 5}, r"^test must be a pandas"),
        ({"test": "absent.csv"}, r"absent\.csv does not exist"),
        ({"noise_sd": -1}, r"^noise_sd= must be above 0"),
        ({"noiseSd": 1}, r"^There is no argument noiseSd="),
        ({"prediction": object()}, r"^prediction must be a name"),
        (
            {"test_labels": pd.Series([1.0], [999])},
            r"^The index of test_labels has 999, which that of test lacks",
        ),
        ({"test_labels": [1.0, 2.0]}, r"^test_labels has 2 labels"),
        ({"threads": 0}, r"threads must be"),
    ],
)
def test_bad_input_names_the_argument(change, sentence):
    arguments = {"train": homes(50, 1), "test": homes(20, 2).drop(columns="price"), **change}
    with pytest.raises(covshift.InputError, match=sentence) as raised:
        covshift.analyze(**arguments)
    assert "--" not in str(raised.value)
