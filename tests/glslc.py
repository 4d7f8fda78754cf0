"""Many small shaders as modules. One start of glslc for all is far quicker than one for each."""

import cache
import support

COMMAND = ("glslc", "-O0", "-w", "--target-env=vulkan1.1", "-c")


def fragment_modules(texts):
    """The path of a module for each GLSL fragment shader."""
    names = [f"{number:04}.frag" for number in range(len(texts))]

    def compile_all(folder):
        folder.mkdir()
        for name, text in zip(names, texts):
            (folder / name).write_text(text)
        support.run(*COMMAND, *names, cwd=folder)
    key = cache.stamp(COMMAND[0]) + repr((COMMAND, texts)).encode()
    folder = cache.kept("glslc", key, compile_all)
    return [folder / f"{name}.spv" for name in names]
