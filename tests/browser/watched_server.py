"""The app, with a log of what would break a promise of privacy, and of what it frees.

It can make no temporary file and reach no other machine.
"""

import sys
import tempfile
import weakref
from pathlib import Path

from nbcore import cli
from pages.ui import contents

_LOOPBACK = (None, "127.0.0.1", "localhost", "::1")


def log(line):
    with LOG.open("a") as file:
        print(line, file=file)


def forbid(event, arguments):
    host = None
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    if host not in _LOOPBACK or event in ("tempfile.mkstemp", "http.client.connect"):
        log(f"forbidden: {event} {host}")
        raise OSError("forbidden")


def no_temporary_file(*_, **__):
    forbid("tempfile.mkstemp", ())


def watched(make, what):
    def making(*arguments):
        made = make(*arguments)
        log(f"holds {what}")
        weakref.finalize(made, log, f"freed {what}")
        return made

    return making


if __name__ == "__main__":  # pytest imports this file too, to look for examples
    LOG = Path(sys.argv.pop(1))
    sys.addaudithook(forbid)
    tempfile.TemporaryFile = no_temporary_file
    contents.open_table = watched(contents.open_table, "a table")
    contents.content_of = watched(contents.content_of, "a file")
    cli.main()
