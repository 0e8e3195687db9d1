// One physical neuron, which serves TURNS of the layer's. It owns their synapses, and hears only
// the bus. Each beat of the bus passes through seven stages, a cycle apart:
//
//     0 read   1 choose a, b, c   2 multiply   3 add   4 shift   5 saturate   6 write
//
// The bus gives each part of an order (orders.svh) at the stage that needs it.
module qcortex_neuron (
    clock, address, turn, word, a_source, b_source, c_source, rounding, own, speaker_seat,
    adds, continues, shift, limit, writes, target, write_address, whole_turn, last_turn, seat,
    sum, response, clipped
);
  parameter SEAT = 0;  // its place among the physical neurons
  `include "sizes.svh"

  input clock;
  // Stage 0
  input [ADDRESS_BITS-1:0] address;
  input [TURN_BITS-1:0] turn;
  // Stage 1
  input signed [31:0] word;
  input [3:0] a_source, b_source, c_source;
  input [3:0] rounding;  // the shift, ahead of time
  input own;  // whether the speaker is of this turn
  input [SEAT_BITS-1:0] speaker_seat;
  // Stages 3, 4 and 5
  input adds, continues;
  input [3:0] shift;
  input [30:0] limit;
  // Stage 6
  input writes;
  input [4:0] target;
  input [ADDRESS_BITS-1:0] write_address;
  input whole_turn, last_turn;
  input [SEAT_BITS-1:0] seat;

  output reg signed [SUM_BITS-1:0] sum;  // stands until the next beat
  output [RESPONSE_BITS-1:0] response;
  output clipped;  // whether what it is writing has saturated

  localparam SYNAPSES = TURNS * INPUTS;
  localparam STEP_WIDTH = STEP_BITS < 15 ? STEP_BITS - 1 : 14;  // steps are positive, and <= 1/2

  // The memories ----------------------------------------------------------------------------------

  wire selected = whole_turn ? !last_turn || SEAT < LAST_TURN_NEURONS : seat == SEAT_BITS'(SEAT);
  wire writing = writes && selected;
  reg signed [31:0] result;
  wire [STEP_WIDTH+1:0] adapted;

  wire signed [WEIGHT_BITS-1:0] stored_weight;
  wire [STEP_WIDTH+1:0] step_and_sign;  // 4 x step + last + 1
  wire signed [31:0] trace;  // during an update it holds the gradient, whatever the trace's format
  wire signed [15:0] voice;
  wire signed [31:0] tally;

  wire [SYNAPSE_ADDRESS_BITS-1:0] from = address[SYNAPSE_ADDRESS_BITS-1:0];
  wire [SYNAPSE_ADDRESS_BITS-1:0] to = write_address[SYNAPSE_ADDRESS_BITS-1:0];

  qcortex_memory #(WEIGHT_BITS, SYNAPSES, SYNAPSE_ADDRESS_BITS) weights (
      clock, writing && target == TO_WEIGHT, to, result[WEIGHT_BITS-1:0], from, stored_weight);
  qcortex_memory #(STEP_WIDTH + 2, SYNAPSES, SYNAPSE_ADDRESS_BITS) steps (
      clock, writing && (target == TO_STEP || target == TO_STEP_AND_SIGN), to,
      target == TO_STEP ? adapted : result[STEP_WIDTH+1:0], from, step_and_sign);
  qcortex_memory #(32, SYNAPSES, SYNAPSE_ADDRESS_BITS) traces (
      clock, writing && (target == TO_TRACE || target == TO_COUNTED_TRACE), to, result, from,
      trace);
  qcortex_memory #(16, SYNAPSES, SYNAPSE_ADDRESS_BITS) voices (
      clock, writing && target == TO_VOICE, to, result[15:0], from, voice);
  qcortex_memory #(32, TURNS << TALLY_INDEX_BITS, TALLY_ADDRESS_BITS) tallies (
      clock, writing && target == TO_TALLY, write_address[TALLY_ADDRESS_BITS-1:0], result,
      address[TALLY_ADDRESS_BITS-1:0], tally);

  // What it holds for the present turn ------------------------------------------------------------

  // Halves, rounds to nearest, and saturates at 127.
  function automatic signed [7:0] as_byte(input signed [9:0] halves);
    reg signed [10:0] whole;
    whole = (11'(halves) + 11'sd1) >>> 1;
    as_byte = whole > 127 ? 8'sd127 : whole < -127 ? -8'sd127 : whole[7:0];
  endfunction

  reg [2*TURNS-1:0] kinds;
  reg [1:0] kind;
  wire descends = kind == FLAT, at_half_gain = SHAPED && kind == MILD;

  reg signed [31:0] held;
  reg signed [7:0] sensed;
  reg [8:0] square;
  reg signed [DRIVE_BITS-1:0] drive;
  assign response = held[RESPONSE_BITS-1:0];

  // The table of a flat neuron follows that of the objective.
  localparam TABLE_SIZE = 1 << RESPONSE_BITS, TABLE_ADDRESS_BITS = RESPONSE_BITS + (SHAPED ? 1 : 0);
  reg [DRIVE_BITS-1:0] drives[0:(1<<TABLE_ADDRESS_BITS)-1];
  initial $readmemh("table.hex", drives, 0, TABLE_SIZE - 1);
  if (SHAPED) begin : flat_table
    initial $readmemh("cubes.hex", drives, TABLE_SIZE, 2 * TABLE_SIZE - 1);
  end

  always @(posedge clock) begin
    kind <= kinds[2*turn+:2];
    drive <= drives[TABLE_ADDRESS_BITS'({descends, response})];
    if (writing)
      case (target)
        TO_HELD, TO_RESPONSE: held <= result;
        TO_SENSED: sensed <= as_byte(result[9:0]);
        TO_SQUARE: square <= result[8:0];
        TO_KIND: kinds[2*turn+:2] <= result[1:0];
        default: ;
      endcase
  end

  // RPROP -----------------------------------------------------------------------------------------

  localparam GROWN = (GROWTH + 512) >> 10, SHRUNK = (SHRINK + 512) >> 10, SAME = 1 << 14;
  localparam STEP_HALF = STEP_ROUNDING == NEAREST ? 1 << 13 : 0;
  // The least step that its factor makes larger.
  localparam GROWS_FROM = GROWN == SAME ? 0 : (GROWN - STEP_HALF - 1) / (GROWN - SAME);
  localparam MOVE_UNIT = 1 << (28 - STEP_FRACTION);
  localparam [1:0] DOWNWARD = 0, RESTING = 1, UPWARD = 2;

  wire [STEP_WIDTH-1:0] step = step_and_sign[STEP_WIDTH+1:2];
  wire [1:0] last = step_and_sign[1:0];
  wire [1:0] direction = voice[1:0] + 2'd1;
  wire agrees = direction == last && last != RESTING;
  wire reverses = direction != last && direction != RESTING && last != RESTING;
  wire nudged = agrees && $signed(32'(step)) < GROWS_FROM;

  wire [1:0] next_last;
  qcortex_delay #(2, 5) to_write (
      clock, reverses && !REVERSAL_MOVES ? RESTING : direction, next_last);

  wire [STEP_WIDTH-1:0] floor = word[STEP_WIDTH-1:0];
  wire too_small = result[14:0] < 15'(floor), too_large = result[14:0] > 15'(STEP_CEILING);
  assign adapted = {
    too_small ? floor : too_large ? STEP_WIDTH'(STEP_CEILING) : result[STEP_WIDTH-1:0], next_last
  };

  function automatic signed [31:0] move_unit(input [1:0] way);
    move_unit = way == UPWARD ? MOVE_UNIT : way == DOWNWARD ? -MOVE_UNIT : 0;
  endfunction

  // 1: choose -------------------------------------------------------------------------------------

  function automatic [SUM_BITS-1:0] half_of(input integer dropped, input integer mode);
    half_of = mode == NEAREST ? SUM_BITS'(1) << dropped >> 1 : 0;
  endfunction

  wire signed [15:0] weight = 16'(stored_weight) <<< (14 - WEIGHT_FRACTION);
  wire signed [TRACE_BITS-1:0] narrow_trace = trace[TRACE_BITS-1:0];

  reg [SUM_BITS-1:0] half;  // added so that the shift rounds to nearest
  reg signed [31:0] a;
  reg signed [15:0] b;
  reg signed [SUM_BITS-1:0] c;

  always @(posedge clock) begin
    case (a_source)
      A_WORD: a <= word;
      A_HELD: a <= held;
      A_DRIVE: a <= 32'(drive);
      A_TRACE: a <= trace;
      A_COARSE: a <= trace >>> 5;
      A_WEIGHT: a <= 32'(weight);
      A_POLARITY: a <= descends ? -1 : 1;
      A_FACTOR: a <= agrees && !nudged ? GROWN : reverses ? SHRUNK : SAME;
      A_MOVE: a <= move_unit(last);
      A_UNDO: a <= REVERSAL_UNDOES && reverses ? move_unit(direction) : 0;
      A_KIND: a <= 32'(kind);
      A_OFFSET: a <= at_half_gain ? word : word >>> 1;
      A_SENSED: a <= 32'(sensed) <<< 9;
      A_SQUARE: a <= 32'(square);
      default: a <= 1;
    endcase
    case (b_source)
      B_ONE: b <= 1;
      B_MINUS_ONE: b <= -1;
      B_WORD: b <= word[15:0];
      B_HELD: b <= held[15:0];
      B_HELD_SIGN: b <= held < 0 ? -1 : 1;
      B_WEIGHT: b <= weight;
      B_RESPONDER: b <= BYTE_WEIGHTS != 0 ? 16'(as_byte(weight[15:6])) <<< 7 : weight;
      B_VOICE: b <= voice;
      B_STEP: b <= 16'(step);
      B_STEP_AND_SIGN: b <= 16'(step_and_sign);
      B_POLARITY: b <= descends ? -1 : 1;
      B_COARSE_HIGH: b <= 16'(trace[30:18]);
      B_COARSE_LOW: b <= 16'(trace[17:5]);
      B_SENSED: b <= 16'(sensed);
      B_SQUARE: b <= 16'(square);
      default: b <= 0;
    endcase
    case (c_source)
      C_OVERLAP: c <= own && speaker_seat == SEAT_BITS'(SEAT) ? -(SUM_BITS'(1) << 28) : 0;
      C_TALLY: c <= SUM_BITS'(tally);
      C_TRACE: c <= SUM_BITS'(trace);
      C_FINE_TRACE: c <= SUM_BITS'(narrow_trace) <<< TRACE_SHIFT;
      C_WIDE_TRACE: c <= SUM_BITS'(trace) <<< 14;
      C_WIDE_WEIGHT: c <= SUM_BITS'(weight) <<< 14;
      C_NUDGE: c <= nudged ? SUM_BITS'(SAME) : 0;
      default: c <= 0;
    endcase
    case (rounding)
      NEAR_14: half <= half_of(14, NEAREST);
      NEAR_15: half <= half_of(15, NEAREST);
      AS_TRACE: half <= half_of(TRACE_SHIFT, TRACE_ROUNDING);
      AS_STEP: half <= half_of(14, STEP_ROUNDING);
      AS_WEIGHT: half <= half_of(WEIGHT_SHIFT, WEIGHT_ROUNDING);
      AS_HALVED_WEIGHT: half <= weight < 0 ? half_of(WEIGHT_SHIFT, NEAREST) : 0;
      default: half <= 0;
    endcase
  end

  // 2: multiply, and 3: add -----------------------------------------------------------------------

  reg signed [47:0] product;
  reg signed [SUM_BITS-1:0] addend;

  // A trace so narrow that one product can exceed it saturates each product too.
  localparam TERMS_SATURATE = INPUT_BITS + DRIVE_BITS - 1 > TRACE_BITS + TRACE_SHIFT - 1;
  localparam signed [47:0] TERM_TOP = ((48'sd1 << (TRACE_BITS - 1)) - 1) << TRACE_SHIFT;
  reg [1:0] is_term;
  wire bounded = TERMS_SATURATE && is_term[1];
  wire signed [47:0] term = bounded && product > TERM_TOP  ? TERM_TOP :
                            bounded && product < -TERM_TOP ? -TERM_TOP : product;

  always @(posedge clock) begin
    is_term <= {is_term[0], c_source == C_FINE_TRACE};
    product <= 48'(a) * 48'(b);
    addend <= c | half;  // wherever it rounds, c's low bits are clear
    if (adds) sum <= (continues ? sum : addend) + SUM_BITS'(term);
  end

  // 4: shift, and 5: saturate ---------------------------------------------------------------------

  reg signed [SUM_BITS-1:0] shifted;
  reg saturated;

  // The limit is all ones, so masks do the work of two wide comparisons.
  wire [SUM_BITS-1:0] kept = SUM_BITS'(limit);
  wire below = shifted[SUM_BITS-1];
  wire beyond = ((below ? ~shifted : shifted) & ~kept) != 0 || below && (shifted & kept) == 0;
  wire [31:0] bound = below && limit[0] ? ~{1'b0, limit} | 1 : {1'b0, limit};

  always @(posedge clock) begin
    case (shift)
      DOWN_14, NEAR_14, AS_STEP: shifted <= sum >>> 14;
      NEAR_15: shifted <= sum >>> 15;
      AS_RESPONSE: shifted <= at_half_gain ? sum >>> (RESPONSE_SHIFT + 1) : sum >>> RESPONSE_SHIFT;
      AS_SENSED: shifted <= sum >>> SENSED_SHIFT;
      AS_TRACE: shifted <= sum >>> TRACE_SHIFT;
      AS_WEIGHT, AS_HALVED_WEIGHT: shifted <= sum >>> WEIGHT_SHIFT;
      default: shifted <= sum;
    endcase
    result <= beyond ? bound : shifted[31:0];
    saturated <= beyond;
  end

  assign clipped = writing && saturated;
endmodule
