set(board_processor cortex-m7)
