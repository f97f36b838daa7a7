"""The script that starts the driver. Any Python 3 must get as far as the version check."""

import importlib.util
import os
import sys

_OLDEST = (3, 11)


def _import_referee(root: str) -> None:
    """By its place, since the packages that are installed beside it are not for bots."""
    spec = importlib.util.spec_from_file_location(
        "referee", os.path.join(root, "referee", "__init__.py")
    )
    assert spec and spec.loader
    sys.modules["referee"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["referee"])


if __name__ == "__main__":
    if sys.version_info < _OLDEST:
        sys.exit(
            f"Function bots need Python 3.11 or later, and {sys.executable} is older. "
            "Name a newer one under `tools:` in the environment."
        )
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [path for path in sys.path if os.path.realpath(path) != os.path.realpath(here)]
    _import_referee(os.path.normpath(os.path.join(here, *[os.pardir] * 4)))
    from referee.proxy.players.function.driver import main

    main(sys.argv[1])
