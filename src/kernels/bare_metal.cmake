# The one kernel for the processor that the toolchain's flags describe.
qcortex_kernel(portable)
