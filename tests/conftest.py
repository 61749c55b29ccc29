"""What every test gets: no display, and nothing of the user's own folders."""

import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True, scope="session")
def _no_real_folders(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_DOCUMENTS_DIR"):
            patch.setenv(name, str(home / name.lower()))
        patch.setenv("FOOTLIGHT_CONFIG_DIR", str(home / "footlight"))
        yield


@pytest.fixture(scope="session")
def qapp_args():
    return ["Footlight"]
