set(board_processor cortex-m0)
