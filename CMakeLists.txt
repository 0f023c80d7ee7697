cmake_minimum_required(VERSION 3.22)
project(roost VERSION 0.1.0 LANGUAGES CXX)

option(ROOST_CUDA "Build the CUDA back end if nvcc is found" ON)
option(ROOST_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/compilers.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(src)
add_subdirectory(src/workloads)
