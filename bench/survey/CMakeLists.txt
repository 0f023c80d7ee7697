nanobind_add_module(roost_native STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN survey
                    native.cpp native_solver.cpp native_tools.cpp)
set_target_properties(roost_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python)
set_target_properties(roost_workloads PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(roost_native PRIVATE roost_io roost_c roost_workloads Eigen3::Eigen)
target_compile_options(roost_native PRIVATE $<$<CONFIG:Release>:-O3>)  # for Eigen, as a peer
roost_compile_options(roost_native)
roost_embed_libraries(roost_native)
