"""The committed bundle of the browser client, and how it is served."""

import re
import subprocess
from pathlib import Path

from tests.support import node_modules

WEB = Path(__file__).parents[2] / "web"


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_bundle_is_made_from_the_current_source(tmp_path):
    node_modules()
    subprocess.run(["node", WEB / "bundle.mjs", tmp_path], check=True, timeout=60)
    made, committed = files_in(tmp_path), files_in(WEB / "bundled")
    outdated = {name for name in made | committed if made.get(name) != committed.get(name)}
    assert not outdated, "Run `make client`."


def test_in_debug_mode_the_source_is_served_instead(client, settings):
    settings.DEBUG = True
    script = re.search(r'<script type="module" src="(.*?)"', client.get("/").text)[1]
    assert client.get(script).content == (WEB / "static" / "play" / "app.js").read_bytes()
