import numpy as np
import pandas as pd
import pytest

import covshift
from support import command_report, customers


def week(number, rows=300):
    frame = customers(rows, number + 1)
    frame.insert(0, "customer_id", [f"c{number}-{j}" for j in range(rows)])
    return frame


REFERENCE = week(0, 600)
WEEKS = {f"{number}.csv": week(number) for number in (1, 2, 3)}
WEEKS["3.csv"]["churn"] = ~WEEKS["3.csv"].churn
BATCHES = {name: frame.drop(columns="churn") for name, frame in WEEKS.items()}
LABELS = pd.concat(WEEKS.values())[["customer_id", "churn"]]
MODEL = {"target": "churn", "prediction": "p", "metric": "accuracy"}


def accuracy(frame):
    return ((frame.p >= 0.5) == frame.churn).mean()


def known_now(report):
    return list(report.evaluations.query("metric == 'accuracy'").now_estimate)


def test_figures_equal_the_commands(tmp_path):
    (tmp_path / "batches").mkdir()
    for name, frame in BATCHES.items():
        frame.to_csv(tmp_path / "batches" / name, index=False)
    REFERENCE.to_csv(tmp_path / "reference.csv", index=False)
    LABELS[:600].to_csv(tmp_path / "labels.csv", index=False)
    files = [tmp_path / name for name in ("reference.csv", "batches", "labels.csv")]
    flags = [f"--{name}={value}" for name, value in MODEL.items()]
    theirs = command_report("monitor", *files[:2], "--test-labels", files[2], *flags)

    mixed = {**BATCHES, "2.csv": files[1] / "2.csv"}
    ours = covshift.monitor(REFERENCE, mixed, test_labels=LABELS[:600], fail_on="accuracy<0.3", **MODEL)
    assert [each["evaluations"] for each in ours.json["batches"]] == [
        each["evaluations"] for each in theirs["batches"]
    ]
    assert list(ours.alerts.kind) == []
    assert list(ours.batches.name) == list(BATCHES)
    assert (ours.check(), ours.check("accuracy < 0.3")) == ("not met", "not met")
    with pytest.raises(covshift.InputError, match="fail_on="):
        ours.check("shift")
    assert "<iframe" in ours._repr_html_()


def test_a_history_takes_late_labels_and_knows_a_frame_again(tmp_path):
    covshift.monitor(REFERENCE, BATCHES, history=tmp_path, **MODEL)
    again = {"3.csv": pd.concat([BATCHES["3.csv"][:9], BATCHES["3.csv"][9:]])}
    labels = {"early": LABELS[:600].set_index("customer_id").churn, "3.csv": WEEKS["3.csv"].churn[::-1]}
    report = covshift.monitor(REFERENCE, again, test_labels=labels, history=tmp_path, **MODEL)
    assert known_now(report) == pytest.approx([accuracy(frame) for frame in WEEKS.values()])
    assert report.json["notes"] == []
    assert report.check("alert") == "met"
    with pytest.raises(covshift.InputError, match="pass batches as a dict"):
        covshift.monitor(REFERENCE, BATCHES["1.csv"], history=tmp_path)


def test_one_frame_is_cut_and_a_bad_batch_is_an_alert():
    report = covshift.monitor(REFERENCE, pd.concat(WEEKS.values()), every=450, **MODEL)
    assert list(report.batches.rows) == [450, 450]
    report = covshift.monitor(REFERENCE, {"good": BATCHES["1.csv"], "empty": BATCHES["2.csv"][:0]}, **MODEL)
    assert report.alerts[["batch", "kind"]].values.tolist() == [["empty", "data"]]


def test_a_batch_in_an_engine_is_sampled_and_counted(tmp_path):
    duckdb = pytest.importorskip("duckdb")
    rows = week(1, 20_000)
    rows.loc[np.arange(30) * 500, "plan"] = "gift"
    batch = {"large": duckdb.from_df(rows.drop(columns="churn"))}
    given = {"history": tmp_path, "sample": 500, **MODEL}
    covshift.monitor(duckdb.from_df(week(0, 20_000)), batch, **given)
    labels = rows[["customer_id", "churn"]]
    for late in (duckdb.from_df(labels), labels):
        report = covshift.monitor(duckdb.from_df(week(0, 20_000)), batch, test_labels=late, **given)
        assert report.batches[["rows", "labelled_rows", "rewrites"]].values.tolist() == [[500, 500, 0]]
        assert report.counts[["column", "rows"]].values.tolist() == [["plan", 30]]
        sampled, counted = (note["message"] for note in report.json["notes"])
        assert "a sample of 500 of its 20,000 rows" in sampled
        assert "30 of all 20,000" in counted
