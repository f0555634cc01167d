import sys

from consensum.cli.main import main

sys.exit(main())
