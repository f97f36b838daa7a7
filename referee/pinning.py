"""Keeps a student's own `engine.py`, `proxy.py` or `admin.py` from standing in for ours."""

import importlib.util
import os
import sys
from importlib.machinery import PathFinder

_ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def pin_internal_packages() -> None:
    """Loads the three packages from beside this one, whatever comes first on `sys.path`."""
    for name in ("engine", "proxy", "admin"):
        spec = PathFinder.find_spec(name, [_ROOT])
        assert spec and spec.origin and spec.loader
        loaded = getattr(sys.modules.get(name), "__file__", None)
        if not (loaded and os.path.exists(loaded) and os.path.samefile(loaded, spec.origin)):
            sys.modules[name] = module = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
