// Gathers the next patch and its energy while the neurons work on the last. When the bus asks, it
// scales the patch and rounds it to the input format, after which it takes another.
module qcortex_intake (
    clock, reset, sample_valid, sample_ready, sample, full, complete, energy,
    admits, index, scale, admitted
);
  `include "sizes.svh"

  input clock, reset;
  input sample_valid;
  output sample_ready;
  input signed [15:0] sample;
  output reg full;  // it has a whole patch
  output complete;  // and its energy
  output reg [ENERGY_BITS-1:0] energy;

  input admits;
  input [INDEX_BITS-1:0] index;
  input [15:0] scale;  // up to 2^15
  output signed [15:0] admitted;  // four cycles after `admits`

  localparam [INDEX_BITS-1:0] LAST_INPUT = INDEX_BITS'(INPUTS - 1);
  localparam ROUNDED_BITS = 32 - INPUT_SHIFT > INPUT_BITS ? 32 - INPUT_SHIFT : INPUT_BITS;
  localparam signed [ROUNDED_BITS-1:0] TOP = ROUNDED_BITS'((1 << (INPUT_BITS - 1)) - 1);
  localparam signed [31:0] HALF = INPUT_ROUNDING == NEAREST ? 1 << (INPUT_SHIFT - 1) : 0;

  reg [INDEX_BITS-1:0] gathered;
  reg [2:1] squaring;  // which stages hold a sample
  reg scaling;
  wire takes = sample_valid && sample_ready;
  assign sample_ready = !full && !scaling && !reset;
  assign complete = full && squaring == 0;

  wire signed [15:0] stored;
  qcortex_memory #(16, INPUTS, INDEX_BITS) patch (clock, takes, gathered, sample, index, stored);

  // One multiplier squares and scales. The scale is negated, since only -2^15 fits in 16 bits.
  reg signed [15:0] a, b;
  reg signed [31:0] product;
  reg signed [ROUNDED_BITS-1:0] rounded;

  assign admitted = rounded > TOP ? 16'(TOP) : rounded < -TOP ? -(16'(TOP)) : 16'(rounded);

  always @(posedge clock) begin
    if (takes) gathered <= gathered == LAST_INPUT ? 0 : gathered + 1'b1;
    if (takes && gathered == LAST_INPUT) full <= 1;
    if (admits && index == LAST_INPUT) full <= 0;
    squaring <= {squaring[1], takes};
    scaling <= admits;

    a <= scaling ? stored : sample;
    b <= scaling ? -scale : sample;
    product <= a * b;
    if (squaring[2]) energy <= energy + ENERGY_BITS'(product[30:0]);
    if (scaling) energy <= 0;
    rounded <= ROUNDED_BITS'((HALF - product) >>> INPUT_SHIFT);

    if (reset) {full, gathered, squaring, energy} <= 0;
  end
endmodule
