"""Pictures of a run and of a certificate: as files, in a window, or inline in a notebook."""

import base64
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from matplotlib import pyplot
lazy from matplotlib.backends.backend_agg import FigureCanvasAgg
lazy from matplotlib.figure import Figure
lazy from PIL.Image import Image, fromarray

from perceptron_reference import panels
from perceptron_reference.experiments import Sample
from perceptron_reference.geometry import Inseparable, Separable
from perceptron_reference.history import History
from perceptron_reference.rule import Floats, is_mistake, prepare, score, with_bias

type Drawing = Callable[[Figure], None]
FORMATS = ("png", "svg", "pdf", "gif")
MAX_FRAMES = 20


@dataclass(frozen=True, eq=False)
class Frame:
    """The course's three panels after pass `number`. The curves may go on beyond it."""

    X: Floats
    y: Floats
    weights: Floats
    wrong: NDArray[np.bool_]
    number: int
    errors: Floats
    distances: Floats
    pocket_errors: Floats | None = None
    live: Floats | None = None  # where `weights` are the pocket's or the mean
    title: str = "Boundary"
    names: Sequence[str] = ()

    def draw(self, figure: Figure) -> None:
        figure.set_size_inches(11, 4.2)
        figure.subplots_adjust(left=0.075, right=0.98, bottom=0.21, top=0.89, wspace=0.3)
        plane, errors, distances = figure.subplots(1, 3, width_ratios=[1.35, 1, 1])

        panels.points(plane, self.X, self.y, self.weights, self.wrong, self.names)
        in_view = panels.boundary(plane, self.weights, shade=True, color="black")
        if self.live is not None and len(self.live) == 3:
            panels.boundary(plane, self.live, color=panels.GREY, linestyle="--", label="live weights")
        remark = " (none: zero weights)" if not self.weights.any() else "" if in_view else " (out of view)"
        when = f"after pass {self.number}" if self.number else "at the start"
        # A title with a height of its own spares matplotlib a quarter of its work on a frame.
        plane.set_title(f"{self.title} {when}{remark}", y=1)
        figure.legend(*plane.get_legend_handles_labels(), loc="lower left", ncols=5, frameon=False)

        errors.set_title("Training errors", y=1)
        if self.pocket_errors is not None:
            panels.curve(errors, self.errors, self.number, color=panels.GREY, linewidth=0.7, label="live")
            panels.curve(
                errors, self.pocket_errors, self.number, color=panels.BLUE, linewidth=2.5, label="pocket"
            )
            errors.legend(loc="upper right")
        elif len(self.errors):
            panels.curve(errors, self.errors, self.number, color=panels.BLUE)
        errors.set_ylim(0, 1.08 * self.errors.max(initial=1))
        errors.locator_params(axis="y", integer=True)

        distances.set_title("Distance to generously\nfeasible weights", fontsize="medium", y=1)
        if len(self.distances):
            panels.curve(distances, self.distances, self.number, color=panels.BLUE)
            distances.ticklabel_format(axis="y", useOffset=False)
        else:
            distances.set(xticks=[], yticks=[])
            distances.text(
                0.5, 0.5, "None known. They exist\nonly for separable data.", ha="center", va="center"
            )


