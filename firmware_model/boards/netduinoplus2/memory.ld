/* STM32F405 */
MEMORY {
  code (rx) : ORIGIN = 0x08000000, LENGTH = 1M
  ram (rw)  : ORIGIN = 0x20000000, LENGTH = 128K
}
stack_size = 2K;
