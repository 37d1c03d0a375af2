"""What the frozen programs run."""

import multiprocessing
import sys

from linexplorer.windowed import main

multiprocessing.freeze_support()  # or a library's helper process would open another window
sys.exit(main())
