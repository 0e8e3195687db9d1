// The sequencer's instructions. It has one register, the value, in the serial unit.

// verilator lint_off UNUSEDPARAM
localparam [4:0]
    // The serial unit does these to the value and an operand.
    LOAD = 0,
    ADD = 1,
    SUBTRACT = 2,
    AT_LEAST = 3,
    AT_MOST = 4,
    MULTIPLY = 5,
    DIVIDE = 6,  // of numbers that are not negative
    ROOT = 7,  // gives 4 root(value) and two stray bits, for a value under 2^48 and an operand of 1
    SHIFT_LEFT = 8,
    SHIFT_RIGHT = 9,
    SCAN = 10,  // shifts right by so many bits, out of and into the state port

    STORE = 16,
    SAY = 17,  // puts the value on the bus
    ORDER_ALL = 18,  // gives an order to the neurons of the present turn,
    ORDER_NEXT = 19,  // the same, not waiting for the last order's results,
    ORDER_ONE = 20,  // to the present neuron,
    ORDER_SPEAKER = 21,  // or to the speaker
    DRAIN = 22,  // waits for the last order's results
    AWAIT = 23,  // waits for a patch, or starts the program again if the state is asked for
    IF_BELOW = 24,  // skips to the matching END unless the value is negative
    IF_NOT_BELOW = 25,
    END = 26,
    BEGIN = 27,  // a loop, closed by one of the next two
    WHILE_BELOW = 28,
    NEXT = 29;

// An operand is a constant within +-2^30, a variable, or a port.
localparam VARIABLE = 32'h4000_0000, PORT = 32'h8000_0000;
localparam
    ENERGY = PORT + 0,  // of the patch in the intake
    DITHER = PORT + 1,  // of a mild neuron, at the place in the window that the value gives
    // The rest wait for the last order's results.
    SUM = PORT + 2,  // of the neuron that had that order
    MOVED = PORT + 3,  // the only port that takes a STORE
    FIRST_PATCH = PORT + 4,
    NEW_RESPONSE_CLIPS = PORT + 5,  // the saturations since they were last read
    NEW_TRACE_CLIPS = PORT + 6,
    NEW_WEIGHT_CLIPS = PORT + 7;
// verilator lint_on UNUSEDPARAM
