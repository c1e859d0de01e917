"""The daemon opens no path of a caller's, so a file travels as its bytes."""

import base64
from pathlib import Path

from . import types


def load_file(path: str | Path) -> types.File:
    """The file at `path`, for `Tab.upload`."""
    return {"name": Path(path).name, "data": base64.b64encode(Path(path).read_bytes()).decode()}
