"""`super5 serve` as real processes: its own PostgreSQL, broker, web servers, workers and beat."""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import pytest

from harness.client import Client, http, play_on, start_game
from harness.processes import eventually, free_port, running
from harness.serve import Served
from super5_service.local.web_slots import shared_folder


def verified(service, client, game):
    path = service.folder / "record.json"
    path.write_text(json.dumps(client.get(f"/games/{game['id']}/record")))
    done = service.run("verify", str(path))
    return done.returncode == 0 and done.stdout.startswith("Valid")


def timed_out(client, game):
    return any(m["by"] == "timeout" for m in client.get(f"/games/{game['id']}/moves")["results"])


def test_games_of_every_size_outlive_a_restart_and_a_crash(tmp_path):
    with Served(tmp_path, "--workers", "1") as service:
        clients = [Client(service.url) for _ in range(6)]
        idle = start_game(clients[:2], lives=1, clock={"turn_seconds": 5, "max_misses": 10})
        games = [start_game(clients[:size], lives=2, hand_size=4) for size in range(2, 7)]
        games = [play_on(clients, game, moves=5) for game in games]
        eventually(lambda: timed_out(clients[0], idle))
        play_on(clients, idle)

        started = service.processes()
        assert any(map(running, started))
        assert service.stop() == 0
        assert not any(map(running, started))
        service.start()
        games = [play_on(clients, game, moves=3) for game in games]

        service.kill()
        service.start()
        for game in games:
            found = clients[game["you"]["seat"]].view(game)
            # A slow restart is an outage, which moves the deadline.
            assert found | {"turn": game["turn"], "revision": game["revision"]} == game
        for game in (*games, idle):
            assert play_on(clients, game)["status"] == "finished"
            assert verified(service, clients[0], game)


def test_with_no_redis_timeouts_and_bots_still_run_and_dead_children_come_back(tmp_path):
    deep = tmp_path / ("a folder with a long name " * 5)
    deep.mkdir()
    programs = tmp_path / "bin"
    programs.mkdir()
    if initdb := shutil.which("initdb"):
        (programs / "initdb").symlink_to(initdb)
    with Served(deep, "--workers", "1", PATH=str(programs)) as service:
        assert (service.data_dir / "broker").is_dir()
        anna = Client(service.url)
        for child in [service.child(word) for word in ("clock", "web", "notices", "-D")]:
            child.kill()

        def ready():
            try:
                return http.get(f"{service.url}/readyz").is_success
            except httpx.TransportError:
                return False

        eventually(lambda: service.log.read_text().count("restarting") >= 4 and ready())
        options = {"players": 4, "bots": ["steady"] * 3, "clock": {"turn_seconds": 5}}
        game = eventually(lambda: anna.send("POST", "/games", options).json().get("id"))
        game = {"id": game}
        eventually(lambda: timed_out(anna, game))
        anna.post(f"/games/{game['id']}/resign")
        eventually(lambda: anna.view(game)["status"] == "finished")
        assert verified(service, anna, game)

        orphans = service.processes()
        assert len(orphans) > 1
        service.process.kill()
        eventually(lambda: not any(map(running, orphans)))


def one_line(done):
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    return line


@pytest.mark.xdist_group("served")
def test_a_data_directory_in_use_is_explained(served):
    assert "is in use" in one_line(served.run("serve", "--port", str(free_port())))


@pytest.mark.xdist_group("served")
def test_a_busy_port_is_explained(served, tmp_path):
    done = served.run("serve", "--port", str(served.port), "--data-dir", str(tmp_path))
    assert f"port {served.port}: Address already in use" in one_line(done)


@pytest.mark.parametrize(
    ("url", "says"),
    [
        ("postgres://me:hunter2@127.0.0.1:{port}/db", "Cannot reach the database"),
        ("postgres://me:hunter2%zz@127.0.0.1:{port}/db", "not a well-formed"),
        ("sqlite:///hunter2", "not a URL that starts with"),
    ],
)
def test_a_bad_database_url_is_explained_without_its_password(tmp_path, url, says):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        service = Served(tmp_path, DATABASE_URL=url.format(port=reserved.getsockname()[1]))
        line = one_line(service.run("serve", "--port", str(service.port)))
    assert says in line
    assert "hunter2" not in line


@pytest.mark.xdist_group("served")
def test_an_oversized_body_is_refused_and_debug_is_off(served):
    assert http.post(f"{served.url}/api/v1/players", content=b" " * 3_000_000).status_code == 413
    missing = http.get(f"{served.url}/nothing")
    assert missing.status_code == 404
    assert "URLconf" not in missing.text


def test_verify_names_what_is_wrong_without_loading_django(tmp_path):
    (tmp_path / "bad.json").write_text("{")
    service = Served(tmp_path, program=(sys.executable, "-X", "importtime", "-m", "super5_service"))
    for name, says in (("bad.json", "is not JSON"), ("none.json", "Cannot read")):
        done = service.run("verify", name)
        assert (done.returncode, says in done.stdout, "django" in done.stderr) == (1, True, False)


@pytest.mark.xdist_group("served")
def test_the_lean_api_path_keeps_the_conventions(served):
    odd = {"Content-Type": "text/plain; charset*=nonsense''%41", "Origin": "https://client.example"}
    for method, path, code in (("POST", "players/", "invalid"), ("GET", "none", "not_found")):
        answer = http.request(method, f"{served.url}/api/v1/{path}", content=b"{}", headers=odd)
        assert (answer.json()["code"], answer.headers["Access-Control-Allow-Origin"]) == (code, "*")


def test_an_old_python_is_explained_and_leaves_nothing_behind(tmp_path):
    root = Path(__file__).parents[2]
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(root / name, tmp_path)
    old = tmp_path / "python3.9"
    old.write_text('#!/bin/sh\n[ "$1" = --version ] && echo Python 3.9.2 || exit 1\n')
    old.chmod(0o755)
    done = subprocess.run(["make", "run", f"PYTHON={old}"], cwd=tmp_path, capture_output=True)
    assert b"needs Python 3.11 or later" in done.stderr
    assert (b"is Python 3.9.2" in done.stderr, (tmp_path / ".venv").exists()) == (True, False)


def test_the_next_web_server_removes_the_folder_of_a_killed_one(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    killed = tmp_path / "super5-metrics-killed"
    killed.mkdir()
    (killed / "lock").write_text("123")
    with shared_folder() as running_one, shared_folder() as new_one:
        assert set(tmp_path.iterdir()) == {running_one, new_one}
