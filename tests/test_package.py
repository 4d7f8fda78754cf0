"""Installed from its Debian package or from a clone, spv2mimg works outside the checkout."""

import os
import shutil

import pytest

import installed
import support
from support import ROOT, run

pytestmark = pytest.mark.once


class Package(installed.TestCase):
    def test_from_the_debian_package(self):
        support.make_this_build("deb")
        architecture = run("dpkg", "--print-architecture").stdout.strip()
        package = support.BUILD / f"spv2mimg_{installed.VERSION}_{architecture}.deb"
        self.assertRegex(run("dpkg-deb", "--field", package, "Depends").stdout,
                         r"^libc6 \(>= 2\.[\d.]+\)$")

        root = self.folder / "root"
        self.write("root/var/lib/dpkg/status", "")
        dpkg = ["dpkg", f"--root={root}", f"--log={self.folder}/log", "--force-not-root",
                "--force-bad-path", "--force-depends"]
        run(*dpkg, "--install", package)
        self.use(root / "usr", f"lib/{run('cc', '-print-multiarch').stdout.strip()}")
        self.environment["PKG_CONFIG_SYSROOT_DIR"] = str(root)
        self.assert_main_job()
        self.assert_only_public_symbols()
        run(*dpkg, "--purge", "spv2mimg")
        self.assertEqual(installed.files(root / "usr"), set())

    def test_from_a_clone_with_a_distribution_s_flags(self):
        origin, clone, prefix = (self.folder / name for name in ("origin", "clone", "prefix"))
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost",
               "-c", "commit.gpgsign=false", f"--git-dir={origin}"]
        run("git", "init", "--bare", origin)
        run(*git, f"--work-tree={ROOT}", "add", "--all")
        run(*git, f"--work-tree={ROOT}", "commit", "--no-verify", "--message", "The working tree")
        run("git", "clone", origin.as_uri(), clone)

        support.make(f"-j{os.cpu_count()}", "install", f"PREFIX={prefix}", "CC=gcc",
                     "CFLAGS=-flto -fstack-protector-all", "LDFLAGS=-Wl,-z,now", folder=clone)
        self.assertEqual(run("git", "status", "--porcelain", cwd=clone).stdout, "")
        shutil.rmtree(clone)
        self.use(prefix)
        self.assert_main_job()
        self.assert_only_public_symbols()
        for path in ("bin/spv2mimg", "bin/mimg", "lib/libspv2mimg.so", "lib/libmimg.so"):
            described = run("readelf", "--dynamic", "--dyn-syms", "--wide", prefix / path).stdout
            self.assertIn("__stack_chk_fail", described)
            self.assertIn("BIND_NOW", described)
