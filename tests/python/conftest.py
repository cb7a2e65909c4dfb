import pandas as pd
import pytest


@pytest.fixture
def clinic(examples):
    return pd.read_csv(examples / "clinic.csv")


@pytest.fixture
def exceptions(examples):
    return pd.read_csv(examples / "exceptions.csv")


@pytest.fixture
def baskets():
    """Tea comes with milk 6 times of 7; coffee never does."""
    return (
        [["tea", "milk", "jam"]] * 4
        + [["tea", "milk"]] * 2
        + [["tea"], []]
        + [["coffee", "jam"]] * 3
    )
