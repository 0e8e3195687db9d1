/* Follows a board's memory.ld, which gives `code`, `slots`, `ram` and `stack_size`. */
ENTRY(reset)

SECTIONS {
  .text : {
    KEEP(*(.vectors))
    KEEP(*(.vectors.interrupts))
    core_start = .;
    *libqcortex_core.a:*(.text .text.* .rodata .rodata.*)
    core_end = .;
    *(.text .text.* .rodata .rodata.*)
    . = ALIGN(4);
    constructors_start = .;
    KEEP(*(SORT(.init_array.*) .init_array))
    constructors_end = .;
  } > code

  /* First in RAM, so that an overflow faults and cannot spoil the learner. */
  .stack (NOLOAD) : {
    stack_start = .;
    . += stack_size;
    stack_end = .;
  } > ram

  .data : ALIGN(4) {
    data_start = .;
    *(.data .data.*)
    . = ALIGN(4);
    data_end = .;
  } > ram AT > code
  data_image = LOADADDR(.data);

  .bss (NOLOAD) : {
    bss_start = .;
    *(.bss .bss.* COMMON)
    . = ALIGN(8);
    bss_end = .;
  } > ram

  ram_end = ORIGIN(ram) + LENGTH(ram);
  slots_start = ORIGIN(slots);
  slots_end = ORIGIN(slots) + LENGTH(slots);

  /DISCARD/ : { *(.ARM.exidx* .ARM.extab*) }
}
