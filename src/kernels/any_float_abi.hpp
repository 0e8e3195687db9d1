#pragma once

// No function of the core's interface passes a floating-point value. This says so to the linker
// (Tag_ABI_VFP_args: compatible with both), so one library serves soft and hard float projects.
asm(".eabi_attribute 28, 3");
