add_executable(roost_bench_primes primes.cpp)
target_link_libraries(roost_bench_primes PRIVATE roost fmt::fmt-header-only)
roost_compile_options(roost_bench_primes)
