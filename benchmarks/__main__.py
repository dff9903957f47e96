"""`python -m benchmarks [NAME...]`: run every script on the benchmark page, or those named, one at a time."""

import re
import subprocess
import sys

from benchmarks.harness import PAGE, ROOT

names = sys.argv[1:] or re.findall(r"<!-- (\w+) -->", PAGE.read_text(encoding="utf-8"))
failed = [name for name in names if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"], cwd=ROOT)]
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
