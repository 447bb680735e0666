"""Switching the appliance off safely.

The service has no privileges. It asks by making a file, which systemd/azul-power-off.path watches.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from hardware.errors import HardwareError

REQUEST = "AZUL_POWER_OFF_FILE"  # set by the service's unit alone, so a laptop is never switched off


def can_power_off(environment: Mapping[str, str] = os.environ) -> bool:
    return bool(environment.get(REQUEST))


def power_off(environment: Mapping[str, str] = os.environ) -> bool:
    """Ask the system to stop the service and switch off. False, with nothing done, where this is no appliance."""
    if not can_power_off(environment):
        return False
    try:
        Path(environment[REQUEST]).touch()
    except OSError as error:
        raise HardwareError(f"Cannot switch off: {error.strerror}. Run `sudo poweroff`.") from None
    return True
