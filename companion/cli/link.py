"""`companion link`."""

from pathlib import Path

import click

from companion.cli.options import data_dir_option
from companion.cli.table import say_links
from companion.errors import InputError
from companion.phones.keys import FILE_NAME, links_of, stored_secrets
from companion.settings import SettingsFile, settings_path
from companion.settings.values import host_and_port


@click.command("link")
@click.argument("address", metavar="[[HOST:]PORT]", required=False)
@data_dir_option
def command(address: str | None, data_dir: Path) -> None:
    """Print the code and the links of the page for phones. Give the address if `play` was given its own."""
    if not (data_dir / FILE_NAME).is_file():
        raise InputError(f"The page has never been served from {data_dir}. Start `companion play --phones` first.")
    (data_dir / FILE_NAME).open("rb").close()  # somebody who may not read the secrets must not make new ones
    try:
        host, port = host_and_port(address or SettingsFile(settings_path(data_dir)).load().phones_address)
    except ValueError as error:
        raise InputError(f"The address must be {error}.") from error
    say_links(**vars(links_of(stored_secrets(data_dir), host, port)))
