"""Where the settings and the stored games are kept."""

import os
from pathlib import Path

NAME = "azul-companion"
SETTINGS_FILE = "settings.toml"


def _home() -> Path | None:
    """One folder for everything, which the appliance's service and its `companion` command both set."""
    home = os.environ.get("AZUL_HOME")
    return Path(home).expanduser() if home else None


def data_folder() -> Path:
    """The folder of stored games, unless --data-dir names another. It may not exist yet."""
    import platformdirs

    return _home() or platformdirs.user_data_path(NAME, appauthor=False)


def settings_path(data_dir: Path | None = None) -> Path:
    """The settings file, which lies beside the stored games."""
    return (data_dir or data_folder()) / SETTINGS_FILE
