// Turns each of the sequencer's orders into beats, one a cycle, for the neurons' pipeline. It
// counts the sequencer's loops, and holds the two rows that are broadcast: a probe and a carrier.
module qcortex_bus (
    clock, reset, start, order, who, said, count, loop, loop_ends, outlet_busy, free, drained,
    may_hold, admitted, spoken, reporter, index, admits, hears, watches, remembers,
    address, turn, word, a_source, b_source, c_source, rounding, own, speaker_seat, adds,
    continues, shift, limit, writes, target, write_address, whole_turn, last_turn, seat
);
  `include "sizes.svh"

  input clock, reset;

  // The sequencer
  input start;
  input [ORDER_BITS-1:0] order;
  input [1:0] who;
  input signed [31:0] said;  // changes only while the pipeline is drained
  input count;  // takes `loop` one further, or back to its start
  input [1:0] loop;
  output loop_ends;
  input outlet_busy;
  output free;  // an order may start now, on the heels of the last
  output drained;  // an order that starts now sees all that earlier ones wrote
  output may_hold;  // this order would not overwrite a response that has yet to leave

  // What goes into the rows, at stage 4
  input signed [15:0] admitted, spoken;
  output reg [SEAT_BITS-1:0] reporter;  // the neuron whose sum is heard

  // The intake at stage 0, and the watch for still windows at stage 1
  output reg [INDEX_BITS-1:0] index;
  output admits;
  output reg [INDEX_BITS-1:0] hears;
  output reg watches, remembers;

  // The neurons, as qcortex_neuron describes
  output reg [ADDRESS_BITS-1:0] address;
  output reg [TURN_BITS-1:0] turn;
  output signed [31:0] word;
  output reg [3:0] a_source, b_source, c_source;
  output reg [3:0] rounding;
  output reg own;
  output reg [SEAT_BITS-1:0] speaker_seat;
  output adds, continues;
  output [3:0] shift;
  output reg [30:0] limit;
  output writes;
  output [4:0] target;
  output [ADDRESS_BITS-1:0] write_address;
  output whole_turn, last_turn;
  output [SEAT_BITS-1:0] seat;

  // The loops -------------------------------------------------------------------------------------

  localparam [TURN_BITS-1:0] LAST_TURN = TURN_BITS'(TURNS - 1);
  localparam [INDEX_BITS-1:0] LAST_INPUT = INDEX_BITS'(INPUTS - 1);
  localparam PLACE_BITS = TURN_BITS + SEAT_BITS;
  localparam [PLACE_BITS-1:0] LAST_NEURON = {LAST_TURN, SEAT_BITS'(LAST_TURN_NEURONS - 1)};

  reg [TURN_BITS-1:0] present_turn, speaker_turn;
  reg [SEAT_BITS-1:0] present_seat;
  reg [INDEX_BITS-1:0] present_input;

  function automatic [PLACE_BITS-1:0] neuron_after(
      input [TURN_BITS-1:0] its_turn, input [SEAT_BITS-1:0] its_seat);
    neuron_after = its_seat == SEAT_BITS'(PHYSICAL_NEURONS - 1) ? {its_turn + 1'b1, SEAT_BITS'(0)}
                                                                : {its_turn, its_seat + 1'b1};
  endfunction

  assign loop_ends = loop == TURN    ? present_turn == LAST_TURN :
                     loop == NEURON  ? {present_turn, present_seat} == LAST_NEURON :
                     loop == SPEAKER ? {speaker_turn, speaker_seat} == LAST_NEURON :
                                       present_input == LAST_INPUT;

  always @(posedge clock) begin
    if (count)
      case (loop)
        TURN: present_turn <= loop_ends ? 0 : present_turn + 1'b1;
        NEURON:
        {present_turn, present_seat} <= loop_ends ? 0 : neuron_after(present_turn, present_seat);
        SPEAKER:
        {speaker_turn, speaker_seat} <= loop_ends ? 0 : neuron_after(speaker_turn, speaker_seat);
        INPUT: present_input <= loop_ends ? 0 : present_input + 1'b1;
      endcase
    if (reset) {present_turn, present_seat, speaker_turn, speaker_seat, present_input} <= 0;
  end

  // Stage 0: the beats of an order ----------------------------------------------------------------

  wire [3:0] place = order[ORDER_BITS-1-:4];
  wire [TURN_BITS-1:0] its_turn = who == THE_SPEAKER ? speaker_turn : present_turn;
  wire [INDEX_BITS-1:0] its_index = place == ROW ? 0 : present_input;

  reg beating, first, last, everyone;
  reg [1:0] heard;
  reg [3:0] a_from, b_from, c_from, drops;
  reg [4:0] keeps, goal;

  always @(posedge clock) begin
    first <= start;
    if (start) begin
      {heard, a_from, b_from, c_from, drops, keeps, goal} <= order[ORDER_BITS-5:0];
      everyone <= who == WHOLE_TURN;
      reporter <= who == THE_SPEAKER ? speaker_seat : present_seat;
      turn <= its_turn;
      index <= its_index;
      address <= place == ROW || place == ONE_INPUT
          ? ADDRESS_BITS'(its_turn) * ADDRESS_BITS'(INPUTS) + ADDRESS_BITS'(its_index)
          : ADDRESS_BITS'({its_turn, place[TALLY_INDEX_BITS-1:0]});
      last <= place != ROW || INPUTS == 1;
    end else if (!last) begin
      index <= index + 1'b1;
      address <= address + 1'b1;
      last <= index == LAST_INPUT - 1'b1;
    end
    beating <= start || !last;
    if (reset) {beating, last} <= 2'b01;
  end

  wire sums = c_from == C_SUM || c_from == C_OVERLAP;
  wire [4:0] digits_now = keeps == SAID_BITS - 1 ? said[4:0] : keeps;  // without the sign
  assign admits = beating && goal == TO_PATCH;

  reg [6:1] beats;  // which stages hold one
  assign free = last;
  assign drained = !beating && beats[5:1] == 0;
  assign may_hold = !outlet_busy || order[4:0] != TO_HELD && order[4:0] != TO_RESPONSE;

  // The later stages ------------------------------------------------------------------------------

  reg [1:0] carries;
  wire [4:0] digits;
  wire completes;

  always @(posedge clock) begin
    beats <= reset ? 0 : {beats[5:1], beating};
    {carries, a_source, b_source, c_source, rounding} <= {heard, a_from, b_from, c_from, drops};
    own <= turn == speaker_turn;
    hears <= index;
    watches <= beating && goal == TO_SENSED;
    remembers <= beating && goal == TO_FIRST_PATCH;
    limit <= ~({31 {1'b1}} << digits);
  end

  assign adds = beats[3];
  assign writes = beats[6] && completes;
  qcortex_delay #(1, 3) to_add (clock, sums && !first || c_from == C_MORE, continues);
  qcortex_delay #(9, 4) to_shift (clock, {drops, digits_now}, {shift, digits});
  qcortex_delay #(ADDRESS_BITS, 6) address_to_write (clock, address, write_address);
  qcortex_delay #(8 + SEAT_BITS, 6) order_to_write (
      clock, {last || !sums, goal, everyone, turn == LAST_TURN, reporter},
      {completes, target, whole_turn, last_turn, seat});

  // The rows --------------------------------------------------------------------------------------

  wire [4:0] filling;
  wire [INDEX_BITS-1:0] filled;
  qcortex_delay #(5 + INDEX_BITS, 4) to_fill (clock, {goal, index}, {filling, filled});

  wire signed [15:0] element;
  qcortex_memory #(16, 2 << INDEX_BITS, INDEX_BITS + 1) rows (
      clock, beats[4] && (filling == TO_PROBE || filling == TO_CARRIER || filling == TO_PATCH),
      {filling == TO_CARRIER, filled}, filling == TO_PATCH ? admitted : spoken,
      {heard == CARRIER, index}, element);

  assign word = carries == SAID ? said : 32'(element);
endmodule
