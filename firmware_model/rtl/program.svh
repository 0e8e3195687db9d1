// The rule, in the order and with the names of docs/arithmetic.md. The sequencer starts at the top
// of PROGRAM, which is at the end. A test is a subtraction, and then a look at the value's sign.

`include "sums.svh"
`include "notation.svh"

localparam
    // The state
    PATCH_COUNT = VARIABLE + 0,  // before this window
    UPDATE_COUNT = VARIABLE + 1,
    STILL_WINDOWS = VARIABLE + 2,
    EXTRA_PASSES = VARIABLE + 3,
    PLAYED = VARIABLE + 4,
    RESPONSE_CLIPS = VARIABLE + 5,
    TRACE_CLIPS = VARIABLE + 6,
    WEIGHT_CLIPS = VARIABLE + 7,
    WINDOW_COUNT = VARIABLE + 8,
    POSITION = VARIABLE + 9,
    AGE = VARIABLE + 10,
    SPAN = VARIABLE + 11,
    WAITED = VARIABLE + 12,
    PEAK = VARIABLE + 13,
    FEWEST = VARIABLE + 14,
    LEVEL = VARIABLE + 15,
    IDLE = VARIABLE + 16,
    TIDE = VARIABLE + 17,
    SEARCHING = VARIABLE + 18,
    SETBACKS = VARIABLE + 19,
    LONG_COUNT = VARIABLE + 20,  // the same in every neuron
    UNCOUNTED = VARIABLE + 21,  // sampled patches of this window that a loaded state leaves out
    // What follows from it
    LONGEST_SQUARED = VARIABLE + 22,
    LONGEST_WIDE = VARIABLE + 23,
    FINE_PHASE = VARIABLE + 24,  // -1 if so, else 0
    // Scratch
    X = VARIABLE + 25,
    Y = VARIABLE + 26,
    Z = VARIABLE + 27,
    K = VARIABLE + 28,
    FLOOR = VARIABLE + 29,
    PASS = VARIABLE + 30,
    SLACK = VARIABLE + 31,
    MARGIN = VARIABLE + 32,
    UNDECIDED = VARIABLE + 33,
    CONTRAST = VARIABLE + 34,
    RESTLESS = VARIABLE + 35,
    LINE = VARIABLE + 36,
    HYSTERESIS = VARIABLE + 37,
    PEAKED = VARIABLE + 38,
    FREE_SQUARED = VARIABLE + 39;

// These three use X.
localparam absolute = {store(X), load(0), subtract(X), at_least(X)};
localparam negate = {store(X), load(0), subtract(X)};
localparam power_of_two = {store(X), load(1), shift_left(X)};

localparam SAMPLED = ADAPT_POLARITY != 0 ? 128 : 0;
localparam WINDOW_SAMPLE = {load(POSITION), at_most(SAMPLED), subtract(UNCOUNTED)};
localparam FIND_PHASE = {
  load(ANNEAL - 1), subtract(AGE), at_least(FINE > 0 ? -1 : 0), at_most(0), store(FINE_PHASE)
};

// The state ---------------------------------------------------------------------------------------

localparam COLLECT_CLIPS = {
  drain,
  raise(RESPONSE_CLIPS, NEW_RESPONSE_CLIPS),
  raise(TRACE_CLIPS, NEW_TRACE_CLIPS),
  raise(WEIGHT_CLIPS, NEW_WEIGHT_CLIPS)
};

localparam EXCHANGE_COUNTERS = {
  COLLECT_CLIPS,
  load(PATCH_COUNT), add(POSITION), store(X), scan(64), store(PATCH_COUNT),
  swap_counter(UPDATE_COUNT), swap_counter(STILL_WINDOWS), swap_counter(EXTRA_PASSES),
  load(PLAYED), add(X), store(X), scan(64), subtract(PATCH_COUNT), store(PLAYED),
  load(X), multiply(2 * NEURONS * INPUTS), scan(64),
  swap_counter(RESPONSE_CLIPS), load(0), scan(64),
  swap_counter(TRACE_CLIPS), swap_counter(WEIGHT_CLIPS)
};

