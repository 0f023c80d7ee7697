add_executable(time_stepping time_stepping.cpp)
target_link_libraries(time_stepping PRIVATE roost::roost)
roost_compile_options(time_stepping)

# The same source runs on the CPU alone where there is no nvcc.
add_executable(implicants implicants.cu)
if(NOT ROOST_HAS_CUDA)
  set_source_files_properties(implicants.cu PROPERTIES LANGUAGE CXX)
endif()
target_link_libraries(implicants PRIVATE roost::roost)
roost_compile_options(implicants)
