"""What outside tools make is slow to make, so it is kept for other tests and for the next run.

Each key holds all that its result depends on, so builds can share a folder: set SPV2MIMG_CACHE.
"""

import fcntl
import hashlib
import os
import shutil
from pathlib import Path

import support

FOLDER = Path(os.environ.get("SPV2MIMG_CACHE", support.BUILD / "test-cache")).resolve()


def stamp(program):
    """Bytes that change when a program or library is replaced."""
    status = os.stat(shutil.which(program) or program)
    return f"{program} {status.st_size} {status.st_mtime_ns}".encode()


def kept(name, key, make):
    """A file or folder that make(path) has made, once for these bytes of `key`."""
    home = FOLDER / f"{name}.{hashlib.sha256(key).hexdigest()[:16]}"
    home.mkdir(parents=True, exist_ok=True)
    with open(home / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (home / name).exists():
            shutil.rmtree(home / "partial", ignore_errors=True)
            make(home / "partial")
            (home / "partial").rename(home / name)
    return home / name


def output(command, text):
    """What a command prints when it reads the text."""
    return kept(command[0], stamp(command[0]) + repr((command, text)).encode(),
                lambda path: path.write_text(support.run(*command, input=text).stdout)).read_text()
