"""Mesa's RADV, a production Vulkan driver, as the judge of which instruction is chosen.

driver.py runs it with no GPU, differences.py compares its instructions with ours, and kinds.py
lists the differences that are known.
"""

from .driver import FAMILIES, assemble, seconds_to_compile

__all__ = ["FAMILIES", "assemble", "seconds_to_compile"]
