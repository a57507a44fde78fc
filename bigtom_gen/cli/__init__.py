"""The `bigtom` command. It parses arguments and prints, nothing else."""

import atexit
import gc
import io
import logging
import os
import sys

from bigtom_gen.cli.commands import app
from bigtom_gen.core.errors import BigtomError


class _Stderr(logging.Handler):
    """Looks stderr up for each message, since a progress bar replaces it while it is drawn."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def main() -> None:
    # On Windows, redirected output is otherwise in a code page that lacks most letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("bigtom_gen")
    log.handlers, log.propagate = [_Stderr()], False
    log.setLevel(logging.INFO)
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    # Imports and results live to the end, so searching them for cycles, by default and at exit, only takes time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="bigtom")
    except BigtomError as error:
        log.error("%s", error)
        sys.exit(error.exit_status)
    except OSError as error:
        log.error("%s: %s.", error.filename or "error", error.strerror or error)
        sys.exit(2)
