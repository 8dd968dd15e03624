"""The golem command."""

import signal
import sys

INTERRUPTED = 130


def is_terminated() -> bool:
    """Whether a Ctrl-C was really SIGTERM, which also ends a command that outlives Ctrl-C."""
    return signal.getsignal(signal.SIGTERM) is _ignore


def _ignore(*_: object) -> None:
    pass


def _interrupt_once(*_: object) -> None:
    """Wrappers such as `timeout` signal both the process and its group. The second must not
    cut the clean-up short."""
    signal.signal(signal.SIGTERM, _ignore)
    signal.raise_signal(signal.SIGINT)


def main() -> None:
    # Shells start background jobs deaf to Ctrl-C, and service managers stop them with SIGTERM.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, _interrupt_once)
    try:
        from golem.cli.app import run  # here, so that a Ctrl-C during the imports is quiet too

        run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
