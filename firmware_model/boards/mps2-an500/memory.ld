/* Arm MPS2 with the AN500 FPGA image. The slots are in its PSRAM. */
MEMORY {
  code (rx) : ORIGIN = 0, LENGTH = 4M
  slots (r) : ORIGIN = 0x60000000, LENGTH = 8M
  ram (rw)  : ORIGIN = 0x20000000, LENGTH = 4M
}
stack_size = 8K;
