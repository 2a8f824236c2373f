"""Where the user's own things are kept. `LAYOUTVIZ_HOME` puts them all in one folder."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

Kind = Literal[
    "settings", "lessons", "plugins", "recovery", "replaced", "unpacked", "compiled", "machine-code", "traces"
]


def user_folder(kind: Kind) -> Path:
    """Returns the folder for one kind of file. It may not exist yet."""
    if home := os.environ.get("LAYOUTVIZ_HOME"):
        return Path(home, kind)
    places = platformdirs.PlatformDirs("layoutviz", appauthor=False)
    special = {
        "settings": places.user_config_path,
        "recovery": places.user_state_path / kind,
        "unpacked": places.user_cache_path / kind,
        "compiled": places.user_cache_path / kind,
        "machine-code": places.user_cache_path / kind,
        "traces": places.user_cache_path / kind,
    }
    return special.get(kind, places.user_data_path / kind)
