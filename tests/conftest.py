import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from support.studies import spec_text

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # so that no collection walks through all the imported modules again


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def spec(write):
    return lambda *parts, **named: write("kernel.toml", spec_text(*parts, **named))


@pytest.fixture(autouse=True, scope="session")
def shared_home(tmp_path_factory):
    """Fixtures that outlive a test run before `home`, and must not fill the user's cache either."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAYOUTVIZ_HOME", str(tmp_path_factory.mktemp("shared-home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own settings, lessons or plugins."""
    monkeypatch.setenv("LAYOUTVIZ_HOME", str(folder := tmp_path_factory.mktemp("home")))
    return folder


@pytest.fixture(autouse=True)
def no_leftover_forking(monkeypatch):
    """`main` lets its process fork helpers. That must not outlast a test: this process is large, and slow to fork."""
    monkeypatch.setattr("layoutviz.process._may_fork", False)
