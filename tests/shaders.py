"""The project's own shaders as modules. Compiling is slow, so the build folder keeps them."""

import hashlib
import os

import support

FOLDER = support.ROOT / "shaders"
SUFFIXES = (".vert", ".frag", ".comp", ".hlsl", ".spvasm")


def sources(folder=""):
    return sorted(path for path in (FOLDER / folder).rglob("*") if path.suffix in SUFFIXES)


def name(source):
    return str(source.relative_to(FOLDER))


def compiler(source):
    if source.suffix == ".spvasm":
        return ["spirv-as", "--target-env", "spv1.3"]
    hlsl = ["-D", "-Od", "-e", "main"] if source.suffix == ".hlsl" else []
    return ["glslangValidator", "-V", "--target-env", "vulkan1.1", "--amb", "--aml", *hlsl]


def made(command, source):
    """The output of `command source -o OUTPUT`."""
    digest = hashlib.sha256(repr(command).encode() + source.read_bytes()).hexdigest()[:16]
    output = support.BUILD / "test-modules" / f"{source.name}.{digest}.spv"
    if not output.exists():
        output.parent.mkdir(parents=True, exist_ok=True)
        partial = output.with_suffix(f".{os.getpid()}")     # Another test may be making it too.
        done = support.run(*command, source, "-o", partial, status=None)
        if done.returncode:
            raise AssertionError(f"{command[0]} failed on {source}:\n{done.stdout}{done.stderr}")
        partial.replace(output)
    return output


def module(source):
    return made(compiler(source), source)


def optimised(path):
    return made(["spirv-opt", "-O", "--skip-validation"], path)
