"""Python sees Ctrl-C only between calls into the core, and one such call may take minutes."""

import os
import signal
import threading
import time

INTERRUPTED = 130
_GRACE_SECONDS = 1.5


def end_soon_after_ctrl_c() -> None:
    """If the command has not tidied up and ended by then, a thread ends it. Not for commands that fork."""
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
