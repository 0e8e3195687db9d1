// Runs program.svh: the order of events, and all the arithmetic that is done once for a patch, an
// update or a neuron rather than for each synapse.
module qcortex_sequencer (
    clock, reset, start, order, who, said, count, loop, loop_ends, free, drained, may_hold,
    full, complete, energy, sum, first, moved, sets_moved, new_moved, clips, clipped_target,
    state_request, state_valid, state_ready, state_in, state_out
);
  `include "sizes.svh"
  `include "instructions.svh"
  `include "program.svh"

  input clock, reset;

  // The bus
  output start;
  output [ORDER_BITS-1:0] order;
  output [1:0] who;
  output reg signed [31:0] said;
  output count;
  output [1:0] loop;
  input loop_ends, free, drained, may_hold;

  // The ports
  input full, complete;
  input [ENERGY_BITS-1:0] energy;
  input signed [SUM_BITS-1:0] sum;
  input signed [INPUT_BITS-1:0] first;
  input moved;
  output sets_moved, new_moved;
  input [SEAT_BITS:0] clips;  // how many neurons are writing a saturated value
  input [4:0] clipped_target;

  input state_request, state_ready, state_in;
  output state_valid, state_out;

  // The program -----------------------------------------------------------------------------------

  localparam LENGTH = $bits(PROGRAM) / INSTRUCTION_BITS, LINE_BITS = $clog2(LENGTH);

  reg [INSTRUCTION_BITS-1:0] lines[0:LENGTH-1];
  integer k;
  initial
    for (k = 0; k < LENGTH; k = k + 1)
      lines[k] = PROGRAM[(LENGTH-1-k)*INSTRUCTION_BITS+:INSTRUCTION_BITS];

  reg [LINE_BITS-1:0] line;
  reg [4:0] code;
  reg [ORDER_BITS-1:0] argument;
  reg looked_up;  // whether the instruction has stood for a cycle, so that its variable is read
  reg [2:0] skipping;  // the number of ENDs to pass before anything is done
  reg [4*LINE_BITS-1:0] loops;  // a stack of the lines at which they begin

  // Operands --------------------------------------------------------------------------------------

  wire busy;
  wire [63:0] value;
  reg [63:0] variable;
  wire is_variable = argument[31:30] == VARIABLE[31:30], is_port = argument[31:30] == PORT[31:30];
  wire [2:0] port = argument[2:0];
  reg [CLIP_BITS-1:0] response_clips, trace_clips, weight_clips;

  wire [5:0] reversed = {value[0], value[1], value[2], value[3], value[4], value[5]};
  wire signed [6:0] dither = {reversed, 1'b1} ^ 7'd64;  // 2 x reversed - 63

  reg [63:0] operand;
  always @*
    if (is_variable) operand = variable;
    else if (!is_port) operand = 64'($signed(argument[31:0]));
    else
      case (port)
        ENERGY[2:0]: operand = 64'(energy);
        DITHER[2:0]: operand = 64'(dither) <<< (RESPONSE_SHIFT + 1) >>> 7;
        MOVED[2:0]: operand = 64'(moved);
        FIRST_PATCH[2:0]: operand = 64'(first);
        NEW_RESPONSE_CLIPS[2:0]: operand = 64'(response_clips);
        NEW_TRACE_CLIPS[2:0]: operand = 64'(trace_clips);
        NEW_WEIGHT_CLIPS[2:0]: operand = 64'(weight_clips);
        default: operand = 64'(sum);
      endcase

  // One instruction -------------------------------------------------------------------------------

  wire computes = code < STORE;
  wire orders =
      code == ORDER_ALL || code == ORDER_NEXT || code == ORDER_ONE || code == ORDER_SPEAKER;
  wire port_ready = !is_port || port < SUM[2:0] || drained;
  wire asked_for_state = state_request && !full;

  reg ready;
  always @*
    case (code)
      ORDER_NEXT: ready = free && may_hold;
      ORDER_ALL, ORDER_ONE, ORDER_SPEAKER: ready = drained && may_hold;
      DRAIN: ready = drained;
      SAY: ready = drained && !busy;
      AWAIT: ready = complete || asked_for_state;
      IF_BELOW, IF_NOT_BELOW, WHILE_BELOW: ready = !busy;
      END, BEGIN, NEXT: ready = 1;
      default: ready = !busy && port_ready && (looked_up || !is_variable || code == STORE);
    endcase

  wire acts = ready && skipping == 0 && !reset;
  wire advances = ready || skipping != 0;
  wire closes = code == WHILE_BELOW || code == NEXT;
  wire repeats = acts && (code == WHILE_BELOW && value[63] || code == NEXT && !loop_ends);
  wire tests = code == IF_BELOW || code == IF_NOT_BELOW;

  wire [LINE_BITS-1:0] following = line + 1'b1;
  wire [LINE_BITS-1:0] next_line = reset || acts && code == AWAIT && !complete ? 0 :
                                   repeats ? loops[LINE_BITS-1:0] : advances ? following : line;

  always @(posedge clock) begin
    {code, argument} <= lines[next_line];
    line <= next_line;
    looked_up <= !advances && !reset;
    if (acts && code == BEGIN) loops <= {loops[3*LINE_BITS-1:0], following};
    if (acts && closes && !repeats) loops <= loops >> LINE_BITS;
    if (tests && (skipping != 0 || ready && value[63] != (code == IF_BELOW)))
      skipping <= skipping + 1'b1;
    if (code == END && skipping != 0) skipping <= skipping - 1'b1;
    if (acts && code == SAY) said <= value[31:0];
    if (reset) skipping <= 0;
  end

  assign start = acts && orders;
  assign order = argument;
  assign who = code == ORDER_ONE ? ONE_NEURON : code == ORDER_SPEAKER ? THE_SPEAKER : WHOLE_TURN;
  assign count = acts && code == NEXT;
  assign loop = argument[1:0];
  assign sets_moved = acts && code == STORE && is_port;
  assign new_moved = value[0];
  assign state_out = value[0];

  qcortex_serial_unit serial_unit (
      .clock, .reset, .start(acts && computes), .next_operation(code), .next_operand(operand),
      .busy, .value, .scan_valid(state_valid), .scan_ready(state_ready), .scan_in(state_in));

  reg [63:0] variables[0:63];
  always @(posedge clock)
    if (acts && code == STORE && is_variable) variables[argument[5:0]] <= value;
    else variable <= variables[argument[5:0]];

  // Saturations -----------------------------------------------------------------------------------

  wire reads_port = acts && computes && is_port;

  always @(posedge clock) begin
    if (clipped_target == TO_RESPONSE) response_clips <= response_clips + CLIP_BITS'(clips);
    if (clipped_target == TO_COUNTED_TRACE) trace_clips <= trace_clips + CLIP_BITS'(clips);
    if (clipped_target == TO_WEIGHT) weight_clips <= weight_clips + CLIP_BITS'(clips);
    if (reset || reads_port && port == NEW_RESPONSE_CLIPS[2:0]) response_clips <= 0;
    if (reset || reads_port && port == NEW_TRACE_CLIPS[2:0]) trace_clips <= 0;
    if (reset || reads_port && port == NEW_WEIGHT_CLIPS[2:0]) weight_clips <= 0;
  end
endmodule
