/* Arm MPS2 with the AN386 FPGA image */
MEMORY {
  code (rx) : ORIGIN = 0, LENGTH = 4M
  ram (rw)  : ORIGIN = 0x20000000, LENGTH = 4M
}
stack_size = 8K;
