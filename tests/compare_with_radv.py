#!/usr/bin/env python3
"""Prints how far spv2mimg agrees with Mesa's RADV on the .spv files under each folder.

In each module where RADV leaves no loop, it compares the tally of (mnemonic, dmask, a16, d16) and
the number of instructions. $SPV2MIMG_BUILD is the build folder, if that is not build/.
"""

import argparse
from pathlib import Path

import radv
from radv import agreement


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("-t", "--target", default="gfx1100", choices=radv.FAMILIES)
    parser.add_argument("-O", dest="level", choices="012", help="spv2mimg's level")
    parser.add_argument("-q", "--quiet", action="store_true", help="do not list the differences")
    options = parser.parse_args()
    for folder in options.folders:
        if not any(folder.rglob("*.spv")):
            parser.error(f"there is no .spv file under {folder}")

    level = [f"-O{options.level}"] if options.level else []
    results = [agreement.measure(folder, options.target, level) for folder in options.folders]
    total = agreement.combined(results)
    if not options.quiet:
        print(*total.differences(), "", sep="\n")
    for folder, result in zip(options.folders, results):
        print(f"{folder}: {result.summary()}")
    if len(results) > 1:
        print(f"all: {total.summary()}")


if __name__ == "__main__":
    main()
