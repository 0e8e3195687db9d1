// The layer's one scalar: 64 bits, and one adder. Products, quotients and roots take a cycle for
// each bit of the value: 32 if it is that short, else 64.
module qcortex_serial_unit (
    input clock,
    input reset,
    input start,
    input [4:0] next_operation,
    input [63:0] next_operand,
    output reg busy,
    output reg [63:0] value,

    output scan_valid,
    input scan_ready,
    input scan_in  // the bit that leaves is value[0]
);
  `include "instructions.svh"

  reg [4:0] operation;
  reg [63:0] operand;  // a root grows here, above two bits that make it the next trial
  reg [63:0] rest;  // the product so far, or the remainder, which is not restored when negative
  reg [5:0] steps;  // still to come after this one
  reg hurrying;  // whether to begin by passing over 32 zeros
  reg deciding;  // whether to end by loading the operand

  // The adder is the longest path of the design, so what steers it is settled a cycle ahead.
  reg serial, brings_down, from_zero, muted, subtracts;
  wire [63:0] left = serial ? {rest[62:0], brings_down && value[63]} : from_zero ? 0 : value;
  wire [63:0] right = (muted ? 0 : operand) ^ {64{subtracts}};
  wire [63:0] total = left + right + 64'(subtracts);

  wire bitwise = next_operation == MULTIPLY || next_operation == DIVIDE || next_operation == ROOT;
  wire compares = next_operation == AT_LEAST || next_operation == AT_MOST;
  wire counted =
      next_operation == SHIFT_LEFT || next_operation == SHIFT_RIGHT || next_operation == SCAN;
  wire is_short = value[63:32] == 0;
  wire top_bit = is_short ? value[31] : value[63];
  wire decides = operation == AT_LEAST || operation == AT_MOST || operation == ROOT;

  assign scan_valid = busy && operation == SCAN;

  always @(posedge clock) begin
    if (!busy) begin  // it gets ready for whatever is next, so that `start` has little to decide
      operation <= next_operation;
      operand <= next_operand;
      rest <= 0;
      busy <= start && (!counted || next_operand[6:0] != 0);
      steps <= counted ? next_operand[5:0] - 1'b1 : bitwise ? 63 : 0;
      hurrying <= bitwise && is_short;
      serial <= bitwise;
      brings_down <= next_operation != MULTIPLY;
      from_zero <= next_operation == LOAD;
      muted <= next_operation == ROOT || next_operation == MULTIPLY && !top_bit;
      subtracts <= next_operation == SUBTRACT || next_operation == DIVIDE || compares;
    end else if (hurrying) begin
      {hurrying, steps, value} <= {1'b0, 6'd31, value << 32};
    end else if (deciding) begin
      if (operation == ROOT || rest[63] == (operation == AT_LEAST)) busy <= 1;
      else busy <= 0;  // also while a simulator has no value for `rest`
      operation <= LOAD;
      from_zero <= 1;
      {steps, deciding, serial, muted, subtracts} <= 0;
    end else if (!scan_valid || scan_ready) begin
      rest <= total;
      steps <= steps - 1'b1;
      if (steps == 0) {busy, deciding} <= {2{decides}};
      case (operation)
        LOAD, ADD, SUBTRACT: value <= total;
        MULTIPLY: {value, muted} <= {steps == 0 ? total : value << 1, !value[62]};
        DIVIDE: {value, subtracts} <= {value[62:0], {2{!total[63]}}};
        ROOT: begin
          // It brings down two bits for each of its own, of which only the first 16 count.
          {value, muted, subtracts} <= {value << 1, !muted, muted && !total[63]};
          if (!muted)
            operand[25:1] <= {operand[24:2], !total[63] && operand[25:17] == 0, total[63]};
        end
        SHIFT_LEFT: value <= value << 1;
        SHIFT_RIGHT: value <= {value[63], value[63:1]};
        SCAN: value <= {scan_in, value[63:1]};
        default: ;
      endcase
    end
    if (reset) {busy, deciding} <= 0;
  end
endmodule
