"""The `cgl` command, which `python -m cgl` also runs."""

import signal
import sys

from . import _engine


def main() -> None:
    # The command sets its own handler. Until then, and in the language server, Ctrl-C simply ends the process.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_engine.main(["cgl", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
