// What the bus can ask of the neurons. Every step of the arithmetic page is one sum, of
//
//     target = sat(round(a * b + c, shift), 2^(bits - 1) - 1)
//
// and an order names its parts. The names w, g, step, last and voice are those of the page.

localparam [3:0]
    A_ONE = 0,
    A_WORD = 1,      // what the bus carries
    A_HELD = 2,      // the last result that the neuron kept: a response, an overlap or `along`
    A_DRIVE = 3,     // table(held)
    A_TRACE = 4,     // g
    A_COARSE = 5,    // g >> 5
    A_WEIGHT = 6,    // w
    A_POLARITY = 7,
    A_FACTOR = 8,    // of RPROP. It and A_UNDO expect sign(g) in the voice
    A_MOVE = 9,      // last, scaled so that a step has 28 fraction bits
    A_UNDO = 10,     // likewise sign(g), where it has reversed
    A_KIND = 11,
    A_OFFSET = 12,   // the word, halved unless the neuron responds at half gain
    A_SENSED = 13,   // the page's b, shifted left by 9
    A_SQUARE = 14;   // its q

localparam [3:0]
    B_ZERO = 0,
    B_ONE = 1,
    B_MINUS_ONE = 2,
    B_WORD = 3,
    B_HELD = 4,
    B_HELD_SIGN = 5,
    B_WEIGHT = 6,
    B_RESPONDER = 7,  // v: the weight, or its byte
    B_VOICE = 8,
    B_STEP = 9,
    B_STEP_AND_SIGN = 10,
    B_POLARITY = 11,
    B_COARSE_HIGH = 12,  // the two halves of A_COARSE, of 13 bits each
    B_COARSE_LOW = 13,
    B_SENSED = 14,
    B_SQUARE = 15;

localparam [3:0]
    C_ZERO = 0,
    C_SUM = 1,          // the sum over the row so far
    C_OVERLAP = 2,      // the same, less 2^28 in the neuron that is speaking
    C_MORE = 3,         // the sum that the last order left
    C_TALLY = 4,
    C_TRACE = 5,
    C_FINE_TRACE = 6,   // g, with the fraction bits of drive x input
    C_WIDE_TRACE = 7,   // g << 14
    C_WIDE_WEIGHT = 8,  // w << 14
    C_NUDGE = 9;        // one unit, for a step too small to grow by its factor

// The shift. Those of a format round as it does, and a halved weight towards zero.
localparam [3:0]
    EXACTLY = 0,
    DOWN_14 = 1,
    NEAR_14 = 2,
    NEAR_15 = 3,
    AS_RESPONSE = 4,
    AS_TRACE = 5,
    AS_STEP = 6,
    AS_WEIGHT = 7,
    AS_HALVED_WEIGHT = 8,
    AS_SENSED = 9;

localparam [4:0]
    TO_SUM = 0,  // nowhere: the sequencer can read the sum
    TO_HELD = 1,
    TO_RESPONSE = 2,  // held, and sent out
    TO_TALLY = 3,
    TO_TRACE = 4,
    TO_COUNTED_TRACE = 5,  // the same, but its saturations count
    TO_WEIGHT = 6,
    TO_VOICE = 7,
    TO_STEP = 8,  // held between the word and the ceiling
    TO_STEP_AND_SIGN = 9,
    TO_KIND = 10,
    TO_SENSED = 11,
    TO_SQUARE = 12,
    // These three are on the bus, and the last is in the watch for still windows.
    TO_PROBE = 13,
    TO_CARRIER = 14,
    TO_PATCH = 15,  // the probe, from the intake
    TO_FIRST_PATCH = 16;

// What the bus carries: the number that the sequencer last said, or one of its two rows.
localparam [1:0] SAID = 0, PROBE = 1, CARRIER = 2;

// Where an order applies: to a tally, to the sequencer's present input, or to each input in turn.
localparam [3:0]
    WINDOW_SQUARES = 0,
    WINDOW_CUBES = 1,
    WINDOW_FOURTHS = 2,
    LONG_SQUARES = 3,
    LONG_CUBES = 4,
    LONG_FOURTHS = 5,
    OVERLAP_SQUARES = 6,
    OVERLAP_SIZES = 7,
    EXCESS = 8,
    OUTPUT_PLACE = 9,  // only kept, for the checkpoint
    ONE_INPUT = 14,
    ROW = 15;

localparam SAID_BITS = 1;  // in place of `bits`: one more than the number that was last said

// Who follows an order.
localparam [1:0] WHOLE_TURN = 0, ONE_NEURON = 1, THE_SPEAKER = 2;

// The sequencer's loops, which the bus counts.
localparam [1:0] TURN = 0, NEURON = 1, SPEAKER = 2, INPUT = 3;

localparam ORDER_BITS = 32;
