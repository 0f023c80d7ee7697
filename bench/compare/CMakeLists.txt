add_executable(roost_compare_bench compare.cpp)
target_include_directories(roost_compare_bench PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(roost_compare_bench PRIVATE roost)
roost_compile_options(roost_compare_bench)