localparam EXCHANGE_STATE = {
  WINDOW_SAMPLE, store(Y), set(Z, LONG_COUNT),
  EXCHANGE_COUNTERS,
  swap_variable(WINDOW_COUNT, 32), swap_variable(POSITION, 32),
  load(PATCH_COUNT), subtract(POSITION), store(PATCH_COUNT),
  swap_variable(AGE, 32), swap_variable(SPAN, 32), swap_variable(WAITED, 32),
  swap_variable(PEAK, 32), swap_variable(FEWEST, 16), swap_variable(LEVEL, 16),
  swap_byte(IDLE), swap_variable(TIDE, 8), swap_variable(SEARCHING, 8), swap_byte(SETBACKS),
  swap_variable(MOVED, 8),
  begin_loop, one(GET_FIRST), load(FIRST_PATCH), swap(16), tell(PUT_FIRST), next_input,
  begin_loop,
    begin_loop,
      ask(GET_WEIGHT), swap(16), shift_right(14 - WEIGHT_FRACTION), tell(PUT_WEIGHT),
    next_input,
    begin_loop, ask(GET_STEP), swap(16), tell(PUT_STEP), next_input,
    begin_loop, ask(GET_TRACE), swap(32), tell(PUT_TRACE), next_input,
    ask(GET_KIND), swap(8), tell(PUT_KIND),
    load(Y), swap(32), store(X),
    swap_tally(WINDOW_SQUARES), swap_tally(WINDOW_CUBES), swap_tally(WINDOW_FOURTHS),
    load(Z), swap(32), store(LONG_COUNT),
    swap_tally(LONG_SQUARES), swap_tally(LONG_CUBES), swap_tally(LONG_FOURTHS),
    ask(get(OUTPUT_PLACE)), swap(16), tell(put(OUTPUT_PLACE)),
  next_neuron,
  load(POSITION), at_most(SAMPLED), subtract(X), store(UNCOUNTED)
};

// Each patch --------------------------------------------------------------------------------------

localparam LONGEST = CONTRAST_LIMIT >> 16;
localparam WHOLE_ROWS = ROWS != 0 && LONGEST == 255 << 8;

localparam ADMIT_PATCH = {
  set(Y, 1 << 15),
  await_patch,
  load(LONGEST_SQUARED), subtract(ENERGY),
  if_negative,
    load(ENERGY), take_root, add(1), store(X), load(LONGEST_WIDE), divide(X), store(Y),
  end_if,
  load(Y), say, all(ADMIT),
  load(POSITION), subtract(1), if_negative, all(REMEMBER), set(MOVED, 0), end_if
};

localparam HEAR_PATCH = {
  load(FINE_PHASE), if_negative, load(POSITION), load(DITHER), end_if,
  add(RESPONSE_ROUNDING == NEAREST ? 1 << RESPONSE_SHIFT : 0), say,
  begin_loop,
    then_all(SENSE), load(POSITION), subtract(SAMPLED), then_all(RESPOND),
    all(SQUARE), then_all(ACCUMULATE),
    if_negative,
      INPUTS > 6 ? then_all(ADD_SQUARE) : all(ADD_SQUARE),  // a long row has let SQUARE finish
      then_all(ADD_CUBE), then_all(ADD_FOURTH),
    end_if,
  next_turn
};

// An update ---------------------------------------------------------------------------------------

// The end of store(): halves the weights of any neuron that is longer than sqrt(3).
localparam SHORTEN = {
  load(1 << 13), say,
  begin_loop,
    begin_loop,
      one(WEIGHT_SQUARES), load(3 << 28), subtract(SUM),
      if_negative, one(HALVE), raise(WEIGHT_CLIPS, 1), load(-1), end_if,
    while_negative,
  next_neuron
};

