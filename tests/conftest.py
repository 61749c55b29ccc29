"""What every test gets: no display, and nothing of the user's own folders."""

import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# The null back end keeps time as a sound card does, and makes no sound.
os.environ["FOOTLIGHT_AUDIO"] = "null"
os.environ["FOOTLIGHT_GAMEPADS"] = "0"
os.environ["FOOTLIGHT_RENDERER"] = "software"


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


@pytest.fixture(autouse=True, scope="session")
def _loops_in_pytests_cache(request, tmp_path_factory):
    """Compiled loops of games without a project would go to the user's cache folder."""
    store = getattr(request.config, "cache", None)
    folder = store.mkdir("loops") if store else tmp_path_factory.mktemp("loops")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("footlight.compiler.cache.user_folder", lambda: folder)
        yield


@pytest.fixture(scope="session")
def opengl_driver():
    """Skips the test where there is no OpenGL, unless FOOTLIGHT_REQUIRE_OPENGL is set."""
    from footlight.render.gl.probe import find_driver

    driver = find_driver()
    if driver.settings is None:
        stop = pytest.fail if os.environ.get("FOOTLIGHT_REQUIRE_OPENGL") else pytest.skip
        stop(f"There is no OpenGL here: {driver.name}")
    return driver
