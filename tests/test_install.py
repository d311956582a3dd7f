"""The wheel holds all that the product needs, and works away from the checkout."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
import requests
from hatchling.builders.wheel import WheelBuilder

from tests.support.serving import serving

CHECKOUT = Path(__file__).parent.parent
PACKAGES = ("corpora", "discovery", "indexer", "web")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    (built,) = WheelBuilder(str(CHECKOUT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(built) as archive:
        yield archive


def test_the_wheel_holds_every_file_of_the_packages_and_nothing_else(wheel):
    packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    wanted = {
        path.relative_to(CHECKOUT).as_posix()
        for package in PACKAGES
        for path in (CHECKOUT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    assert packed == wanted
    for folder in ("web/templates/", "web/static/", "corpora/services/"):
        assert any(name.startswith(folder) for name in packed)


def test_the_demo_runs_from_the_wheel_alone(wheel, tmp_path):
    # A bare environment with the wheel, which borrows only the dependencies of this one.
    # Python reads no .pth file in a borrowed folder, so the editable checkout is out of reach.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    wheel.extractall(packages)
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = tmp_path / "env" / "bin" / "python"
    away = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": ""}}
    assert str(CHECKOUT).encode() + b"\n" not in subprocess.check_output(
        [python, "-c", "import sys; print(*sys.path, sep='\\n')"], **away
    )

    command = [python, "-c", "from discovery.cli import main; main()"]
    with serving("demo", "--embedding", "tfidf", command=command, **away) as running:
        assert "IbanValidator" in requests.get(f"{running.url}/api/search?q=iban").text
        style = next((packages / "web" / "static").glob("*.css")).name
        for address in ("/", "/?q=iban", f"/static/{style}", "/soap?wsdl", "/clusters/report"):
            assert requests.get(running.url + address).status_code == 200, running.output()
