"""Pools of processes or threads that do their work here and now, where it can be watched."""

from collections.abc import Callable, Iterable
from itertools import starmap
from types import SimpleNamespace
from typing import Any
lazy from concurrent.futures import Future


class Pool:
    """It serves for `multiprocessing.Pool`, and for the executors of `concurrent.futures`."""

    def __init__(self, *arguments: Any, **options: Any) -> None: ...

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *error: object) -> None: ...

    def starmap(self, function: Callable[..., Any], rows: Iterable[Any], chunksize: int = 1) -> list[Any]:
        return list(starmap(function, rows))

    def map(self, function: Callable[..., Any], *columns: Any, **options: Any) -> list[Any]:
        return list(map(function, *(each for each in columns if isinstance(each, Iterable)), strict=False))

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        future: Future[Any] = Future()
        future.set_result(function(*arguments, **options))
        return future

    def apply_async(self, func: Callable[..., Any], args: Any = (), kwds: Any = None, **options: Any) -> Any:
        result = func(*args, **kwds or {})
        return SimpleNamespace(get=lambda timeout=None: result)

    imap = imap_unordered = map
    close = join = terminate = shutdown = __exit__
