add_executable(roost_bench main.cpp series.cpp solver_table.cpp change_tables.cpp hard_table.cpp
                           scaling_tables.cpp memory.cpp)
target_link_libraries(roost_bench PRIVATE roost roost_workloads fmt::fmt-header-only CLI11::CLI11)
roost_compile_options(roost_bench)
if(ROOST_HAS_CUDA)
  target_sources(roost_bench PRIVATE by_hand.cpp)
  target_compile_definitions(roost_bench PRIVATE ROOST_BENCH_CUDA)
  target_link_libraries(roost_bench PRIVATE CUDA::cudart_static CUDA::cusparse CUDA::cublas)
endif()

foreach(folder adapters hypre read sample circle compare records logic)
  add_subdirectory(${folder})
endforeach()
