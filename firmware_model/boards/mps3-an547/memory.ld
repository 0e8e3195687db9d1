/* Arm MPS3 with the AN547 FPGA image: its tightly coupled memories */
MEMORY {
  code (rx) : ORIGIN = 0, LENGTH = 512K
  ram (rw)  : ORIGIN = 0x20000000, LENGTH = 512K
}
stack_size = 8K;
