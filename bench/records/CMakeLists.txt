add_executable(roost_bench_records records.cpp)
target_link_libraries(roost_bench_records PRIVATE roost roost_placed fmt::fmt-header-only)
roost_compile_options(roost_bench_records)
