import sys

from super5_service.cli import main

sys.exit(main())
