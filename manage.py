#!/usr/bin/env python
from sumeboard.cli import main

if __name__ == "__main__":
    main()
