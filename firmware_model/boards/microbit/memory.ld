/* nRF51822 */
MEMORY {
  code (rx) : ORIGIN = 0, LENGTH = 224K
  slots (r) : ORIGIN = 224K, LENGTH = 32K
  ram (rw)  : ORIGIN = 0x20000000, LENGTH = 16K
}
stack_size = 2304;
