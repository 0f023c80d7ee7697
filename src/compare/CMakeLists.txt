roost_sources(HOST compare.cpp pieces.cpp spectra.cpp cpu_fft.cpp cpu_spectra.cpp ../runtime/cpu/marks.cpp
              BACKEND elementwise.cpp bits.cpp
              CUDA gpu_spectra.cu register_spectra.cu mixed_radix_spectra.cu cufft_spectra.cu cufft_library.cpp)
if(ROOST_HAS_CUDA)
  set_source_files_properties(cufft_library.cpp TARGET_DIRECTORY roost PROPERTIES
    COMPILE_DEFINITIONS ROOST_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
endif()
# Lets GCC vectorise loops that choose between two floating-point values.
set_source_files_properties(elementwise.cpp cpu_spectra.cpp TARGET_DIRECTORY roost PROPERTIES
  COMPILE_OPTIONS -fno-trapping-math)
