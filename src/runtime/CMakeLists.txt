roost_sources(HOST context.cpp device.cpp several.cpp callers_kernels.cpp host_loops.cpp
                   cpu/context.cpp cpu/sort_scan.cpp cpu/threads.cpp
              CUDA cuda/context.cpp cuda/staging.cpp cuda/callers_kernels.cpp cuda/sort_scan.cu)
