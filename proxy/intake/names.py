"""What bots are called."""

from pathlib import Path


def list_submissions(folder: Path) -> dict[str, Path]:
    return {p.stem: p for p in sorted(folder.iterdir()) if not p.name.startswith(".")}