// -1 if the present neuron's gradient counts double, else 0.
localparam LESS_BOOST = {ask(GET_POLARITY), at_most(0), at_least(SHAPED ? -1 : 0)};

localparam DROP_RADIAL_PART = {
  begin_loop,
    all(HOLD_ALONG), all(NEGATE_TRACE), all(ADD_ALONG), all(NEGATE_TRACE), all(POLARISE_TRACE),
  next_turn
};

// k is -4, and one more for each two binary digits of the largest sum of squares beyond six.
localparam AGREE_ON_SCALE = {
  begin_loop, all(VOICE_SIGN), all(TRACE_TIMES_VOICE), next_turn,
  set(X, 0),
  begin_loop,
    LESS_BOOST, shift_left(1), add(6), store(Y),
    ask(SQUARES_HIGH), one(SQUARES_LOW), shift_left(13), add(SUM), shift_right(Y),
    at_least(X), store(X),
  next_neuron,
  begin_loop, all(TRACE_TIMES_VOICE), next_turn,
  set(K, -4),
  begin_loop,
    load(0), subtract(X),
    if_negative, raise(K, 1), load(X), shift_right(2), store(X), load(-1), end_if,
  while_negative
};

// near(g, k) is a shift by k - 1 that rounds down, 14 places at a time, and then near(g, 1).
localparam VOICE_GRADIENTS = {
  begin_loop,
    LESS_BOOST, add(K), subtract(1), store(Y),
    negate, at_least(0), power_of_two, tell(SCALE_TRACE),
    begin_loop,
      load(14), subtract(Y), at_least(0), at_most(14), power_of_two, tell(LOWER_TRACE),
      raise(Y, -14), negate,
    while_negative,
  next_neuron,
  load(1 << 13), say, begin_loop, all(VOICE_TRACE), next_turn,
  load(1 << 14), say, begin_loop, all(TRACE_FROM_VOICE), next_turn
};

localparam PLAY_GRADIENTS = {
  begin_loop,
    speaker(PROBE_WITH_VOICE), speaker(CARRY_WEIGHTS), drain,
    begin_loop, then_all(HEAR_VOICE), all(ADD_CARRIER), next_turn,
  next_speaker,
  raise(PLAYED, NEURONS)
};

localparam FIND_FLOOR = {
  load(ANNEAL), subtract(AGE), at_least(0), multiply(FIRST_FLOOR - LAST_FLOOR),
  divide(ANNEAL > 0 ? ANNEAL : 1), add(LAST_FLOOR), store(FLOOR),
  load(FINE_PHASE),
  if_negative,
    load(AGE), subtract(ANNEAL), store(X), divide(2 * FINE), store(Y), at_most(24), store(Z),
    load(Y), add(2), multiply(2 * FINE), subtract(X),
    multiply(LAST_FLOOR), divide(4 * FINE), shift_right(Z), store(FLOOR),
  end_if
};

localparam MOVE_BY_RPROP = {
  load(FLOOR), add(1 << (STEP_SHIFT - 1)), shift_right(STEP_SHIFT), at_least(1), at_most(STEP_TOP),
  say,
  begin_loop, all(VOICE_SIGN), all(UNDO), all(ADAPT), all(MOVE), next_turn,
  SHORTEN
};

// The voice holds sign(g) at first, and `kept` in the end.
localparam SET_CARRY_ASIDE = {
  begin_loop, all(NARROW_TRACE), next_turn,
  begin_loop,
    ask(TRACE_SIZE), shift_left(1), add(SUM), divide(2 * INPUTS), negate, tell(SPEND),
  next_neuron,
  load(CARRY >> 16 << 6), say, begin_loop, all(VOICE_TRACE), next_turn
};

