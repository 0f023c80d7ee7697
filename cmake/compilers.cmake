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
  find_package(CUDAToolkit REQUIRED)
  message(STATUS "Roost: CPU and CUDA back ends (architectures ${CMAKE_CUDA_ARCHITECTURES})")
else()
  set(ROOST_HAS_CUDA OFF)
  message(STATUS "Roost: CPU back end only, as nvcc was not found or ROOST_CUDA is off")
endif()

function(roost_compile_options target)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow -Wno-missing-field-initializers>
    # CMake 3.25 ignores CMAKE_CUDA_STANDARD 20.
    $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20 --extended-lambda --expt-relaxed-constexpr -Xcompiler=-Wall>)
  if(ROOST_WERROR)
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
  endif()
endfunction()
