file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp solve/systems.cpp)
add_executable(roost_tests ${test_sources})
target_include_directories(roost_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(roost_tests PRIVATE roost roost_amgx roost_c roost_io roost_placed roost_workloads roost_zip Eigen3::Eigen GTest::gmock_main
                                          nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
add_dependencies(roost_tests roost_cli time_stepping)
roost_compile_options(roost_tests)
# Tests spend their time in the library, and compile in half the time this way.
target_compile_options(roost_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)

set_source_files_properties(support/files.cpp PROPERTIES
  COMPILE_DEFINITIONS ROOST_DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
if(ROOST_HAS_CUDA)
  file(GLOB kernel_tests CONFIGURE_DEPENDS */*_test.cu)
  target_sources(roost_tests PRIVATE ${kernel_tests})
endif()

add_test(NAME roost_tests COMMAND roost_tests)
