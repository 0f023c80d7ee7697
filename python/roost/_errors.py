"""Roost's exceptions. Each is also the built-in one that a caller would expect."""

from typing import Any

from ._report import Report


class Error(Exception):
    """The base of Roost's exceptions. The message names the place and the cause."""


class InputError(Error, ValueError):
    """An argument is malformed. Nothing was changed."""


class OutOfMemoryError(Error, MemoryError):
    """The device has too little memory, or its `memory_limit` was reached. Matrices keep their values."""


class DeviceError(Error, RuntimeError):
    """The device that was asked for is not there, or a CUDA call failed."""


class SolveError(Error, RuntimeError):
    """A solve gave no answer. `report` says why, and `x` is the best that was found."""

    def __init__(self, report: Report, x: Any) -> None:
        super().__init__(report, x)
        self.report = report
        self.x = x

    def __str__(self) -> str:
        return f"{self.report.status}: {self.report.message}"
