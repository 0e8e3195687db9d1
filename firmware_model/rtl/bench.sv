// Loads the first of the golden states, presents the samples, and checks every response and the
// state after each window. Both streams stall at random. A difference ends it with $fatal.
module bench;
  `include "settings.vh"

  localparam PATCHES = WINDOWS * WINDOW - FIRST_POSITION;

  reg [15:0] samples[0:PATCHES*INPUTS-1];
  reg [RESPONSE_BITS-1:0] responses[0:PATCHES*NEURONS-1];
  reg [7:0] states[0:(WINDOWS+1)*STATE_BYTES-1];

  reg clock = 0, reset = 1;
  reg sample_valid = 0, response_ready = 0, state_ready = 0;
  wire sample_ready, response_valid, state_valid, state_out;
  wire [RESPONSE_BITS-1:0] response;

  integer sent = 0, received = 0, scanned = 0;  // samples, responses, and bits of this exchange
  integer window = 0;  // whose state is next to be exchanged
  integer patches = 0;  // that come before it
  integer cycles = 0, silence = 0;

  wire [15:0] sample = samples[sent];
  // Only the last state is read, unless the bench is run with +every_state.
  reg every_state;
  wire state_request = sent == patches * INPUTS && (every_state || window == WINDOWS);
  wire expected_bit = states[window*STATE_BYTES+scanned/8][scanned%8];
  wire state_in = window == 0 ? expected_bit : state_out;

  qcortex_layer layer (.*);

  initial begin
    $readmemh("samples.hex", samples);
    $readmemh("responses.hex", responses);
    $readmemh("states.hex", states);
    every_state = $test$plusargs("every_state") != 0;
    forever #1 clock = !clock;
  end

  // Each stream is by turns unhindered, fitful, and stopped for long enough to back up the layer.
  reg [31:0] noise = 32'h9e3779b9;
  reg [1:0] sample_mood = 0, response_mood = 0;
  function automatic willing(input [1:0] mood, input coin);
    willing = mood == 3 ? 0 : mood == 2 ? coin : 1;
  endfunction

  wire takes = sample_valid && sample_ready, gives = response_valid && response_ready;
  wire scans = state_valid && state_ready;
  wire exchanged = scans && scanned == 8 * STATE_BYTES - 1;
  wire passes_over = window > 0 && window < WINDOWS && !every_state;

  always @(posedge clock) begin
    cycles <= cycles + 1;
    reset <= cycles < 2;
    noise <= noise * 1664525 + 1013904223;
    if (cycles % 64 == 0) {sample_mood, response_mood} <= noise[31:28];
    if (takes || !sample_valid)
      sample_valid <= sent + 32'(takes) < patches * INPUTS && willing(sample_mood, noise[27]);
    response_ready <= willing(response_mood, noise[26]);
    state_ready <= noise[25:23] != 0;

    if (takes) sent <= sent + 1;
    if (gives && !reset) begin
      if (response !== responses[received])
        $fatal(1, "FAIL: patch %0d, neuron %0d responds %h, not %h", received / NEURONS,
               received % NEURONS, response, responses[received]);
      received <= received + 1;
    end
    if (scans && !reset) begin
      if (window > 0 && state_out !== expected_bit)
        $fatal(1, "FAIL: after %0d windows, byte %0d of the state differs", window, scanned / 8);
      scanned <= exchanged ? 0 : scanned + 1;
    end
    if (window <= WINDOWS && (exchanged || passes_over)) begin
      window <= window + 1;
      if (window < WINDOWS) patches <= (window + 1) * WINDOW - FIRST_POSITION;
    end
    if (window > WINDOWS && received == PATCHES * NEURONS) begin
      $display("PASS: %0d patches in %0d windows", PATCHES, WINDOWS);
      $finish;
    end

    // An update of 24 passes is the longest that the layer keeps silent.
    silence <= takes || gives || scans ? 0 : silence + 1;
    if (silence / 100 > NEURONS * ((NEURONS + 20) * (INPUTS + 20)))
      $fatal(1, "FAIL: the layer has stopped, after %0d responses", received);
  end
endmodule
