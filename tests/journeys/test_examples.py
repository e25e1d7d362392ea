"""The README and the examples, run as they are written."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness.client import Client
from harness.processes import eventually
from tests.support import need

pytestmark = pytest.mark.xdist_group("served")

ROOT = Path(__file__).parents[2]


def test_the_readmes_first_move(served):
    need(shutil.which("curl"), "curl")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    script = next(block for block in blocks if "curl" in block)
    script = script.replace("http://127.0.0.1:8000", served.url)
    printed = subprocess.check_output(["sh", "-e", "-c", script], text=True, timeout=60)
    assert json.loads(printed)["moves"][0]["by"] == "player"


@pytest.mark.parametrize("opponent", [[], ["expert"]])
def test_the_example_bot_plays_a_game_to_its_end(served, opponent):
    bot = ROOT / "examples" / "bot.py"
    printed = subprocess.check_output(
        [sys.executable, "-I", "-S", bot, served.url, *opponent], timeout=120
    )
    assert re.search(r"finished after \d+ moves.\nWinner: (bot-|the house bot)", printed.decode())
    assert len(bot.read_text().splitlines()) < 80


def test_a_league_of_bots_is_played_through_a_restart_of_the_server(served, tmp_path):
    """Two play with the arena's function, and one is the client's README."""
    host, *bots = (Client(served.url) for _ in range(4))
    short = re.search(r"```python\n(.*?)```", (ROOT / "sdk/README.md").read_text(), re.DOTALL)[1]
    assert len(short.splitlines()) <= 10
    runner = ("-m", "super5_client", "run", "examples/thrifty.py:choose", "--url", served.url)

    def run(client, *arguments):
        settings = {"SUPER5_URL": served.url, "SUPER5_TOKEN": client.token}
        program = subprocess.Popen(
            [sys.executable, *arguments], cwd=ROOT, env=settings, stdout=subprocess.PIPE, text=True
        )
        programs.callback(lambda: (program.kill(), program.communicate()))
        return program

    with ExitStack() as programs:
        names = [bot.name for bot in bots]
        league = run(host, "examples/league.py", served.url, "Winter", *names)
        run(bots[0], "-c", short), run(bots[1], *runner), run(bots[2], *runner)
        eventually(
            lambda: any(g["version"] > 5 for g in host.get("/me/games?role=host")["results"])
        )
        served.kill()
        served.start()
        table = league.communicate(timeout=180)[0].rpartition("Winter: ")[2]
        again = run(host, "examples/league.py", served.url, "Winter", *names).communicate(
            timeout=60
        )
    assert table.startswith("3 of 3 games played")
    assert sorted(re.findall(r"(\S+) +won \d of 2", table)) == sorted(names)
    assert again[0].endswith(table)
