#!/usr/bin/env python
"""Django's commands, on the service's own database. The same as `super5 manage`."""

import sys

from super5_service.cli import main

if __name__ == "__main__":
    sys.exit(main(["manage", *sys.argv[1:]]))
