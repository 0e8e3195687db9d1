// Listens to the bus for a patch that strays from the first of its window.
module qcortex_stillness (
    clock, index, hears, element, watches, remembers, first, sets, new_moved, moved
);
  `include "sizes.svh"

  input clock;
  input [INDEX_BITS-1:0] index;
  // A cycle later
  input [INDEX_BITS-1:0] hears;
  input signed [INPUT_BITS-1:0] element;
  input watches, remembers;
  output signed [INPUT_BITS-1:0] first;

  input sets, new_moved;
  output reg moved;

  localparam BITS = INPUT_BITS < 8 ? 8 : INPUT_BITS + 1;
  localparam signed [BITS-1:0] TOLERANCE = BITS'((1 << INPUT_FRACTION) / 4);

  qcortex_memory #(INPUT_BITS, INPUTS, INDEX_BITS) first_patch (
      clock, remembers, hears, element, index, first);

  reg signed [BITS-1:0] difference;
  reg compares;

  always @(posedge clock) begin
    difference <= BITS'(element) - BITS'(first);
    compares <= watches;
    if (compares && (difference > TOLERANCE || difference < -TOLERANCE)) moved <= 1;
    if (sets) moved <= new_moved;
  end
endmodule
