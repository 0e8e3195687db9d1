set(board_processor cortex-m33)
