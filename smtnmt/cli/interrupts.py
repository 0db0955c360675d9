"""Ends a command promptly after Ctrl-C.

Python sees the signal only between calls into the C++ core, and one such call may take minutes.
"""

import os
import signal
import threading
import time

INTERRUPTED = 130
_GRACE_SECONDS = 1.5


def end_soon_after_ctrl_c() -> None:
    """Starts a thread that ends the process if it is still running shortly after Ctrl-C. Not for commands that fork."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)

    def watch() -> None:
        while signal.SIGINT not in os.read(reader, 64):
            pass
        time.sleep(_GRACE_SECONDS)
        os.write(2, b"Interrupted.\n")
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
