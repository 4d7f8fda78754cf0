"""Inputs that are slow to make and that several tests need are kept in the build folder."""

import fcntl
import hashlib
import shutil

import support


def kept(name, key, make):
    """A file or folder that make(path) has made, once for these bytes of `key`."""
    home = support.BUILD / "test-inputs" / f"{name}.{hashlib.sha256(key).hexdigest()[:16]}"
    home.mkdir(parents=True, exist_ok=True)
    with open(home / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (home / name).exists():
            shutil.rmtree(home / "partial", ignore_errors=True)
            make(home / "partial")
            (home / "partial").rename(home / name)
    return home / name
