"""The entry point for project.yml, whose commands run in this directory."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

if __name__ == "__main__":
    from workflows.paper.__main__ import main

    main()
