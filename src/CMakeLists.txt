# Host code, compiled once.
set(host_sources
  runtime/context.cpp runtime/device.cpp runtime/cpu/context.cpp runtime/cpu/sort_scan.cpp
  sparse/matrix.cpp
  solve/direct.cpp solve/iteration.cpp solve/path.cpp solve/solver.cpp)

# Algorithms, compiled once by the host compiler and once by nvcc, into two namespaces.
set(backend_sources
  sparse/reassembly.cpp sparse/selection.cpp sparse/store.cpp sparse/structure.cpp sparse/updates.cpp
  multigrid/aggregation.cpp multigrid/build.cpp multigrid/cycle.cpp multigrid/dense_inverse.cpp multigrid/diagonal_matrix.cpp multigrid/galerkin.cpp
  multigrid/interpolation.cpp multigrid/refresh.cpp multigrid/slice_layout.cpp
  solve/batch.cpp solve/engine.cpp solve/gmres.cpp solve/history.cpp solve/krylov.cpp solve/system.cpp)

add_library(roost STATIC ${host_sources} ${backend_sources})
add_library(roost::roost ALIAS roost)
set_target_properties(roost PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(roost PUBLIC cxx_std_20)
target_include_directories(roost PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(roost PRIVATE OpenMP::OpenMP_CXX $<BUILD_INTERFACE:Eigen3::Eigen>)
target_compile_options(roost PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>
  # Jamming two diagonals into one loop stops GCC from vectorising it.
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=unroll-jam-max-unroll=0>)
roost_compile_options(roost)

if(ROOST_HAS_CUDA)
  foreach(source IN LISTS backend_sources)
    string(REGEX REPLACE "\\.cpp$" ".cu" wrapper "${CMAKE_CURRENT_BINARY_DIR}/gpu/${source}")
    file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"${source}\"\n")
    target_sources(roost PRIVATE "${wrapper}")
  endforeach()
  target_sources(roost PRIVATE runtime/cuda/context.cpp runtime/cuda/staging.cpp runtime/cuda/sort_scan.cu)
  target_compile_definitions(roost PRIVATE ROOST_HAS_CUDA)
  target_link_libraries(roost PRIVATE CUDA::cudart_static)
endif()
