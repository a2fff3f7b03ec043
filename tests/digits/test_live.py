import io

import numpy as np
import pytest

from nonet.digits.course import Course
from nonet.digits.live import RATE, LiveNetwork, Start, inputs_of


def taught(course, count=2000, hidden=64, start=Start.RANDOM, rate=RATE):
    rng = np.random.default_rng(0)
    network = LiveNetwork.fresh(hidden, start, rng)
    course.teach(network, count, rate, rng)
    return network


@pytest.fixture(scope="module")
def course(idx_folder):
    return Course(idx_folder)


def test_each_setting_matters_as_the_page_says(course):
    assert course.accuracy(taught(course)) == 1
    assert course.accuracy(taught(course, hidden=1)) <= 0.5
    assert course.accuracy(taught(course, rate=1e-4)) <= 0.5
    assert course.accuracy(taught(course, rate=10)) <= 0.5
    assert not taught(course, start=Start.ZERO).into_hidden.any()
    alike = taught(course, 100, start=Start.CONSTANT).into_hidden
    assert np.ptp(alike, axis=1).max() < 0.02 * np.ptp(alike, axis=0).max()


def test_a_wild_rate_overflows_nothing(course):
    network = taught(course, 5000, start=Start.CONSTANT, rate=100)
    assert np.isfinite(network.probabilities(inputs_of(course.test.frames))).all()


def test_a_step_follows_the_gradient(samples):
    network = LiveNetwork.fresh(5, Start.RANDOM, np.random.default_rng(0))
    batch, before = samples[:20], network.into_hidden.copy()

    def loss(nudge):
        nudged = LiveNetwork(**vars(network) | {"into_hidden": before.astype(float)})
        nudged.into_hidden[400, 2] += nudge
        return -np.log(
            nudged.probabilities(inputs_of(batch.frames))[range(20), batch.labels]
        ).mean()

    slope = (loss(1e-6) - loss(-1e-6)) / 2e-6
    network.learn(batch, 1)
    assert slope
    assert before[400, 2] - network.into_hidden[400, 2] == pytest.approx(slope, rel=1e-2)


def test_weights_come_back(course):
    network = taught(course, 100, hidden=500)
    restored = LiveNetwork.restored(network.saved())
    assert all(np.array_equal(value, vars(restored)[name]) for name, value in vars(network).items())


@pytest.mark.parametrize(
    "change",
    [
        {"format": 2},
        {"output_bias": np.zeros(9)},
        {"output_bias": np.full(10, np.nan)},
        {"output_bias": np.array([None] * 10)},
        {"padding": np.zeros(3_000_000, np.uint8)},
    ],
)
def test_other_files_are_refused(course, change):
    np.savez_compressed(file := io.BytesIO(), **{"format": 1} | vars(taught(course, 1)) | change)
    with pytest.raises(ValueError, match="not a file of weights"):
        LiveNetwork.restored(file.getvalue())


def test_mnist_is_learnt_in_what_ten_seconds_show(data):
    course = Course(data / "digits/mnist")
    assert course.accuracy(taught(course, 80_000)) > 0.95
