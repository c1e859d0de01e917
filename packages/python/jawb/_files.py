"""The daemon opens no path of a caller's, so a file travels as its bytes."""

import base64
from pathlib import Path

from . import types


def load_file(path: str | Path) -> types.File:
    """The file at `path`, for `Tab.upload`."""
    return {"name": Path(path).name, "data": base64.b64encode(Path(path).read_bytes()).decode()}


def load_folder(folder: str | Path) -> dict[str, str]:
    """The files of `folder`, for `Client.open_files`. Hidden files and links are left out."""
    files = {}
    for entry in Path(folder).iterdir():
        if entry.name.startswith(".") or entry.is_symlink():
            continue
        if entry.is_dir():
            files.update({f"{entry.name}/{path}": data for path, data in load_folder(entry).items()})
        elif entry.is_file():
            files[entry.name] = base64.b64encode(entry.read_bytes()).decode()
    return files
