"""When the benchmarks fail."""

from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture
def figures(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return import_module("figures")


def worse(figures, expected, values, *, quick=False):
    return [value for value in values if figures.Figure("", "", value, expected=expected).is_worse(quick)]


def test_a_figure_fails_only_when_it_is_worse_than_its_baseline_by_more_than_its_noise(figures):
    assert worse(figures, figures.Baseline(10, 2), [1, 12, 13]) == [13]
    assert worse(figures, figures.Baseline(10, 2, more_is_better=True), [7, 8, 99]) == [7]
    assert worse(figures, None, [99]) == []


def test_a_quick_run_judges_correctness_alone(figures):
    assert worse(figures, figures.Baseline(10, 2), [99], quick=True) == []
    assert worse(figures, figures.Exactly(0), [0, 1], quick=True) == [1]
