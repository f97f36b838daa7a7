import shutil
import zipfile

import pytest

from tests.release.support import RELEASE


@pytest.fixture
def folder(tmp_path):
    """A copy of a user's files."""
    return shutil.copytree(RELEASE / "files", tmp_path / "files")


@pytest.fixture
def stored(folder):
    """Puts what the release stored under this name beside those files, as `out`."""

    def unpack(name):
        with zipfile.ZipFile(RELEASE / "stored" / f"{name}.zip") as archive:
            archive.extractall(folder / "out")
        return folder / "out"

    return unpack
