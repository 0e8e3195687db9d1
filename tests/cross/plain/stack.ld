stack_size = 6K; /* unoptimised code needs more than the boards reserve */
