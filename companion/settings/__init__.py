"""The settings, which live in one commented TOML file."""

from companion.settings.file import SettingsError, SettingsFile
from companion.settings.folders import data_folder, settings_path
from companion.settings.values import Settings

__all__ = ["Settings", "SettingsError", "SettingsFile", "data_folder", "settings_path"]