localparam PLAY_WEIGHTS = {
  begin_loop,
    all(CLEAR_TRACE), then_all(clear(OVERLAP_SIZES)), then_all(clear(OVERLAP_SQUARES)),
  next_turn,
  begin_loop,
    speaker(PROBE_WITH_WEIGHTS), speaker(CARRY_WEIGHTS), drain,
    begin_loop,
      then_all(HEAR_WEIGHTS), all(ADD_CARRIER),
      then_all(ADD_OVERLAP_SIZE), then_all(ADD_OVERLAP_SQUARE),
    next_turn,
  next_speaker,
  raise(PLAYED, NEURONS)
};

localparam SETTLE = {
  set(PASS, 1),
  begin_loop,
    PLAY_WEIGHTS,
    set(X, 0), store(Y),  // the largest sum of squares, and `row`
    begin_loop,
      ask(get(OVERLAP_SQUARES)), at_least(X), store(X),
      ask(get(OVERLAP_SIZES)), add(1 << 13), at_least(Y), store(Y),
    next_neuron,
    set(SLACK, 512 * 512),
    load(AGE), add(1), subtract(ANNEAL), if_negative, set(SLACK, 4096 * 4096), end_if,
    load(SLACK), subtract(X), store(SLACK),  // negative unless done

    load(20480), subtract(Y), store(X), load(PASS), subtract(2), at_least(SLACK), at_least(X),
    unless_negative, begin_loop, all(PUSH), next_turn, end_if,
    if_negative,
      load(20480), shift_left(16), divide(Y), take_root, shift_left(6), say,
      begin_loop, all(SCALE_WEIGHTS), next_turn,
    end_if,
    SHORTEN,

    load(SLACK), if_negative, raise(EXTRA_PASSES, 1), end_if,
    raise(PASS, 1), subtract(25), at_least(SLACK),
  while_negative
};

// The schedule ------------------------------------------------------------------------------------

localparam FIND_MARGIN = {
  set(MARGIN, 64), load(TIDE), subtract(2), if_negative, set(MARGIN, 128), end_if
};
localparam if_judged = {load(511), subtract(LONG_COUNT), if_negative};
localparam POWER = {ask(get(LONG_SQUARES)), at_least(1), store(Y)};

localparam COARSEST_UNIT =
    1 << (24 - (WEIGHT_FRACTION < STEP_FRACTION ? WEIGHT_FRACTION : STEP_FRACTION));

localparam SURVEY = {
  set(UNDECIDED, 0), store(CONTRAST), store(RESTLESS),
  FIND_MARGIN,
  if_judged,
    begin_loop,
      set(X, 0),  // the least kurtosis
      load(LONG_COUNT), multiply(WHOLE_ROWS ? 20 : 0), store(Y),
      ask(get(LONG_SQUARES)), subtract(Y), if_negative, set(X, 1024), end_if,
      POWER, multiply(Y), store(Y),
      ask(get(LONG_FOURTHS)), multiply(LONG_COUNT), shift_left(8), divide(Y),
      at_most(4096), at_least(X), subtract(768), tell(put(EXCESS)),
      absolute, store(X), at_most(512), add(CONTRAST), store(CONTRAST),
      load(X), subtract(MARGIN), if_negative, raise(UNDECIDED, 1), end_if,
    next_neuron,
  end_if,
  // The greatest sum of steps that is not restless
  load(FLOOR), shift_left(3), add(COARSEST_UNIT << 4), shift_right(STEP_SHIFT),
  add(1), multiply(INPUTS), subtract(1), store(X),
  begin_loop,
    one(ADD_UP_STEPS), load(X), subtract(SUM), if_negative, raise(RESTLESS, 1), end_if,
  next_neuron
};

localparam TRACE_ROOM = TRACE_BITS - 1 - TRACE_FRACTION;
localparam MOST_PATCHES = TRACE_ROOM > 16 ? 100000 : TRACE_ROOM > 0 ? 1 << TRACE_ROOM : 1;
localparam MOST_TO_SEARCH = ROWS == 0 || ROWS > 100000 ? 100000 : ROWS;
localparam FILE_PATCHES = ROWS / 24 > 1024 ? ROWS / 24 : 1024;

