"""What a child may use, and the words for going past it."""

import msgspec

MB = 1 << 20
LARGEST = 1_000_000  # Of any limit, so that the kernel's timers and counters can hold it.


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Limits on a child and all that it starts, over its whole life."""

    cpu_seconds: float = 30
    wall_seconds: float = 120
    memory_mb: int = 1024
    output_mb: int = 64
    file_mb: int = 16
    processes: int = 64  # Threads count too.

    def __post_init__(self) -> None:
        for name, value in msgspec.structs.asdict(self).items():
            if not 0 < value <= LARGEST:
                raise ValueError(f"{name} must be above 0 and at most {LARGEST}, not {value}")

    @property
    def disk_mb(self) -> int:
        """How much the scratch folder may grow in all."""
        return 4 * self.file_mb

    def exceeded(self, limit: str) -> str:
        words = {
            "cpu": f"{self.cpu_seconds:g} s of CPU time",
            "wall": f"{self.wall_seconds:g} s of wall time",
            "memory": f"{self.memory_mb} MB of memory",
            "output": f"{self.output_mb} MB of output",
            "file": f"{self.file_mb} MB for one file",
            "disk": f"{self.disk_mb} MB of files in all",
            "processes": f"{self.processes} processes and threads",
        }
        return f"it went past the limit of {words[limit]}"
