/* Arm MPS3 with the AN547 FPGA image: its tightly coupled memories, and slots in its SRAM */
MEMORY {
  code (rx) : ORIGIN = 0, LENGTH = 512K
  slots (r) : ORIGIN = 0x21000000, LENGTH = 1M
  ram (rw)  : ORIGIN = 0x20000000, LENGTH = 512K
}
stack_size = 8K;
