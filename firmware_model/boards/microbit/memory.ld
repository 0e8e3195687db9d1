/* nRF51822 */
MEMORY {
  code (rx) : ORIGIN = 0, LENGTH = 256K
  ram (rw)  : ORIGIN = 0x20000000, LENGTH = 16K
}
stack_size = 2K;
