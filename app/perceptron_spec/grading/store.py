"""The folder of results, and what it remembers between runs."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from perceptron_spec.errors import UsageError

from .archives import OWN_FOLDER

FORMAT = 1


class Store:
    """Each `put` and `write` happens whole or not at all, wherever the process is killed."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self.work, self._database = folder, folder / OWN_FOLDER / "work", database

    def get[Value](self, key: str, kind: type[Value]) -> Value | None:
        row = self._database.execute("SELECT value FROM state WHERE key = ?", [key]).fetchone()
        return msgspec.msgpack.decode(row[0], type=kind) if row else None

    def put(self, key: str, value: object) -> None:
        # Not JSON, which has no way to write the NaN that faulty weights may hold.
        self._database.execute("REPLACE INTO state VALUES (?, ?)", [key, msgspec.msgpack.encode(value)])

    def write(self, name: str, text: str) -> None:
        draft, target = self.work / "draft", self.folder / name
        draft.write_bytes(text.encode(errors="replace"))
        target.parent.mkdir(exist_ok=True)
        os.replace(draft, target)


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    own = folder / OWN_FOLDER
    if not own.is_dir() and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} exists and was not made by `grade`; give --out a new or empty folder")
    own.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(own / "state.sqlite", timeout=0, isolation_level=None)) as database:
        try:
            # The lock is held until the process ends, however it ends.
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value BLOB)"
            )
            store = Store(folder, database)
            if (store.get("format", int) or FORMAT) != FORMAT:
                raise UsageError(f"{folder} was made by a later release of perceptron-spec")
            store.put("format", FORMAT)
        except sqlite3.DatabaseError as error:
            if "locked" in str(error):
                raise UsageError(f"another run of `grade` is writing to {folder}") from None
            raise UsageError(
                f"{own / 'state.sqlite'}: {error}; delete it to check everything again"
            ) from None
        shutil.rmtree(store.work, ignore_errors=True)
        store.work.mkdir(exist_ok=True)
        try:
            yield store
        finally:
            shutil.rmtree(store.work, ignore_errors=True)
