import pytest
from hypothesis import settings

from support import write

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=200)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    """A small run stays in the test's own process, which has made all its imports."""
    monkeypatch.setattr("agentlint.engine.batches._WORTH_A_PROCESS", 10**6)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """`project(files)` writes files into an empty working directory, beside an empty home."""
    root, home = tmp_path / "project", tmp_path / "home"
    root.mkdir()
    home.mkdir()
    monkeypatch.chdir(root)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    for variable in ("FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(variable, raising=False)
    return lambda files: write(root, files)
