set(board_processor cortex-m55)
