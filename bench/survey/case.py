"""What a row of the survey is made of."""

import importlib
import importlib.util
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import roost
import roost_native

Job = Callable[[], Any]


@dataclass
class Case:
    """One job on one input, through each interface and by each peer."""

    title: str
    cpp: Job
    python: Job | None
    peers: dict[str, Job]
    c: Job | None = None
    agrees: Callable[[Any, Any], bool] | None = None
    """Whether Roost's result and a peer's are both right. Random results have none."""
    command: list[str] = field(default_factory=list)
    files: dict[str, Any] = field(default_factory=dict)
    """The command's inputs, by name. The ending says how each is saved."""
    most_calls: int = 1000


class Site:
    """The device that the survey runs on, and where a case's arrays lie."""

    def __init__(self, device: str, folder: Path, scale: float = 1, on_host: bool = False) -> None:
        self.device, self.native = roost.Device(device), roost_native.Device(device)
        self.folder, self.scale = folder, scale
        self.gpu = self.device.name != "cpu"
        self.resident = self.gpu and not on_host
        self.unless_implied = self.device if self.gpu and on_host else None
        """The device, for calls that otherwise work where their arrays are."""
        self.xp: Any = importlib.import_module("cupy") if self.resident else np
        self.random = self.xp.random.default_rng(1)

    def large(self, on_cpu: float, on_gpu: float) -> int:
        return max(int((on_gpu if self.gpu else on_cpu) * self.scale), 3)

    def wait(self) -> None:
        if self.gpu:
            importlib.import_module("cupy").cuda.runtime.deviceSynchronize()

    def array_peers(self, work: Callable[..., Any], *arrays: Any, torch: bool = True) -> dict[str, Job]:
        """work(library, *arrays) by each array library that can do it. Host arrays go to a GPU and come back."""
        peers: dict[str, Job] = {} if self.resident else {"NumPy": lambda: work(np, *arrays)}
        if not self.gpu:
            return peers
        cupy = importlib.import_module("cupy")
        if not self.resident:
            return peers | {"CuPy": lambda: work(cupy, *map(cupy.asarray, arrays)).get()}
        peers["CuPy"] = lambda: work(cupy, *arrays)
        if torch:
            library = importlib.import_module("torch")
            tensors = [library.from_dlpack(array) for array in arrays]
            peers["PyTorch"] = lambda: work(library, *tensors)
        return peers


def installed(name: str) -> ModuleType | None:
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def on_host(array: Any) -> Any:
    return array.cpu().numpy() if hasattr(array, "cpu") else array.get() if hasattr(array, "get") else np.asarray(array)
