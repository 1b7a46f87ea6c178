"""The same tests on real Spark and DuckDB. pandas, on all the rows, gives the expected counts."""

import io
import os
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import covshift
from covshift._engines import engine_of
from covshift._sampling import draw_sample
from support import command, homes, lead, read_export, warnings_on

ROWS, SAMPLE = 20_000, 400
ODD = 'a `b` "c".d'
QUICK = {"sample": SAMPLE, "basis": "linear"}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    sql = pytest.importorskip("pyspark.sql")
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "Asia/Tokyo",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    session = sql.SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(params=["duckdb", "spark"])
def load(request, tmp_path_factory):
    """Puts a pandas frame into the engine, by way of two Parquet files."""
    if request.param == "spark":
        read = request.getfixturevalue("spark").read.parquet
    else:
        connection = pytest.importorskip("duckdb").connect()
        read = lambda folder: connection.read_parquet(f"{folder}/*.parquet")  # noqa: E731

    def put(frame):
        folder, table = tmp_path_factory.mktemp("parts"), pa.Table.from_pandas(frame, preserve_index=False)
        for part, rows in enumerate((table[: len(frame) // 2], table[len(frame) // 2 :])):
            pq.write_table(rows, folder / f"{part}.parquet", coerce_timestamps="us")
        return read(str(folder))

    return put


def table(seed):
    random = np.random.default_rng(seed)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 50, ROWS), "D")
    return homes(ROWS, seed).assign(
        **{ODD: random.choice([0.1, 0.2, 0.3], ROWS).astype(np.float32)}, seen=days, day=days.date
    )


@pytest.fixture(scope="module")
def tables():
    train, test = table(1), table(2).drop(columns="price")
    train.loc[5, "district"] = "island"
    test.loc[:399, "district"] = "island"
    test.loc[1000:1029, "district"] = "harbour"
    test.loc[1030:1034, "district"] = " HARBOUR"
    test.loc[1035:1036, "district"] = ["", None]
    test.loc[2000:2019, "area"] = np.nan
    test.loc[2020:2021, "area"] = [np.inf, -999]
    test.loc[3000:3024, "rooms"] = 40
    test.loc[4000:4002, "seen"] = pd.Timestamp("2023-12-31 23:00")
    return train, test


def assert_exact(report, train, test):
    counts = report.counts.set_index("name")
    area = test.area[np.isfinite(test.area) & (test.area != -999)]
    assert counts.gaps_test.to_dict() == {"area": 22, "rooms": 0, "district": 2, ODD: 0, "seen": 0, "day": 0}
    assert counts.outside_above.area == (area > train.area.max()).sum()
    assert counts.outside_below.area == (area < train.area.min()).sum()
    assert counts.outside_train_max.area == train.area.max()
    assert counts.outside_above[["rooms", ODD, "seen", "day"]].tolist() == [25, 0, 0, 0]
    assert counts.outside_below[["rooms", ODD, "seen", "day"]].tolist() == [0, 0, 3, 0]
    assert counts.outside_train_min[["seen", "day"]].tolist() == [train.seen.min().timestamp() * 1000] * 2
    assert list(counts.new_levels_commonest.district) == [{"level": "harbour", "rows": 35}]
    assert (
        '35 of all 20,000 test rows have a level of `district` that training lacks: "harbour".'
        in warnings_on(report, "district")
    )
    assert "island" not in "".join(report.findings.message)
    assert "are exact" in "".join(report.json["data"]["sampling"])


def test_counts_are_exact_and_the_rest_is_sampled(load, tables):
    report = covshift.analyze(*map(load, tables), missing="area=-999", **QUICK)
    assert_exact(report, *tables)
    assert report.json["data"]["test"]["sampledFrom"] == ROWS
    assert list(report.predictions.home_id) == list(report.samples["test"].home_id)
    assert len(report.samples["train"]) == len(report.predictions) == SAMPLE
    assert "35 of all 20,000" in repr(report)


@pytest.mark.parametrize("side", [0, 1])
def test_one_side_may_be_a_frame(side, tables):
    duckdb = pytest.importorskip("duckdb")
    given = [duckdb.from_df(frame) if j == side else frame for j, frame in enumerate(tables)]
    given[0] = given[0].drop(columns="price") if side else given[0].project("* EXCLUDE price")
    assert_exact(covshift.analyze(*given, target=None, missing="area=-999", sample=SAMPLE), *tables)


def test_the_sample_is_seeded_uniform_and_keeps_labelled_rows(load):
    rows = pd.DataFrame({"n": np.arange(ROWS), "y": np.where(np.arange(ROWS) < 50, 1.0, np.nan)})
    engine = engine_of(load(rows))
    first, again, other = (draw_sample(engine, 2000, seed).table["n"].to_numpy() for seed in (1, 1, 2))
    assert list(first) == list(again)
    assert len(set(first)) == 2000
    assert 140 < len(set(first) & set(other)) < 260
    assert all(140 < count < 260 for count in np.bincount(first * 10 // ROWS))
    kept = draw_sample(engine, 200, 1, "y", pa.table({"n": [7, 19_000, 10**6]}))
    assert (kept.labelled, kept.table.num_rows) == (51, 200)
    assert {*range(50), 19_000} <= set(kept.table["n"].to_pylist())
    assert draw_sample(engine, 60, 1, "y").labelled == 0


def test_labels_reach_the_sample(load):
    train, test = homes(300, 1), homes(ROWS, 2)
    train["p"], test["p"] = 2 * train.area, 2 * test.area
    rows, labels = load(test.drop(columns="price")), test[["home_id", "price"]]

    def observed(given):
        report = covshift.analyze(train, rows, prediction="p", metric="mae", test_labels=given, sample=SAMPLE)
        assert "unmatched-labels" not in list(report.findings.code)
        return lead(report)["observed"], test.home_id.isin(report.samples["test"].home_id)

    errors = (test.p - test.price).abs()
    assert observed(labels[::500])[0] == {"rows": 40, "value": pytest.approx(errors[::500].mean())}
    figure, is_sampled = observed(load(labels))
    assert figure == {"rows": SAMPLE, "value": pytest.approx(errors[is_sampled].mean())}


def test_what_an_engine_cannot_do_is_refused():
    rows = pytest.importorskip("duckdb").from_df(homes(ROWS, 1))
    with pytest.raises(covshift.InputError, match="split= cannot cut"):
        covshift.analyze(rows, split="last:20%", target="price")
    with pytest.raises(covshift.InputError, match="key column in common"):
        covshift.analyze(homes(99, 2), rows, target="price", test_labels=[1.0] * ROWS, sample=SAMPLE)


def test_predict_in_the_engine_equals_the_command(load, regression, tmp_path):
    model, rows = regression[2].model, homes(1000, 3).assign(prediction="earlier")
    rows.loc[::7, "area"] = np.nan
    model.save(tmp_path / "model.json")
    rows.to_csv(tmp_path / "rows.csv", index=False)
    theirs = read_export(io.StringIO(command("predict", tmp_path / "model.json", tmp_path / "rows.csv")))
    given = load(rows)
    ours = model.predict(given)
    if hasattr(given, "sparkSession"):
        assert ours.columns == list(rows)
        assert ours.rdd.getNumPartitions() == 2
        ours = ours.orderBy("home_id").toPandas()
    assert list(ours.prediction) == list(theirs.prediction)
    with pytest.raises(covshift.InputError, match="no column `area`"):
        model.predict(given.select("rooms", "district"))