localparam SEARCH = {
  load(UNDECIDED), add(INPUTS - NEURONS), store(X), multiply(X), store(FREE_SQUARED),
  set(X, ANNEAL - ANNEAL / 4),
  load(2 * WINDOW), subtract(FREE_SQUARED), if_negative, set(X, ANNEAL / 4), end_if,
  // It searches if these five are all negative.
  load(X), subtract(1), subtract(AGE), store(X),
  load(AGE), subtract(ANNEAL), at_least(X), store(X),
  load(TIDE), subtract(4), at_least(X), store(X),
  load(0), subtract(UNDECIDED), at_least(X), store(X),
  load(1), subtract(FREE_SQUARED), at_least(X),
  unless_negative, raise(AGE, 1), set(SEARCHING, 0), end_if,
  if_negative,
    set(SEARCHING, 1),
    load(IDLE), subtract(1), store(X), load(UNDECIDED), subtract(FEWEST), at_most(X),
    if_negative, set(FEWEST, UNDECIDED), set(IDLE, 0), end_if,
    raise(IDLE, 1), load(FREE_SQUARED), shift_right(13), at_least(32), subtract(IDLE),
    if_negative, raise(TIDE, 1), set(IDLE, 0), end_if,
  end_if
};

// Y is the number of patches wanted.
localparam CHOOSE_SPAN = {
  set(Y, 0),
  FIND_PHASE,
  if_negative,
    load(AGE), subtract(ANNEAL), divide(FINE), at_most(13), store(X), load(2 * WINDOW),
    ROWS == 0 ? shift_left(X) : load(FILE_PATCHES), store(Y),
  end_if,
  load(0), subtract(SEARCHING),
  if_negative,
    load(TIDE), shift_right(1), at_most(1), shift_left(1), store(X),
    load(FREE_SQUARED), shift_left(X), at_most(MOST_TO_SEARCH), store(Y),
  end_if,
  load(Y), at_most(MOST_PATCHES), divide(WINDOW), at_least(1), store(SPAN)
};

// Leaves the value negative if there is a setback, and Y too if the sources are lost.
localparam WATCH_FOR_CHANGE = {
  load(PEAK), at_least(CONTRAST), store(PEAK),
  load(K), add(12), shift_left(2), store(X),
  load(LEVEL), subtract(1), if_negative, load(X), shift_left(2), store(LEVEL), end_if,
  load(LEVEL), shift_right(2), subtract(X), store(X),
  add(12), at_least(ROWS == 0 ? -1 : 0), store(Y),  // negative if steep
  load(LEVEL), subtract(X), store(LEVEL),
  load(PEAK), multiply(3), store(X),
  load(CONTRAST), shift_left(2), add(100 * NEURONS), subtract(X), at_most(Y), store(Y),
  load(NEURONS / 4), subtract(RESTLESS), at_most(Y)
};

localparam ADVANCE = {
  load(FINE_PHASE), if_negative, WATCH_FOR_CHANGE, end_if,
  unless_negative, SEARCH, CHOOSE_SPAN, end_if,
  if_negative,
    set(AGE, ANNEAL), load(Y), if_negative, set(AGE, ANNEAL / 2), end_if,
    set(SPAN, 1), set(PEAK, 0), store(FEWEST), store(LEVEL), store(IDLE), store(TIDE),
    store(SEARCHING),
    load(SETBACKS), add(1), at_most(255), store(SETBACKS),
  end_if,
  set(WAITED, 0)
};