@dataclass(frozen=True)
class Picture:
    """A still of its last frame, or an animation of all. A notebook shows the still."""

    frames: Sequence[Drawing]

    def figure(self, frame: int = -1) -> Figure:
        figure = Figure()
        self.frames[frame](figure)
        return figure

    def render(self, kind: str, dpi: int = 100) -> bytes:
        if kind not in FORMATS:
            raise ValueError(f"a picture can be {', '.join(FORMATS)}, not {kind!r}")
        output = io.BytesIO()
        if kind == "gif":
            first, *rest = (self._still(frame, dpi) for frame in range(len(self.frames)))
            pause = [max(200, min(800, 6000 // len(self.frames)))] * len(rest)
            first.save(output, "gif", save_all=True, append_images=rest, duration=[*pause, 2500], loop=0)
        else:
            self.figure().savefig(output, format=kind, dpi=dpi)
        return output.getvalue()

    def _still(self, frame: int, dpi: int) -> Image:
        figure = self.figure(frame)
        figure.set_dpi(dpi)
        canvas: Any = FigureCanvasAgg(figure)
        canvas.draw()
        return fromarray(np.asarray(canvas.buffer_rgba())).quantize(64)

    def save(self, path: str | Path, dpi: int = 100) -> None:
        """Write the kind of file that the name ends in."""
        Path(path).write_bytes(self.render(Path(path).suffix[1:].lower(), dpi))

    def show(self) -> None:
        """Open a window, and wait until it is closed."""
        show(self.frames[-1])

    def animation(self) -> Animation:
        """The frames in motion, for a notebook."""
        return Animation(self.render("gif"))

    def _repr_png_(self) -> bytes:
        return self.render("png")


@dataclass(frozen=True, repr=False)
class Animation:
    gif: bytes

    def _repr_html_(self) -> str:
        encoded = base64.b64encode(self.gif).decode()
        return f'<img alt="A perceptron learning" src="data:image/gif;base64,{encoded}">'


def has_window() -> bool:
    """Whether matplotlib has a screen to draw on."""
    return pyplot.figure("perceptron").canvas.required_interactive_framework is not None


def show(draw: Drawing, *, block: bool = True) -> Figure | None:
    """Draw in the one window that all pictures share, or inline in a notebook."""
    figure = pyplot.figure("perceptron", clear=True)
    draw(figure)
    inline = "inline" in pyplot.get_backend()
    if has_window() and not block:
        pyplot.pause(0.3)
    elif has_window() or inline:
        pyplot.show()
    return None if inline else figure  # a notebook would show it a second time


def learning_frame(
    history: History, number: int, generous: ArrayLike | None = None, names: Sequence[str] = ()
) -> Frame:
    """The three panels after one pass of a run. Distances are to `generous`, if it is given."""
    passes, result = history.passes, history.result
    now = passes[number]
    weights, live, title, pocket_errors = now.weights, None, "Boundary", None
    if now.pocket is not None:
        weights, live, title = now.pocket, now.weights, "Pocket"
        pocket_errors = np.array([state.pocket_errors for state in passes])
    elif now is passes[-1] and not np.array_equal(result.weights, result.last):
        weights, live, title = result.weights, now.weights, "Mean"
    wrong = is_mistake(score(with_bias(history.X), weights), history.y, history.ties)
    errors = np.array([state.errors for state in passes], float)
    walk = np.array([state.weights for state in passes])
    distances = np.empty(0) if generous is None else np.hypot.reduce(walk - np.ravel(generous), axis=1)
    return Frame(
        history.X, history.y, weights, wrong, number, errors, distances, pocket_errors, live, title, names
    )


def learning(history: History, generous: ArrayLike | None = None, names: Sequence[str] = ()) -> Picture:
    """A run, with a frame for each pass. Of a long run, more frames go to the start, where more happens."""

    def draw(number: int, figure: Figure) -> None:
        learning_frame(history, number, generous, names).draw(figure)

    count = len(history.passes)
    frames = min(count, MAX_FRAMES)
    skipped = np.linspace(0, 1, frames) ** 3 * (count - frames)
    return Picture([partial(draw, number + round(skipped[number])) for number in range(frames)])


def histograms(samples: Mapping[str, Sample]) -> Picture:
    """How each named figure is spread over the runs. One that never varies is left out, if others do."""
    samples = {name: sample for name, sample in samples.items() if np.ptp(sample.values)} or samples

    def draw(figure: Figure) -> None:
        figure.set_size_inches(1 + 3.8 * len(samples), 4)
        figure.set_layout_engine("constrained")
        for column, (name, sample) in enumerate(samples.items(), 1):
            axes = figure.add_subplot(1, len(samples), column)
            counts, edges = sample.histogram(30)
            axes.bar(edges[:-1], counts, np.diff(edges), align="edge", color=panels.BLUE, edgecolor="white")
            axes.axvline(sample.mean, color="black", linestyle="--")
            axes.set(title=f"mean {sample!r}", xlabel=name, ylabel="runs")

    return Picture([draw])


def certificate(
    X: ArrayLike, y: ArrayLike, found: Separable | Inseparable, names: Sequence[str] = ()
) -> Picture:
    """The best separator with its margin, or the points whose hulls meet."""
    points, labels, _ = prepare(X, y)
    features = points[:, :-1]

    def draw(figure: Figure) -> None:
        figure.set_size_inches(6.4, 5.8)
        figure.set_layout_engine("constrained")
        axes = figure.subplots()
        if isinstance(found, Separable):
            w, rows = found.weights, list(found.support)
        else:  # beyond the plane, look along the line between the classes' means
            w, rows = points[labels > 0].mean(axis=0) - points[labels < 0].mean(axis=0), list(found.shares)
        panels.points(axes, features, labels, w, np.zeros(len(labels), dtype=bool), names)
        at = panels.positions(features, labels, w)
        across, up = at[rows].T
        axes.scatter(
            across, up, 190, facecolors="none", edgecolors="black", zorder=5, label="points of the proof"
        )
        if isinstance(found, Separable):
            axes.set_title(f"Separable, with margin {found.margin:.4g}")
            panels.boundary(axes, w, shade=True, color="black", label="best separator")
            panels.boundary(axes, w, found.margin, color=panels.GREY, linestyle="--", label="margin")
            panels.boundary(axes, w, -found.margin, color=panels.GREY, linestyle="--")
        elif features.shape[1] == 2:
            axes.set_title("Not separable: the classes' hulls meet")
            for label, name, line in ((-1, "negative hull", "--"), (1, "positive hull", "-")):
                hull = at[[row for row in rows if labels[row] == label]]
                if len(hull) > 1:
                    axes.plot(*(np.vstack([hull, hull[:1]]) if len(hull) > 2 else hull).T, line, label=name)
            axes.plot(*found.point, "*", color=panels.RED, markersize=11, zorder=6, label="in both hulls")
        else:
            axes.set_title(f"Not separable: the hulls of {len(rows)} points meet")
            axes.set_xlabel(axes.get_xlabel().replace("w·x", "along the difference of the class means"))
        figure.legend(loc="outside lower center", ncols=3, frameon=False)

    return Picture([draw])
