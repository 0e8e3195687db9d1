// The words in which program.svh is written. Each gives one or more instructions.

localparam INSTRUCTION_BITS = 37;

`define QCORTEX_WORD(name, opcode) \
  function automatic [INSTRUCTION_BITS-1:0] name(input [31:0] x); \
    name = {opcode, x}; \
  endfunction
`QCORTEX_WORD(load, LOAD)
`QCORTEX_WORD(add, ADD)
`QCORTEX_WORD(subtract, SUBTRACT)
`QCORTEX_WORD(at_least, AT_LEAST)
`QCORTEX_WORD(at_most, AT_MOST)
`QCORTEX_WORD(multiply, MULTIPLY)
`QCORTEX_WORD(divide, DIVIDE)
`QCORTEX_WORD(shift_left, SHIFT_LEFT)
`QCORTEX_WORD(shift_right, SHIFT_RIGHT)
`QCORTEX_WORD(scan, SCAN)
`QCORTEX_WORD(store, STORE)
`QCORTEX_WORD(all, ORDER_ALL)
`QCORTEX_WORD(then_all, ORDER_NEXT)
`QCORTEX_WORD(one, ORDER_ONE)
`QCORTEX_WORD(speaker, ORDER_SPEAKER)
`undef QCORTEX_WORD

localparam [INSTRUCTION_BITS-1:0]
    say = {SAY, 32'd0},
    drain = {DRAIN, 32'd0},
    await_patch = {AWAIT, 32'd0},
    if_negative = {IF_BELOW, 32'd0},
    unless_negative = {IF_NOT_BELOW, 32'd0},
    end_if = {END, 32'd0},
    begin_loop = {BEGIN, 32'd0},
    while_negative = {WHILE_BELOW, 32'd0},
    next_turn = {NEXT, 32'(TURN)},
    next_neuron = {NEXT, 32'(NEURON)},
    next_speaker = {NEXT, 32'(SPEAKER)},
    next_input = {NEXT, 32'(INPUT)};

localparam take_root = {ROOT, 32'd1, shift_right(2)};

function automatic [2*INSTRUCTION_BITS-1:0] set(input [31:0] variable_name, input [31:0] x);
  set = {load(x), store(variable_name)};
endfunction

function automatic [3*INSTRUCTION_BITS-1:0] raise(input [31:0] variable_name, input [31:0] x);
  raise = {load(variable_name), add(x), store(variable_name)};
endfunction

// Fetches a tally, or a part of the present synapse, from the present neuron.
function automatic [2*INSTRUCTION_BITS-1:0] ask(input [31:0] x);
  ask = {one(x), load(SUM)};
endfunction

function automatic [2*INSTRUCTION_BITS-1:0] tell(input [31:0] x);
  tell = {say, one(x)};
endfunction

// Swaps the value for a signed field of so many bits at the state port.
function automatic [2*INSTRUCTION_BITS-1:0] swap(input [31:0] field_bits);
  swap = {scan(field_bits), shift_right(64 - field_bits)};
endfunction

function automatic [4*INSTRUCTION_BITS-1:0] swap_variable(
    input [31:0] variable_name, input [31:0] field_bits);
  swap_variable = {load(variable_name), swap(field_bits), store(variable_name)};
endfunction

function automatic [3*INSTRUCTION_BITS-1:0] swap_counter(input [31:0] variable_name);
  swap_counter = {load(variable_name), scan(64), store(variable_name)};
endfunction

// One without a sign.
function automatic [7*INSTRUCTION_BITS-1:0] swap_byte(input [31:0] variable_name);
  swap_byte = {load(variable_name), swap(8), if_negative, add(256), end_if, store(variable_name)};
endfunction

function automatic [6*INSTRUCTION_BITS-1:0] swap_tally(input [3:0] tally);
  swap_tally = {ask(get(tally)), swap(32), tell(put(tally))};
endfunction
