// Gives out what it was given CYCLES cycles ago. CYCLES is at least 2.
module qcortex_delay #(
    parameter BITS = 1,
    parameter CYCLES = 2
) (
    input clock,
    input [BITS-1:0] early,
    output [BITS-1:0] late
);
  reg [CYCLES*BITS-1:0] line;

  always @(posedge clock) line <= {line[(CYCLES-1)*BITS-1:0], early};
  assign late = line[CYCLES*BITS-1-:BITS];
endmodule
