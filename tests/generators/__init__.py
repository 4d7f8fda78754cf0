"""Random shaders, and an interpreter that says what they really do.

chains.py, tangles.py, repeats.py, unrolls.py, constants.py, loops.py, bounds.py and treacherous.py
write programs in GLSL. batch.py compiles many as one shader, and compares what interpreter.py sees
with what we claim of each operation. instances.py does so for each instance of -O2.

outlines.py builds whole shaders of known cost, and edits.py refactors them or makes them worse.
"""
