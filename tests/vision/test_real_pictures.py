"""The published accuracy, on other people's pictures."""

import pytest

from nonet.training.evaluate import evaluate_folder

MOST_MISSED = {
    "printed": 0,
    "bent": 0,
    "wild": 0,
    "no-grid": 0,
    "screens": 0,
    "handwritten": 0,
    "full-size": 0,
    "other-hands": 0,
    "filled": 0,
    "invalid": 0,
    "mistakes": 1,
}


@pytest.mark.parametrize("folder", MOST_MISSED)
def test_folder(data, folder):
    report = evaluate_folder(data / "pictures/dev" / folder)
    assert (report.wrong, report.blamed, report.hidden) == (0, 0, 0)
    assert report.pictures - report.exact <= MOST_MISSED[folder]
    assert report.mistakes - report.caught <= 2
    assert report.uncertain <= report.pictures
