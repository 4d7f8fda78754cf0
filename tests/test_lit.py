"""The RUN and CHECK lines of shaders/, through lit and FileCheck."""

import itertools
import json
import re

import pytest

import shaders
import support
from matrix import assembly


@pytest.fixture(scope="module")
def lit_results(request, tmp_path_factory):
    """The result for each selected shader, from one run, since lit is slow to start."""
    selected = [item.callspec.params["source"] for item in request.session.items
                if "lit_results" in item.fixturenames]
    report = tmp_path_factory.mktemp("lit") / "results.json"
    done = support.run("/usr/lib/llvm-22/bin/lit", "--workers=1", "--skip-test-time-recording",
                       "--output", report, *selected, status=None, timeout=600)
    assert report.exists(), done.stderr
    return {result["name"].removeprefix("spv2mimg :: "): result
            for result in json.loads(report.read_text())["tests"]}


@pytest.mark.parametrize("source", shaders.sources(), ids=shaders.name)
def test_shader(source, lit_results):
    result = lit_results[shaders.name(source)]
    if result["code"] != "PASS":
        pytest.fail(result["output"], pytrace=False)


def test_every_sample_and_gather_opcode_has_a_check_line():
    """The opcodes are those that llvm-mc knows, less _cd, which no operand selects."""
    spellings = {"".join(parts) for parts in itertools.product(
        ("image_sample", "image_gather4"), ("", "_c"), ("", "_b", "_l", "_lz", "_d"),
        ("", "_cl"), ("", "_o"), ("", "_g16"))}
    opcodes = spellings - assembly.missing_mnemonics("gfx1030", spellings)
    checked = {opcode for source in shaders.sources("variants")
               for opcode in re.findall(r"CHECK: (image_\w+) ", source.read_text())}
    assert len(opcodes) == 64
    assert checked == opcodes
