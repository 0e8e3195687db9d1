// A layer of neurons that learns from a stream, with the bits of docs/arithmetic.md.
//
// Each stream moves a value on a rising edge at which its valid and its ready are both high.
//
//   sample    INPUTS to a patch, white, with 8 fraction bits
//   response  NEURONS to a patch, in order
//   state     The state section of a checkpoint, less its CRC, lowest bit first. For each bit that
//             leaves, one comes in: tie state_in to state_out in order only to read. The exchange
//             takes place after a reset, and when state_request is high and no whole patch waits.
//
// The reset is synchronous, and must last for two cycles.
module qcortex_layer (
    clock, reset, sample_valid, sample_ready, sample, response_valid, response_ready, response,
    state_request, state_valid, state_ready, state_in, state_out
);
  `include "sizes.svh"

  input clock, reset;
  input sample_valid;
  output sample_ready;
  input signed [15:0] sample;
  output response_valid;
  input response_ready;
  output signed [RESPONSE_BITS-1:0] response;
  input state_request;
  output state_valid;
  input state_ready, state_in;
  output state_out;

  // Between the sequencer and the bus
  wire start, count, loop_ends, free, drained, may_hold;
  wire [ORDER_BITS-1:0] order;
  wire [1:0] who, loop;
  wire signed [31:0] said;

  // The bus, as the neurons hear it
  wire [ADDRESS_BITS-1:0] address, write_address;
  wire [TURN_BITS-1:0] turn;
  wire signed [31:0] word;
  wire [3:0] a_source, b_source, c_source, rounding, shift;
  wire [4:0] target;
  wire [30:0] limit;
  wire [SEAT_BITS-1:0] speaker_seat, seat;
  wire own, adds, continues, writes, whole_turn, last_turn;

  // The intake, and the watch for still windows
  wire [INDEX_BITS-1:0] index, hears;
  wire full, complete, admits, watches, remembers, moved, sets_moved, new_moved;
  wire [ENERGY_BITS-1:0] energy;
  wire signed [15:0] admitted;
  wire signed [INPUT_BITS-1:0] first;

  // What the neurons give back
  wire signed [SUM_BITS-1:0] sums[0:PHYSICAL_NEURONS-1];
  wire [RESPONSE_BITS-1:0] responses[0:PHYSICAL_NEURONS-1];
  wire [PHYSICAL_NEURONS-1:0] clipped;
  wire [SEAT_BITS-1:0] reporter, responder;
  wire signed [SUM_BITS-1:0] sum = sums[reporter];
  assign response = responses[responder];

  reg [SEAT_BITS:0] clips;
  integer k;
  always @* begin
    clips = 0;
    for (k = 0; k < PHYSICAL_NEURONS; k = k + 1) clips = clips + (SEAT_BITS + 1)'(clipped[k]);
  end

  genvar n;
  for (n = 0; n < PHYSICAL_NEURONS; n = n + 1) begin : neurons
    qcortex_neuron #(.SEAT(n)) neuron (
        .*, .sum(sums[n]), .response(responses[n]), .clipped(clipped[n]));
  end

  qcortex_sequencer sequencer (.*, .clipped_target(target));
  qcortex_bus bus (.*, .outlet_busy(response_valid), .spoken(sum[15:0]));
  qcortex_intake intake (.*, .scale(said[15:0]));
  qcortex_stillness stillness (.*, .element(word[INPUT_BITS-1:0]), .sets(sets_moved));
  qcortex_outlet outlet (.*, .responded(writes && target == TO_RESPONSE), .seat(responder));
endmodule
