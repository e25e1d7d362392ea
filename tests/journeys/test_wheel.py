import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness.client import http
from harness.serve import Served

ROOT = Path(__file__).parents[2]


def test_the_built_wheel_serves_its_pages_away_from_the_checkout(tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "*.egg-info", "node_modules"))
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--no-build-isolation", "--target", target, source], check=True)
    shutil.rmtree(source)
    program = (sys.executable, str(target / "bin" / "super5"))
    with Served(tmp_path, "--workers", "1", program=program, PYTHONPATH=str(target)) as service:
        where = service.run("manage", "shell", "-c", "import games; print(games.__file__)")
        assert str(target) in where.stdout
        for page in ("/", "/docs", "/admin/login/"):
            html = http.get(service.url + page).raise_for_status().text
            assets = re.findall(r'(?:src|href)="([^"#]+\.(?:js|css|png|svg))"', html)
            assert assets, page
            for asset in assets:
                assert asset.startswith("/static/")
                assert http.get(service.url + asset).status_code == 200
        # This page has no assets: its styles are inline.
        assert 'id="not_found"' in http.get(f"{service.url}/docs/errors").raise_for_status().text
        assert "/api/v1/games" in http.get(f"{service.url}/api/v1/openapi.json").json()["paths"]
