// Sends out the responses of a turn, seat by seat, while the neurons accumulate.
module qcortex_outlet (clock, reset, responded, last_turn, seat, response_valid, response_ready);
  `include "sizes.svh"

  input clock, reset;
  input responded, last_turn;
  output reg [SEAT_BITS-1:0] seat;  // whose response is on offer
  output reg response_valid;
  input response_ready;

  reg [SEAT_BITS-1:0] last_seat;

  always @(posedge clock) begin
    if (responded) begin
      response_valid <= 1;
      seat <= 0;
      last_seat <= last_turn ? SEAT_BITS'(LAST_TURN_NEURONS - 1) : SEAT_BITS'(PHYSICAL_NEURONS - 1);
    end else if (response_valid && response_ready) begin
      if (seat == last_seat) response_valid <= 0;
      else seat <= seat + 1'b1;
    end
    if (reset) response_valid <= 0;
  end
endmodule
