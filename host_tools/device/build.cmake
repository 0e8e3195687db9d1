# The program carries the Verilog within it, so that it needs no installed files.
embed_files(embedded_verilog firmware_model/rtl/*)
