"""What samplers and graphs share: a list of devices, and a seed."""

import operator
import secrets
from collections.abc import Sequence
from typing import Any

from ._arrays import Argument
from ._call import Call, device_for
from ._device import Device
from ._errors import InputError

Devices = Device | str | Sequence[Device | str] | None


class DeviceList:
    """The devices that the caller chose; by default the GPU that holds the arrays, or else the best device."""

    def __init__(self, devices: Devices, *arguments: Argument) -> None:
        if devices is None:
            devices = next((f"cuda:{argument.gpu}" for argument in arguments if argument.gpu is not None), "auto")
        chosen: Sequence[Any] = devices if isinstance(devices, list | tuple) else [devices]
        if not chosen:
            raise InputError("the list of devices is empty; name at least one")
        self.devices = [device_for(device, *arguments) for device in chosen]
        self.first = self.devices[0]
        self.cores = [device._core for device in self.devices]

    def call(self, *arguments: Argument) -> Call:
        """For these arrays, which must be on the host or on one GPU of the list."""
        if len(self.devices) > 1:
            holders = {argument.gpu for argument in arguments} - {None}
            return Call(next((device for device in self.devices if device._gpu in holders), self.first))
        return Call(self.first)


class Seeded:
    """Something random that lives on devices."""

    def __init__(self, devices: DeviceList, seed: int) -> None:
        self._devices, self._seed = devices, seed

    @property
    def device(self) -> Device:
        """Where it lives; the first, if there are several."""
        return self._devices.first

    @property
    def seed(self) -> int:
        """The seed that gives the same result again."""
        return self._seed


def whole(name: str, number: Any, bits: int = 63) -> int:
    """A count or a seed. 1e6 will do for a million."""
    value = int(number) if isinstance(number, float) and number.is_integer() else operator.index(number)
    if not 0 <= value < 2**bits:
        raise InputError(f"{name} is {value}, but must be a whole number from 0 to 2**{bits} - 1")
    return value


def seed_or_random(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else whole("seed", seed, 64)
