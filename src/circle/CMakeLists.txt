roost_sources(HOST circle.cpp accumulator.cpp host_set.cpp cpu_passes.cpp
              BACKEND long_sets.cpp
              CUDA gpu_passes.cu gpu_sets.cu)
# Lets GCC vectorise loops that choose between two floating-point values.
set_source_files_properties(cpu_passes.cpp TARGET_DIRECTORY roost PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
