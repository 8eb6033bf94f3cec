import io
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from perceptron_data import load
from perceptron_reference import geometry, panels, plots
from perceptron_reference.history import record

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def picture(name, algorithm="pla", **options):
    data = load(name)
    return plots.learning(record(algorithm, data.X, data.y, **options))


@pytest.mark.parametrize(
    ("w", "ends"),
    [
        ([2, 0, -1], [[0.5, 0], [0.5, 1]]),
        ([0, 4e-200, -1e-200], [[0, 0.25], [1, 0.25]]),
        ([1e90, -1e90, 0], [[0, 0], [1, 1]]),
        ([0, 0, 0], []),
        ([0, 0, 1], []),
    ],
)
def test_any_boundary_is_drawn_where_it_is(w, ends):
    axes = Figure().subplots()
    assert panels.boundary(axes, np.array(w, dtype=float)) == bool(ends)
    assert sorted(end for line in axes.lines for end in line.get_xydata().tolist()) == ends


def test_wrong_points_are_solid_and_right_ones_hollow():
    data = load("sine")
    history = record("pla", data.X, data.y, max_passes=2)
    plane = plots.learning(history).figure().axes[0]
    solid = sum(len(dots.get_offsets()) for dots in plane.collections if len(dots.get_facecolor()))
    assert 0 < solid == history.passes[-1].errors < sum(len(dots.get_offsets()) for dots in plane.collections)


def test_more_features_show_scores_and_the_pocket_shows_both_errors():
    plane, errors, _ = picture("noisy-train", "pocket", max_updates=30).figure().axes
    assert (plane.get_xlabel(), plane.get_ylabel()) == ("score w·x", "label")
    live, pocket = (line.get_ydata() for line in errors.lines)
    assert pocket.tolist() == np.minimum.accumulate(live).tolist() != live.tolist()


def test_a_long_run_has_few_frames_from_first_to_last():
    long = picture("sine", max_passes=100)
    assert len(long.frames) == plots.MAX_FRAMES
    assert long.figure(0).axes[0].get_title() == "Boundary at the start (none: zero weights)"
    assert long.figure().axes[0].get_title() == "Boundary after pass 100"


@pytest.mark.slow
def test_each_format_is_what_it_says():
    short = picture("easy", max_passes=2)
    assert Image.open(io.BytesIO(short._repr_png_())).format == "PNG"
    assert Image.open(io.BytesIO(short.animation().gif)).n_frames == 3
    assert ElementTree.fromstring(short.render("svg")).tag.endswith("svg")


@pytest.mark.slow
@pytest.mark.parametrize(("scale", "shift"), [(1e-90, 0), (1e90, 0), (1, 1e9), (0, 5)])
def test_data_at_any_scale_fills_the_frame(scale, shift):
    data = load("easy")
    X = data.X * scale + shift
    for drawn in (
        plots.learning(record("pla", X, data.y, max_passes=3)),
        plots.certificate(X, data.y, geometry.separability(X, data.y), names=("$x_{", "$ and $")),
    ):
        figure = drawn.figure()
        figure.savefig(io.BytesIO(), format="png")
        left, right = figure.axes[0].get_xlim()
        assert left < X[:, 0].min() <= X[:, 0].max() < right
        assert not scale or right - left < 2 * np.ptp(X[:, 0])
