# The kernels for machines with an operating system, chosen among at run time.
set(vectorise $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
qcortex_kernel(portable ${vectorise})
