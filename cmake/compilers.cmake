# Finds nvcc, and defines the warnings that every target of this project takes.

if(ROOST_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(ROOST_CUDA AND CMAKE_CUDA_COMPILER)
  set(ROOST_HAS_CUDA ON)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75 90)
  endif()
  enable_language(CUDA)
  # CMake before 3.25.2 does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  find_package(CUDAToolkit REQUIRED)
  message(STATUS "Roost: CPU and CUDA back ends (architectures ${CMAKE_CUDA_ARCHITECTURES})")
else()
  set(ROOST_HAS_CUDA OFF)
  message(STATUS "Roost: CPU back end only, as nvcc was not found or ROOST_CUDA is off")
endif()

function(roost_compile_options target)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow -Wno-missing-field-initializers>
    $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda --expt-relaxed-constexpr -Xcompiler=-Wall>)
  if(ROOST_WERROR)
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
  endif()
endfunction()

# For a shared library that holds Roost's static ones. Hiding their symbols keeps its CUDA runtime apart from any other
# in the process.
function(roost_embed_libraries target)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
endfunction()
