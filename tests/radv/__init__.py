"""Mesa's RADV, a production Vulkan driver, as the reference for which instruction is chosen.

driver.py runs it with no GPU, and instructions.py reads its instructions and ours. kinds.py lists
the known differences in single operations, and agreement.py compares whole folders of modules.
"""

from .driver import FAMILIES, assemble, seconds_to_compile

__all__ = ["FAMILIES", "assemble", "seconds_to_compile"]
