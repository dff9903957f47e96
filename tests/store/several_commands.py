"""Runs several commands in one process, since each start costs seconds. `each` starts it."""

import gc
import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout


def each(commands, *, before=(), largest_file=None, **options):
    """Command -> its exit code and all that it printed. `before` is a program to run it under."""
    program = [*before, sys.executable, __file__, json.dumps([commands, largest_file])]
    done = subprocess.run(program, capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def _run(command):
    from intentry.cli import main

    sys.argv = ["intentry", *command.split()]
    with redirect_stdout(output := io.StringIO()), redirect_stderr(output):
        try:
            main()
        except SystemExit as ending:
            code = ending.code
        gc.collect()  # what was left half done complains only now
    return code, output.getvalue()


if __name__ == "__main__":
    import resource

    commands, largest_file = json.loads(sys.argv[1])
    if largest_file:
        sys.dont_write_bytecode = True
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    print(json.dumps({command: _run(command) for command in commands}))
