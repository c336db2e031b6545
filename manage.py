#!/usr/bin/env python3
"""The same as the `lipweb` command."""

import sys

from lipweb.cli import main

if __name__ == "__main__":
    sys.exit(main())
