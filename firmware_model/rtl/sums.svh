// The orders that the program gives. orders.svh says what their parts mean.

function automatic [ORDER_BITS-1:0] sum_of(
    input [3:0] where, input [1:0] heard, input [3:0] a, input [3:0] b, input [3:0] c,
    input [3:0] drops, input integer bits, input [4:0] to);
  sum_of = {where, heard, a, b, c, drops, 5'(bits - 1), to};
endfunction

// One that needs no rounding, and hears no row.
function automatic [ORDER_BITS-1:0] exact(
    input [3:0] where, input [3:0] a, input [3:0] b, input [3:0] c, input [4:0] to);
  exact = sum_of(where, SAID, a, b, c, EXACTLY, 32, to);
endfunction

// store(n, a * b + c) of the page, less the halving.
function automatic [ORDER_BITS-1:0] weights_from(input [3:0] a, input [3:0] b, input [3:0] c);
  weights_from = sum_of(ROW, SAID, a, b, c, AS_WEIGHT, WEIGHT_BITS, TO_WEIGHT);
endfunction

function automatic [ORDER_BITS-1:0] get(input [3:0] tally);
  get = exact(tally, A_ONE, B_ZERO, C_TALLY, TO_SUM);
endfunction
function automatic [ORDER_BITS-1:0] put(input [3:0] tally);
  put = exact(tally, A_WORD, B_ONE, C_ZERO, TO_TALLY);
endfunction
function automatic [ORDER_BITS-1:0] clear(input [3:0] tally);
  clear = exact(tally, A_ONE, B_ZERO, C_ZERO, TO_TALLY);
endfunction

localparam [ORDER_BITS-1:0]
    // Each patch
    ADMIT = exact(ROW, A_ONE, B_ZERO, C_ZERO, TO_PATCH),
    REMEMBER = sum_of(ROW, PROBE, A_ONE, B_ZERO, C_ZERO, EXACTLY, 16, TO_FIRST_PATCH),
    // SENSE forms v . x, and RESPOND adds the dither to that sum.
    SENSE = sum_of(ROW, PROBE, A_WORD, B_RESPONDER, C_SUM, AS_SENSED, 10, TO_SENSED),
    RESPOND = sum_of(ONE_INPUT, SAID, A_OFFSET, B_ONE, C_MORE, AS_RESPONSE, RESPONSE_BITS,
                     TO_RESPONSE),
    ACCUMULATE = sum_of(ROW, PROBE, A_DRIVE, B_WORD, C_FINE_TRACE, AS_TRACE, TRACE_BITS,
                        TO_COUNTED_TRACE),
    SQUARE = sum_of(ONE_INPUT, SAID, A_SENSED, B_SENSED, C_ZERO, NEAR_14, 32, TO_SQUARE),
    ADD_SQUARE = exact(WINDOW_SQUARES, A_SQUARE, B_ONE, C_TALLY, TO_TALLY),
    ADD_CUBE = exact(WINDOW_CUBES, A_SQUARE, B_SENSED, C_TALLY, TO_TALLY),
    ADD_FOURTH = exact(WINDOW_FOURTHS, A_SQUARE, B_SQUARE, C_TALLY, TO_TALLY),
    CLEAR_TRACE = exact(ROW, A_ONE, B_ZERO, C_ZERO, TO_TRACE),

    // The radial part, which is added to -g so that it rounds as on the page; and the shared scale
    HOLD_ALONG = sum_of(ROW, SAID, A_TRACE, B_WEIGHT, C_SUM, NEAR_14, 32, TO_HELD),
    NEGATE_TRACE = exact(ROW, A_TRACE, B_MINUS_ONE, C_ZERO, TO_TRACE),
    ADD_ALONG = sum_of(ROW, SAID, A_HELD, B_WEIGHT, C_WIDE_TRACE, NEAR_14, 32, TO_TRACE),
    POLARISE_TRACE = exact(ROW, A_TRACE, B_POLARITY, C_ZERO, TO_TRACE),
    VOICE_SIGN = sum_of(ROW, SAID, A_TRACE, B_ONE, C_ZERO, EXACTLY, 2, TO_VOICE),
    TRACE_TIMES_VOICE = exact(ROW, A_TRACE, B_VOICE, C_ZERO, TO_TRACE),
    SQUARES_HIGH = exact(ROW, A_COARSE, B_COARSE_HIGH, C_SUM, TO_SUM),
    SQUARES_LOW = exact(ROW, A_COARSE, B_COARSE_LOW, C_SUM, TO_SUM),
    SCALE_TRACE = exact(ROW, A_TRACE, B_WORD, C_ZERO, TO_TRACE),
    LOWER_TRACE = sum_of(ROW, SAID, A_TRACE, B_WORD, C_ZERO, DOWN_14, 32, TO_TRACE),
    VOICE_TRACE = sum_of(ROW, SAID, A_TRACE, B_WORD, C_ZERO, NEAR_14, 16, TO_VOICE),
    TRACE_FROM_VOICE = exact(ROW, A_WORD, B_VOICE, C_ZERO, TO_TRACE),

    // Playback. The carrier is negated, so that the neurons only ever add.
    PROBE_WITH_VOICE = exact(ROW, A_ONE, B_VOICE, C_ZERO, TO_PROBE),
    PROBE_WITH_WEIGHTS = exact(ROW, A_WEIGHT, B_ONE, C_ZERO, TO_PROBE),
    CARRY_WEIGHTS = exact(ROW, A_WEIGHT, B_MINUS_ONE, C_ZERO, TO_CARRIER),
    HEAR_VOICE = sum_of(ROW, PROBE, A_WORD, B_WEIGHT, C_SUM, NEAR_14, 16, TO_HELD),
    HEAR_WEIGHTS = sum_of(ROW, PROBE, A_WORD, B_WEIGHT, C_OVERLAP, NEAR_15, 16, TO_HELD),
    ADD_CARRIER = sum_of(ROW, CARRIER, A_HELD, B_WORD, C_TRACE, EXACTLY, 32, TO_COUNTED_TRACE),
    ADD_OVERLAP_SIZE = exact(OVERLAP_SIZES, A_HELD, B_HELD_SIGN, C_TALLY, TO_TALLY),
    ADD_OVERLAP_SQUARE = exact(OVERLAP_SQUARES, A_HELD, B_HELD, C_TALLY, TO_TALLY),

    // RPROP and the carry
    UNDO = weights_from(A_UNDO, B_STEP, C_WIDE_WEIGHT),
    ADAPT = sum_of(ROW, SAID, A_FACTOR, B_STEP, C_NUDGE, AS_STEP, 16, TO_STEP),
    MOVE = weights_from(A_MOVE, B_STEP, C_WIDE_WEIGHT),
    ADD_UP_STEPS = exact(ROW, A_ONE, B_STEP, C_SUM, TO_SUM),
    NARROW_TRACE = sum_of(ROW, SAID, A_TRACE, B_ONE, C_ZERO, NEAR_14, 32, TO_TRACE),
    TRACE_SIZE = exact(ROW, A_TRACE, B_VOICE, C_SUM, TO_SUM),
    SPEND = exact(ROW, A_WORD, B_VOICE, C_TRACE, TO_TRACE),
    LIMIT_KEPT = sum_of(ROW, SAID, A_POLARITY, B_VOICE, C_ZERO, EXACTLY, SAID_BITS, TO_VOICE),
    LOWER_KEPT = sum_of(ROW, SAID, A_WORD, B_VOICE, C_ZERO, NEAR_14, 16, TO_VOICE),

    // Settling. The page's sat(g, 2^30) is left out: any weight that it affects saturates anyway.
    PUSH = weights_from(A_TRACE, B_ONE, C_WIDE_WEIGHT),
    SCALE_WEIGHTS = weights_from(A_WORD, B_WEIGHT, C_ZERO),
    WEIGHT_SQUARES = exact(ROW, A_WEIGHT, B_WEIGHT, C_SUM, TO_SUM),
    HALVE = sum_of(ROW, SAID, A_WORD, B_WEIGHT, C_ZERO, AS_HALVED_WEIGHT, WEIGHT_BITS, TO_WEIGHT),

    // The state
    GET_WEIGHT = exact(ONE_INPUT, A_WEIGHT, B_ONE, C_ZERO, TO_SUM),
    PUT_WEIGHT = exact(ONE_INPUT, A_WORD, B_ONE, C_ZERO, TO_WEIGHT),
    GET_STEP = exact(ONE_INPUT, A_ONE, B_STEP_AND_SIGN, C_ZERO, TO_SUM),
    PUT_STEP = exact(ONE_INPUT, A_WORD, B_ONE, C_ZERO, TO_STEP_AND_SIGN),
    GET_TRACE = exact(ONE_INPUT, A_TRACE, B_ONE, C_ZERO, TO_SUM),
    PUT_TRACE = exact(ONE_INPUT, A_WORD, B_ONE, C_ZERO, TO_TRACE),
    GET_POLARITY = exact(ONE_INPUT, A_POLARITY, B_ONE, C_ZERO, TO_SUM),
    GET_KIND = exact(ONE_INPUT, A_KIND, B_ONE, C_ZERO, TO_SUM),
    PUT_KIND = exact(ONE_INPUT, A_WORD, B_ONE, C_ZERO, TO_KIND),
    GET_FIRST = exact(ONE_INPUT, A_ONE, B_ZERO, C_ZERO, TO_SUM),
    PUT_FIRST = exact(ONE_INPUT, A_ONE, B_ZERO, C_ZERO, TO_FIRST_PATCH);
