"""Installed from its Debian package or from a clone, spv2mimg works outside the checkout."""

import os
import shutil

import pytest

import installed
import support
from support import run

pytestmark = pytest.mark.once


class Package(installed.TestCase):
    def test_from_the_debian_package(self):
        support.make_this_build("deb")
        architecture = run("dpkg", "--print-architecture").stdout.strip()
        package = support.BUILD / f"spv2mimg_{installed.VERSION}_{architecture}.deb"
        self.assertRegex(run("dpkg-deb", "--field", package, "Depends").stdout,
                         r"^libc6 \(>= 2\.[\d.]+\)(, libgcc-s1, libstdc\+\+6)?, "
                         r"libcjson1 \(>= [\d.]+\), zlib1g$")

        root = self.folder / "root"
        self.write("root/var/lib/dpkg/status", "")
        dpkg = ["dpkg", f"--root={root}", f"--log={self.folder}/log", "--force-not-root",
                "--force-bad-path", "--force-depends"]
        run(*dpkg, "--install", package)
        self.use(root / "usr", f"lib/{run('cc', '-print-multiarch').stdout.strip()}")
        self.environment["PKG_CONFIG_SYSROOT_DIR"] = str(root)
        self.assert_main_job()
        installed.assert_only_public_symbols(self.libdir, "so", "a")
        run(*dpkg, "--purge", "spv2mimg")
        self.assertEqual(installed.files(root / "usr"), set())

    def test_from_a_clone_with_a_distribution_s_flags(self):
        clone, prefix = self.folder / "clone", self.folder / "prefix"
        run("git", "clone", installed.publish(self.folder / "origin"), clone)

        support.make(f"-j{os.cpu_count()}", "install", f"PREFIX={prefix}", "CC=gcc",
                     "CFLAGS=-flto -fstack-protector-all", "LDFLAGS=-Wl,-z,now", folder=clone)
        self.assertEqual(run("git", "status", "--porcelain", cwd=clone).stdout, "")
        shutil.rmtree(clone)
        self.use(prefix)
        self.assert_main_job()
        installed.assert_only_public_symbols(self.libdir, "so", "a")
        for path in ("bin/spv2mimg", "bin/mimg", "lib/libspv2mimg.so", "lib/libmimg.so"):
            described = run("readelf", "--dynamic", "--dyn-syms", "--wide", prefix / path).stdout
            self.assertIn("__stack_chk_fail", described)
            self.assertIn("BIND_NOW", described)
