import sys

from linexplorer.cli import main

sys.exit(main())
