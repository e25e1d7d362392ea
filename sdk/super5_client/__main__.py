"""python -m super5_client run FILE.py:choose --url URL"""

import argparse
import logging
import os
import runpy
import sys
from pathlib import Path

from super5_client import Client, Problem, run_bot
from super5_client.client import until_answered
from super5_client.transport import log


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m super5_client")
    run = parser.add_subparsers(required=True).add_parser(
        "run", help="accept invitations and play every game of the account in SUPER5_TOKEN"
    )
    run.add_argument("bot", metavar="FILE.py:NAME", help="a function from a view to a card")
    run.add_argument("--url", default="http://127.0.0.1:8000", help="default: %(default)s")
    options = parser.parse_args()

    file, name = options.bot.rsplit(":", 1) if ":" in options.bot else (options.bot, "choose")
    if not Path(file).is_file():
        sys.exit(f"There is no file {file}.")
    sys.path.insert(0, str(Path(file).resolve().parent))  # for the modules beside it
    if not callable(choose := runpy.run_path(file).get(name)):
        sys.exit(f"{file} has no function called {name}.")
    if not (token := os.environ.get("SUPER5_TOKEN")):
        sys.exit("Set SUPER5_TOKEN to a token with the play scope.")
    try:
        client = Client(options.url, token)
    except ValueError as error:
        sys.exit(str(error))

    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    try:
        log.info("Playing as %s.", until_answered(client.get_account)["username"])
        run_bot(client, choose)
    except Problem as problem:
        sys.exit(str(problem))
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
