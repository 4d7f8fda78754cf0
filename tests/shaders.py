"""The project's own shaders as modules."""

import cache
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
    def make(output):
        done = support.run(*command, source, "-o", output, status=None)
        if done.returncode:
            raise AssertionError(f"{command[0]} failed on {source}:\n{done.stdout}{done.stderr}")
    return cache.kept(source.name.removesuffix(".spv") + ".spv",
                      cache.stamp(command[0]) + repr(command).encode() + source.read_bytes(), make)


def module(source):
    return made(compiler(source), source)


def optimised(path):
    return made(["spirv-opt", "-O", "--skip-validation"], path)
