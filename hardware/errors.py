"""What can go wrong with a file or a device. Each message is one line for the user."""


class HardwareError(Exception):
    """The root of this package's errors."""


class BadFile(HardwareError):
    """A picture, video or folder that cannot be used."""


class BadSource(HardwareError):
    """A camera source that can never work as it is written, so trying again is of no use."""


class CameraLost(HardwareError):
    """A camera that is missing, busy or silent. It may come back."""


class CameraBusy(CameraLost):
    """A camera that another program holds."""
