add_library(roost STATIC)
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
  target_compile_definitions(roost PRIVATE ROOST_HAS_CUDA)
  target_link_libraries(roost PRIVATE CUDA::cudart_static)
endif()

# Adds files of the calling folder to the library:
#   HOST     compiled once, by the host compiler
#   BACKEND  algorithms, compiled by the host compiler and by nvcc, into two namespaces
#   CUDA     only where the CUDA back end is built
function(roost_sources)
  cmake_parse_arguments(arg "" "" "HOST;BACKEND;CUDA" ${ARGN})
  target_sources(roost PRIVATE ${arg_HOST} ${arg_BACKEND})
  if(ROOST_HAS_CUDA)
    target_sources(roost PRIVATE ${arg_CUDA})
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
    foreach(source IN LISTS arg_BACKEND)
      string(REGEX REPLACE "\\.cpp$" ".cu" wrapper "${CMAKE_CURRENT_BINARY_DIR}/gpu/${source}")
      file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"${folder}/${source}\"\n")
      target_sources(roost PRIVATE "${wrapper}")
    endforeach()
  endif()
endfunction()

foreach(folder runtime sparse ranks multigrid nodal solve sample circle compare records logic)
  add_subdirectory(${folder})
endforeach()
