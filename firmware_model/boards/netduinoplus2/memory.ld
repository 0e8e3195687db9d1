/* STM32F405. The slots are sectors 10 and 11. */
MEMORY {
  code (rx) : ORIGIN = 0x08000000, LENGTH = 768K
  slots (r) : ORIGIN = 0x080c0000, LENGTH = 256K
  ram (rw)  : ORIGIN = 0x20000000, LENGTH = 128K
}
stack_size = 2304;
