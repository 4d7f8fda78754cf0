"""The example of instances in library.md. test_install.py runs the page's other examples."""

import pytest

import shaders
from installed import blocks
from support import BUILD, ROOT, run


@pytest.mark.once
def test_the_example_prints_what_the_manual_shows(tmp_path):
    source, program = tmp_path / "instances.c", tmp_path / "instances"
    source.write_text(blocks("c")[2])
    run("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/translate", f"-I{ROOT}/mimg",
        source, BUILD / "libspv2mimg.a", BUILD / "libmimg.a", "-o", program)
    with shaders.module(shaders.FOLDER / "instances/channels.frag").open("rb") as module:
        assert run(program, stdin=module).stdout == blocks("text")[1]
