roost_sources(HOST context.cpp device.cpp cpu/context.cpp cpu/sort_scan.cpp
              CUDA cuda/context.cpp cuda/staging.cpp cuda/sort_scan.cu)
