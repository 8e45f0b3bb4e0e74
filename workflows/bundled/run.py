"""Runs this package from the repository's root, as `spacy project run` starts in this directory."""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    command = [sys.executable, "-m", "workflows.bundled", *sys.argv[1:]]
    sys.exit(subprocess.call(command, cwd=Path(__file__).resolve().parents[2]))
