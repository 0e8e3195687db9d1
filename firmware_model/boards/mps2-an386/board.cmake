set(board_processor cortex-m4)
