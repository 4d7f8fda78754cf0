"""Random shaders, and an interpreter that says what they really do.

chains.py, tangles.py, constants.py, loops.py and treacherous.py write programs in GLSL. batch.py
joins programs into one shader, compiles it, and sets what interpreter.py sees beside what we claim.
"""
