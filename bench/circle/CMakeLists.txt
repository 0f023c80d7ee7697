add_executable(roost_circle_bench circle.cpp)
target_include_directories(roost_circle_bench PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(roost_circle_bench PRIVATE roost)
roost_compile_options(roost_circle_bench)