localparam CHOOSE_KINDS = {
  set(PEAKED, 64), FIND_PHASE, if_negative, set(PEAKED, 192), end_if,
  set(LINE, -25), set(HYSTERESIS, 50),
  load(0), subtract(SEARCHING),
  if_negative,
    FIND_MARGIN, set(LINE, MARGIN), set(HYSTERESIS, 0),
    load(TIDE), shift_left(63), unless_negative, load(MARGIN), negate, store(LINE), end_if,
  end_if,
  if_judged,
    begin_loop,
      set(Z, MILD),
      POWER, ask(get(LONG_CUBES)), absolute, divide(Y), store(X), multiply(X),
      multiply(LONG_COUNT), shift_left(3), divide(Y), one(get(EXCESS)), shift_left(1), add(PEAKED),
      subtract(SUM), if_negative, set(Z, SPARSE), end_if,
      load(SUM), subtract(LINE), store(X),
      ask(GET_POLARITY), if_negative, load(X), subtract(HYSTERESIS), store(X), end_if,
      load(X), if_negative, set(Z, FLAT), end_if,
      load(Z), tell(PUT_KIND),
    next_neuron,
  end_if
};

localparam START_NEXT_TRACE = {
  begin_loop,
    LESS_BOOST, add(K), store(Y),
    load(TRACE_BITS - 1), subtract(Y), at_most(TRACE_BITS - 1), at_least(0), tell(LIMIT_KEPT),
    load(Y), at_most(0), add(14), power_of_two, tell(LOWER_KEPT),
    load(Y), at_least(0), power_of_two, tell(TRACE_FROM_VOICE),
  next_neuron
};

localparam UPDATE = {
  DROP_RADIAL_PART, AGREE_ON_SCALE, VOICE_GRADIENTS,
  PLAY_GRADIENTS,
  FIND_FLOOR, MOVE_BY_RPROP, SET_CARRY_ASIDE,
  SETTLE,
  SURVEY, ADVANCE, CHOOSE_KINDS,
  START_NEXT_TRACE,
  raise(UPDATE_COUNT, 1)
};

// The end of a window -----------------------------------------------------------------------------

// S - (S >> Y) + the window's sum
function automatic [10*INSTRUCTION_BITS-1:0] fade(input [3:0] long_run, input [3:0] recent);
  fade = {ask(get(long_run)), shift_right(Y), store(X), load(SUM), one(get(recent)), subtract(X),
          add(SUM), tell(put(long_run))};
endfunction

localparam GATHER_MOMENTS = {
  set(Y, 6), load(AGE), subtract(ANNEAL), if_negative, set(Y, 4), end_if,
  load(LONG_COUNT), shift_right(Y), store(X),
  WINDOW_SAMPLE, add(LONG_COUNT), subtract(X), store(LONG_COUNT),
  begin_loop,
    fade(LONG_SQUARES, WINDOW_SQUARES), fade(LONG_CUBES, WINDOW_CUBES),
    fade(LONG_FOURTHS, WINDOW_FOURTHS),
  next_neuron
};

localparam END_WINDOW = {
  load(WINDOW > 1 ? 0 : -1), subtract(MOVED),
  unless_negative,
    begin_loop, all(CLEAR_TRACE), next_turn,
    raise(STILL_WINDOWS, 1), set(WAITED, 0),
  end_if,
  if_negative,
    GATHER_MOMENTS,
    raise(WAITED, 1), subtract(SPAN), unless_negative, UPDATE, end_if,
  end_if,
  begin_loop,
    all(clear(WINDOW_SQUARES)), then_all(clear(WINDOW_CUBES)), then_all(clear(WINDOW_FOURTHS)),
  next_turn,
  COLLECT_CLIPS,
  raise(WINDOW_COUNT, 1), raise(PATCH_COUNT, POSITION), set(POSITION, 0), store(UNCOUNTED)
};

localparam PROGRAM = {
  EXCHANGE_STATE,
  load(LONGEST), multiply(LONGEST), store(LONGEST_SQUARED),
  load(LONGEST), shift_left(15), store(LONGEST_WIDE),
  begin_loop,
    FIND_PHASE,
    begin_loop, ADMIT_PATCH, HEAR_PATCH, raise(POSITION, 1), subtract(WINDOW), while_negative,
    END_WINDOW,
    load(-1),
  while_negative
};
