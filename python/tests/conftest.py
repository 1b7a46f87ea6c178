import os

import pytest

import covshift
from support import PACKAGE, customers, homes

# Kernels, executors and other children import the package from here too.
os.environ["PYTHONPATH"] = str(PACKAGE / "src")


@pytest.fixture(scope="session")
def regression():
    train, test = homes(400, 1), homes(150, 2, shift=1).drop(columns="price")
    test.index = test.index[::-1] * 3
    return train, test, covshift.analyze(train, test)


@pytest.fixture(scope="session")
def classification(tmp_path_factory):
    train, test = customers(500, 1), customers(200, 2, shift=0.5)
    test.index += 1000
    out = tmp_path_factory.mktemp("out")
    report = covshift.analyze(train, test.drop(columns="churn"), target="churn", prediction="p", out=out)
    return train, test, report, out
