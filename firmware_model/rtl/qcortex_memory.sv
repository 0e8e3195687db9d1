// A memory with one port to write and one to read. What is read appears a cycle later.
// The design never uses a value read in the cycle of its writing, so any block RAM will do.
module qcortex_memory #(
    parameter BITS = 16,
    parameter WORDS = 256,
    parameter ADDRESS_BITS = 8
) (
    input clock,
    input write,
    input [ADDRESS_BITS-1:0] write_address,
    input [BITS-1:0] written,
    input [ADDRESS_BITS-1:0] read_address,
    output reg [BITS-1:0] read
);
  (* no_rw_check *) reg [BITS-1:0] words[0:WORDS-1];

  always @(posedge clock) begin
    if (write) words[write_address] <= written;
    read <= words[read_address];
  end
endmodule
