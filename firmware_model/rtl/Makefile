# Written by `qcortex rtl`.
#
#   make            run the bench in Verilator
#   make icarus     run it in Icarus Verilog, which starts sooner and runs slower
#   make lint
#   make netlist    run it on the netlist that Yosys makes for the iCE40
#   make layer.asc  place and route on an iCE40 UP5K; give PCF=FILE to choose the pins
#
# With BENCH=+every_state, the bench checks the state after each window, not only the last.

DESIGN := $(wildcard qcortex_*.sv)
SOURCES := $(DESIGN) $(wildcard *.svh) settings.vh table.hex cubes.hex
UP5K := nextpnr-ice40 --quiet --up5k --package sg48 $(if $(PCF),--pcf $(PCF))
CELLS = $(dir $(shell command -v yosys))../share/yosys/ice40/cells_sim.v

.PHONY: test icarus lint netlist clean
.DELETE_ON_ERROR:

test: obj_bench/Vbench
	$< $(BENCH)

icarus: bench.vvp
	vvp -N $< $(BENCH)

netlist: obj_netlist/Vbench
	$< $(BENCH)

lint:
	verilator --lint-only -Wall --top-module qcortex_layer $(DESIGN)

obj_bench/Vbench: bench.sv $(SOURCES)
	verilator --binary --Mdir $(@D) --top-module bench bench.sv $(DESIGN) >$(@D).log

bench.vvp: bench.sv $(SOURCES)
	iverilog -g2012 -o $@ bench.sv $(DESIGN)

# What `qcortex learn --board rtl` runs.
obj_board/board: board.cpp $(SOURCES)
	verilator --cc --exe --build -O3 --x-assign fast -MAKEFLAGS OPT_FAST=-O2 -CFLAGS -std=c++20 \
	  --Mdir $(@D) -o $(@F) --top-module qcortex_layer board.cpp $(DESIGN) >$(@D).log

# The sequencer's variables go in the UP5K's single-port RAM, to leave block RAM for synapses.
layer.json: $(SOURCES)
	yosys -q -l yosys.log -p 'read_verilog -sv -defer $(DESIGN); hierarchy -top qcortex_layer' \
	  -p 'setattr -set ram_style "huge" */m:variables' \
	  -p 'synth_ice40 -dsp -spram -abc9 -device u -json $@; write_verilog -noattr netlist.v'

obj_netlist/Vbench: bench.sv layer.json
	verilator --binary -Wno-fatal -Wno-lint -Wno-style --timescale 1ps/1ps \
	  -DNO_ICE40_DEFAULT_ASSIGNMENTS --Mdir $(@D) --top-module bench bench.sv netlist.v $(CELLS) \
	  >$(@D).log 2>&1

packed.json: layer.json
	$(UP5K) --json $< --pack-only --report $@

layer.asc: layer.json
	$(UP5K) --json $< --freq 24 --timing-allow-fail --log nextpnr.log --report routed.json --asc $@

clean:
	rm -rf obj_bench* obj_board* obj_netlist* bench.vvp layer.json layer.asc netlist.v packed.json \
	  routed.json yosys.log nextpnr.log
