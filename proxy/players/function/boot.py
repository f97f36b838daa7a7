"""The script that starts the driver. Any Python 3 must get as far as the version check."""

import importlib.util
import os
import sys

_OLDEST = (3, 11)
_HERE = os.path.dirname(os.path.abspath(__file__))


def _import_referee() -> None:
    """By its place, since the packages that are installed beside it are not for bots."""
    place = os.path.normpath(os.path.join(_HERE, *[os.pardir] * 3, "__init__.py"))
    spec = importlib.util.spec_from_file_location("referee", place)
    assert spec and spec.loader
    sys.modules["referee"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["referee"])


if __name__ == "__main__":
    if sys.version_info < _OLDEST:
        sys.exit(
            f"Function bots need Python 3.11 or later, and {sys.executable} is older. "
            "Name a newer one under `tools:` in the environment."
        )
    sys.path[:] = [path for path in sys.path if os.path.realpath(path) != os.path.realpath(_HERE)]
    _had_no_bytecode = sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # A warm process has no sandbox to keep it out of the cache.
    _import_referee()
    from referee.proxy.players.function.driver import main
    from referee.proxy.players.function.terms import VET, WARM

    if sys.argv[1] == VET:
        from referee.proxy.players.function.vetting import vet

        vet(sys.argv[2])
    if sys.argv[1] == WARM:
        from referee.proxy.players.function.warming import warm_up

        sys.orig_argv = warm_up(*sys.argv[2:])  # From here on, this is a fork in a sandbox.
        sys.argv = sys.orig_argv[-2:]
    sys.dont_write_bytecode = _had_no_bytecode
    main(sys.argv[1])
elif __name__ == "__mp_main__":  # A worker that the bot spawned, which may be sent states.
    _import_referee()
    from referee.engine.lookahead.shared import rules_failure

    rules_failure()
