#!/usr/bin/env python
from officeportal.cli import main

if __name__ == "__main__":
    main()
