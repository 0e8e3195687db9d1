/* Arm MPS2+ with the AN505 FPGA image: secure addresses. The slots are in its third SSRAM. */
MEMORY {
  code (rx) : ORIGIN = 0x10000000, LENGTH = 4M
  slots (r) : ORIGIN = 0x38200000, LENGTH = 2M
  ram (rw)  : ORIGIN = 0x38000000, LENGTH = 2M
}
stack_size = 8K;
