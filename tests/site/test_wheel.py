import re
import subprocess
import sys
from zipfile import ZipFile

import requests

from tests.support.needs import CHECKOUT


def test_the_wheel_runs_outside_the_checkout(iicon, tmp_path, monkeypatch, encoder):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    ZipFile(wheel).extractall(installed := tmp_path / "installed")
    [scripts] = installed.glob("*.dist-info/entry_points.txt")
    assert "iicon = iicon_site.__main__:main" in scripts.read_text()
    # This comes before the editable install, so every module is the wheel's.
    iicon.env["PYTHONPATH"] = str(installed)
    monkeypatch.chdir(tmp_path)
    code = "from django.conf import settings; print(settings.CHECKOUT, settings.IN_CHECKOUT)"
    assert iicon.run("shell", "--no-imports", "-c", code).stdout == f"{installed} False\n"

    site = iicon.start("demo")
    iicon.wait_for_jobs()
    assert iicon.count("picks_story WHERE waiting > 0") == 12
    assert iicon.count("annotation_item WHERE role = 'practice'")
    assets = re.findall(r'"(/static/[^"]+)"', requests.get(f"{site}/login/", timeout=60).text)
    assert {requests.get(site + asset, timeout=60).status_code for asset in assets} == {200}
    assert "Traceback" not in iicon.log
