"""Make the libraries that read data read the case."""

import io
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from perceptron_properties.cases import Array
from perceptron_spec.homework.watching.names import DATA_OPTION, LABELS_FILE
from perceptron_spec.homework.world.files import LABELS, Server
from perceptron_spec.homework.world.old_libraries import restore_pandas
from perceptron_spec.homework.world.serial import Pool


def _numpy(server: Server, numpy: Any) -> None:
    def load(path: Any, *arguments: Any, **options: Any) -> Any:
        """A .npy file holds the points or, where it is named so, the labels."""
        if _is_library_file(path):
            return real(path, *arguments, **options)
        if LABELS_FILE.search(str(path)):
            return np.where(server.data.y > 0, 1, -(server.serving.labels == LABELS[0]))
        return server.points(path).copy()

    def read_table(read: Callable[..., Any], fname: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return read(_served(server, fname, 0, options.get("delimiter"), options), *arguments, **options)
        except TypeError, ValueError:
            if "converters" not in options or "encoding" in options:
                raise
            return read_table(read, fname, *arguments, **options, encoding="bytes")  # as before numpy 2

    real, numpy.load = numpy.load, load
    numpy.savetxt = numpy.save = lambda *arguments, **options: None
    binary = numpy.fromfile
    numpy.fromfile = lambda file, dtype=float, count=-1, sep="": (
        np.fromstring(server.text(file), dtype, count, sep=sep) if sep else binary(file, dtype, count)
    )
    numpy.loadtxt, numpy.genfromtxt = (
        partial(read_table, read) for read in (numpy.loadtxt, numpy.genfromtxt)
    )


def _pandas(server: Server, pandas: Any) -> None:
    read_csv = pandas.read_csv

    def read(usual: str, filepath_or_buffer: Any, sep: str | None = None, **options: Any) -> Any:
        sep = r"\s+" if options.pop("delim_whitespace", False) else options.pop("delimiter", None) or sep
        header = options.get("header", None if "names" in options else 0) is not None
        server.work += 2500
        return read_csv(
            _served(server, filepath_or_buffer, header, sep or usual, options), sep=sep or usual, **options
        )

    pandas.read_csv, pandas.read_table = partial(read, ","), partial(read, "\t")
    pandas.read_excel = lambda io, *_, header=0, names=None, **__: read(",", io, header=header, names=names)
    restore_pandas(pandas)


def _served(server: Server, path: Any, header: int, separator: Any, options: dict[str, Any]) -> Any:
    if not isinstance(path, str | os.PathLike) or _is_library_file(path):
        return path
    skipped = options.get("skiprows", options.get("skip_header", 0))
    # One name for each column rules out the NTU file's mix of spaces and a tab.
    tabbed = separator == "\t" and len(options.get("names") or ()) > 2
    return io.StringIO(
        server.text(path, header + (skipped if isinstance(skipped, int) else 0), separator, tabbed)
    )


def _matlab(server: Server, scipy_io: Any) -> None:
    def loadmat(path: Any, *arguments: Any, **options: Any) -> dict[str, Array]:
        """A file of Hinton's assignment."""
        X, y, server.by_class = server.points(path), server.data.y, True
        start = np.zeros((X.shape[1] + 1, 1))
        examples = {"neg_examples_nobias": X[y < 0], "pos_examples_nobias": X[y > 0]}
        return {**examples, "w_init": start, "w_gen_feas": start + 1}

    scipy_io.loadmat = loadmat


def _urllib(server: Server, request: Any) -> None:
    request.urlopen = lambda url, *_, **__: server.open(url, "rb")
    request.urlretrieve = lambda url, to="": (to, None)


def _requests(server: Server) -> Any:
    def get(url: Any, *arguments: Any, **options: Any) -> Any:
        text = server.text(url)
        return SimpleNamespace(text=text, content=text.encode(), status_code=200, ok=True)

    return SimpleNamespace(get=get)


def _compressed(server: Server) -> Any:
    def read(path: Any, mode: str = "r", **options: Any) -> Any:
        return server.open(path, mode if "t" in mode else "rb")

    return SimpleNamespace(open=read, BZ2File=read, GzipFile=read)


def _svmlight(server: Server, datasets: Any) -> None:
    read = datasets.load_svmlight_file
    datasets.load_svmlight_file = lambda path, **options: read(server.open(path, "rb"), **options)


def _pathlib(server: Server, pathlib: Any) -> None:
    real = Path.open
    pathlib.Path.open = lambda path, *a, **k: (real if _is_library_file(path) else server.open)(path, *a, **k)


def _pools(server: Server, module: Any) -> None:
    module.Pool = module.ProcessPoolExecutor = module.ThreadPoolExecutor = Pool


def _no_split(server: Server, selection: Any) -> None:
    selection.train_test_split = lambda *arrays, **_: [each for each in arrays for _ in range(2)]


def _no_scaling(server: Server, preprocessing: Any) -> None:
    """The case is the data as it is after scaling."""
    preprocessing.scale = preprocessing.normalize = lambda X, *_, **__: np.array(X, float)
    for scaler in preprocessing.StandardScaler, preprocessing.MinMaxScaler, preprocessing.Normalizer:
        scaler.transform = lambda _, X, *__, **___: np.array(X, float)


def _made_up_arguments(parser: Any, *given: Any, **options: Any) -> tuple[Any, list[str]]:
    """Its defaults, and for what it requires a count, a rate or a file."""
    values = dict(parser._defaults)
    for action in parser._actions:
        made_up = (
            next(iter(action.choices))
            if action.choices
            else {int: 50, float: 0.5}.get(action.type, f"{action.dest}.dat")
        )
        unset_path = action.default is None and action.nargs is None and DATA_OPTION.search(action.dest)
        values.setdefault(action.dest, made_up if action.required or unset_path else action.default)
    return SimpleNamespace(**values), []


def _is_library_file(path: Any) -> bool:
    return "site-packages" in str(path) or str(path).startswith(("/proc", "/sys"))


# What the program gets in place of a module. Libraries still get the real one.
REPLACED = {"requests": _requests, "bz2": _compressed, "gzip": _compressed}
# What to do to each module, once it has been imported.
READERS: dict[str, Callable[[Server, Any], None]] = {
    "numpy": _numpy,
    "pandas": _pandas,
    "scipy.io": _matlab,
    "urllib.request": _urllib,
    "sklearn.datasets": _svmlight,
    "sklearn.model_selection": _no_split,
    "sklearn.preprocessing": _no_scaling,
    "pathlib": _pathlib,
    "multiprocessing": _pools,
    "concurrent.futures": _pools,
    "codecs": lambda server, codecs: setattr(codecs, "open", server.open),
    "argparse": lambda _, argparse: setattr(argparse.ArgumentParser, "parse_known_args", _made_up_arguments),
}
