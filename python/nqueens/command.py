"""Starts the `nqueens` command that the package carries."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from . import _core
from .calls import log
from .errors import Error, InputError, UnfinishedError

PROGRAM = str(Path(_core.__file__).with_name("bin") / "nqueens")
_ERRORS = {2: InputError, 3: UnfinishedError}


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    os.execv(PROGRAM, [PROGRAM, *sys.argv[1:]])


def run(words: list[str], *, output_is_success: bool = False) -> bytes:
    """Returns the command's output, logs its warnings, and raises its error."""
    with subprocess.Popen([PROGRAM, *words, "--quiet"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            output, errors = process.communicate()
        except BaseException:
            process.send_signal(signal.SIGINT)  # it then saves what it has finished
            process.communicate()
            raise
    messages = [line.removeprefix("nqueens: ") for line in errors.decode(errors="replace").splitlines()]
    status = 0 if output and output_is_success else process.returncode
    failure = status and (messages.pop() if messages else f"{words[0]} ended with status {status}")
    for message in messages:
        log.warning("%s", message)
    if failure:
        raise _ERRORS.get(status, Error)(failure)
    return output
