"""A small GPU that runs the text of `--emit asm`. It shares nothing with the product.

    text.py         reads routines: their headers and their instructions
    arithmetic.py   what each ALU instruction computes, for one lane
    wave.py         runs a routine on eight lanes
    rules.py        waits, hazards and dead code, which need no values
    texture.py      the texture unit: takes an address apart, and answers with traceable texels
    scene.py        seeded operands and descriptors for a case of the matrix
    vulkan.py       what the specification makes of those operands
    proof.py        puts them together: prove(scene, target, routine)
    variants.py     operations that the matrix lacks, such as those with constant operands
"""

from .proof import assembly_of, check_assembly, prove, prove_all, routines_by_module
from .rules import check_rules
from .scene import SEEDS, Scene
from .text import TARGETS, Fault, assemble, parse_routine, routine_texts

__all__ = ["SEEDS", "TARGETS", "Fault", "Scene", "assemble", "assembly_of", "check_assembly",
           "check_rules", "parse_routine", "prove", "prove_all", "routine_texts",
           "routines_by_module"]
