# A firmware project that knows nothing of qcortex's build: it compiles the flat folder with its own
# flags. Give SOURCES, BOARD, CPU (the processor's flags) and OPTIMISE, and COMPILER=clang for Clang.
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
BOARDS := $(HERE)../../../firmware_model/boards
GCC := arm-none-eabi-g++ -mthumb $(CPU)
CXX := $(GCC) -Wno-psabi
ifeq ($(COMPILER),clang)
  # Clang has no library of its own for these targets, and borrows GCC's headers.
  LIBRARY := $(shell $(GCC) -xc++ -E -v /dev/null 2>&1 | grep -E '^ /[^ ]*(c\+\+|newlib|arm-none-eabi/include)[^ ]*$$')
  CXX := clang++ --target=arm-none-eabi -mthumb $(CPU) -fshort-enums $(addprefix -isystem,$(LIBRARY))
endif
CXXFLAGS := -std=c++20 $(OPTIMISE) -Wall -Wextra -Werror -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections

CORE ?= $(patsubst $(SOURCES)/%.cpp,%.o,$(wildcard $(SOURCES)/*.cpp))
MAIN ?= $(HERE)main.cpp

image.elf: main.o $(CORE)
	$(GCC) -std=c++20 -O2 -fno-exceptions -fno-builtin -fno-tree-loop-distribute-patterns \
	  -I$(BOARDS)/../.. $(HERE)runtime.cpp $(BOARDS)/cortex_m/startup.cpp \
	  $(BOARDS)/cortex_m/memory_functions.cpp $^ -nostdlib -Wl,--gc-sections \
	  -T$(BOARDS)/$(BOARD)/memory.ld -T$(HERE)stack.ld -T$(BOARDS)/cortex_m/sections.ld -lgcc -o $@

main.o: $(MAIN)
	$(CXX) $(CXXFLAGS) -I$(SOURCES) -I$(BOARDS)/../.. -c $< -o $@

%.o: $(SOURCES)/%.cpp
	$(CXX) $(CXXFLAGS) -c $< -o $@
