"""Doing a job in a process of its own, so that uploads keep the interpreter, and the memory is given back."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.tasks.kinds.plugins.finding import files_in_use, use_source

NICENESS = 10


def in_a_worker[**Arguments, Result](
    job: Callable[Arguments, Result], *arguments: Arguments.args, **options: Arguments.kwargs
) -> Result:
    """The job's result, or its error. A worker whose server is killed ends with its job."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-P", "-m", __name__]
    request = pickle.dumps(files_in_use) + pickle.dumps((job, arguments, options))
    done = subprocess.run(command, input=request, stdout=subprocess.PIPE, env=environment, check=False)
    if done.returncode:
        raise refuse("a computation was stopped", "The machine may be out of memory", code="worker-stopped")
    result: Result
    result, problems = pickle.loads(done.stdout)
    if problems:
        raise SharedTaskError(*problems)
    return result


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    plugins = pickle.load(sys.stdin.buffer)
    try:
        with redirect_stdout(sys.stderr):  # A plug-in may print.
            for source in plugins:
                use_source(source)
            job, arguments, options = pickle.load(sys.stdin.buffer)
            answer = pickle.dumps((job(*arguments, **options), ()))
    except SharedTaskError as error:
        answer = pickle.dumps((None, error.problems))
    sys.stdout.buffer.write(answer)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError, EOFError):
        main()
