# Eigen's adapter is a header, include/roost/eigen.hpp.

add_custom_target(roost_adapters)

# A shared library with Roost inside, which exports only what its sources mark.
function(roost_adapter target name)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_compile_definitions(${target} PRIVATE ROOST_VERSION="${PROJECT_VERSION}")
  roost_compile_options(${target})
  roost_embed_libraries(${target})
  add_dependencies(roost_adapters ${target})
  if(ROOST_INSTALL)
    install(TARGETS ${target})
  endif()
endfunction()

file(GLOB amgx_sources CONFIGURE_DEPENDS amgx/*.cpp)
roost_adapter(roost_amgx amgxsh ${amgx_sources})
target_include_directories(roost_amgx PUBLIC ${PROJECT_SOURCE_DIR}/include/roost/amgx PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(roost_amgx PRIVATE roost_io fmt::fmt-header-only nlohmann_json::nlohmann_json)
# It has no hot loops, and its templates are slow to optimise.
target_compile_options(roost_amgx PRIVATE $<$<CONFIG:Release>:-O1>)
if(ROOST_HAS_CUDA)
  set_source_files_properties(amgx/memory.cpp PROPERTIES COMPILE_DEFINITIONS ROOST_AMGX_CUDA)
  target_link_libraries(roost_amgx PRIVATE CUDA::cudart_static)
endif()

if(MPI_FOUND)
  roost_adapter(roost_mpi roost_mpi mpi/plugin.cpp)
  target_include_directories(roost_mpi PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(roost_mpi PRIVATE MPI::MPI_CXX)
endif()

if(TARGET roost_find_petsc)
  roost_adapter(roost_petsc roost_petsc petsc/preconditioner.cpp)
  target_link_libraries(roost_petsc PRIVATE roost roost_find_petsc)
endif()
