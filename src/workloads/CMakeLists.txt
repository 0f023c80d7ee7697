add_library(roost_workloads STATIC hard.cpp numbering.cpp solid.cpp workload.cpp)
target_include_directories(roost_workloads PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(roost_workloads PRIVATE OpenMP::OpenMP_CXX)
roost_compile_options(roost_workloads)
