// The settings, and the widths that follow from them. Every module includes this, and uses a part.

// verilator lint_off UNUSEDPARAM
`include "settings.vh"

localparam NEAREST = 0, TRUNCATE = 1;  // the roundings, as settings.vh numbers them
localparam REVERSAL_MOVES = REVERSAL == 0, REVERSAL_UNDOES = REVERSAL == 2;
localparam SHAPED = ADAPT_POLARITY != 0 && BOUNDED != 0;  // whether a neuron's kind sets its drive
localparam SPARSE = 0, FLAT = 1, MILD = 2;

// Neuron n has the seat n % PHYSICAL_NEURONS, and the turn n / PHYSICAL_NEURONS.
localparam TURNS = (NEURONS + PHYSICAL_NEURONS - 1) / PHYSICAL_NEURONS;
localparam LAST_TURN_NEURONS = NEURONS - (TURNS - 1) * PHYSICAL_NEURONS;

localparam TALLY_INDEX_BITS = 4;  // a neuron's running sums, and other numbers, are its tallies
localparam INDEX_BITS = INPUTS > 1 ? $clog2(INPUTS) : 1;
localparam TURN_BITS = TURNS > 1 ? $clog2(TURNS) : 1;
localparam SEAT_BITS = PHYSICAL_NEURONS > 1 ? $clog2(PHYSICAL_NEURONS) : 1;
localparam SYNAPSE_ADDRESS_BITS = TURNS * INPUTS > 1 ? $clog2(TURNS * INPUTS) : 1;
localparam TALLY_ADDRESS_BITS = $clog2(TURNS) + TALLY_INDEX_BITS;
localparam ADDRESS_BITS =
    SYNAPSE_ADDRESS_BITS > TALLY_ADDRESS_BITS ? SYNAPSE_ADDRESS_BITS : TALLY_ADDRESS_BITS;

// The bits that rounding takes off.
localparam INPUT_SHIFT = 23 - INPUT_FRACTION;
localparam RESPONSE_SHIFT = INPUT_FRACTION + 14 - RESPONSE_FRACTION;
localparam SENSED_SHIFT = INPUT_FRACTION + 8;  // all but one, which is then rounded off
localparam TRACE_SHIFT = INPUT_FRACTION + DRIVE_FRACTION - TRACE_FRACTION;
localparam WEIGHT_SHIFT = 28 - WEIGHT_FRACTION;

// raw_step(c), for a constant with 24 fraction bits
localparam STEP_TOP = (1 << (STEP_BITS - 1)) - 1, STEP_SHIFT = 24 - STEP_FRACTION;
localparam NEAR_CEILING = (CEILING + (1 << (STEP_SHIFT - 1))) >> STEP_SHIFT;
localparam STEP_CEILING = NEAR_CEILING < 1 ? 1 : NEAR_CEILING > STEP_TOP ? STEP_TOP : NEAR_CEILING;

// A sum holds a gradient's product with the weights, or a trace with the fraction of a product.
localparam DOT_BITS = 48 + $clog2(INPUTS) / 2;
localparam SUM_BITS = TRACE_BITS + TRACE_SHIFT < DOT_BITS ? DOT_BITS : TRACE_BITS + TRACE_SHIFT + 1;
localparam ENERGY_BITS = 31 + $clog2(INPUTS);
// Saturations are collected after each window, in which no synapse adds more often than this.
localparam CLIP_BITS = $clog2(WINDOW + 26 * NEURONS) + $clog2(NEURONS * INPUTS) + 1;

`include "orders.svh"
// verilator lint_on UNUSEDPARAM
