"""Input devices as a 64-bit kernel's sysfs describes them: the masks of their axes, keys and properties."""

from ui import touchscreens

PANEL = ("260800000000003", "400 0 0 0 0 0", "2")
RESISTIVE = ("1000003", "400 0 0 0 0 0", "0")
TOUCHPAD = ("660800011000003", "e520 10000 0 0 0 0", "5")
KEYBOARD = ("0", "402000000 3803078f800d001 feffffdfffefffff fffffffffffffffe", "0")


class Inputs:
    def __init__(self, folder, monkeypatch):
        self.folder = folder / "inputs"
        (self.folder / "dev").mkdir(parents=True)
        monkeypatch.setattr(touchscreens, "INPUTS", self.folder)
        monkeypatch.setattr(touchscreens, "DEVICES", self.folder / "dev")

    def plug_in(self, name, masks):
        event = f"event{len(list(self.folder.glob('event*')))}"
        (device := self.folder / event / "device").joinpath("capabilities").mkdir(parents=True)
        for file, text in zip(
            ("name", "capabilities/abs", "capabilities/key", "properties"), (name, *masks), strict=True
        ):
            (device / file).write_text(f"{text}\n")
        (self.folder / "dev" / event).touch()
