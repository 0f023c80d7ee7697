add_executable(roost_amgx_bench amgx.cpp)
target_link_libraries(roost_amgx_bench PRIVATE roost_amgx roost_workloads fmt::fmt-header-only)
roost_compile_options(roost_amgx_bench)

add_executable(roost_eigen_bench eigen.cpp)
target_link_libraries(roost_eigen_bench PRIVATE roost roost_workloads Eigen3::Eigen OpenMP::OpenMP_CXX fmt::fmt-header-only)
roost_compile_options(roost_eigen_bench)

if(TARGET roost_petsc)
  add_executable(roost_petsc_bench petsc.cpp)
  target_link_libraries(roost_petsc_bench PRIVATE roost_find_petsc roost_workloads fmt::fmt-header-only)
  roost_compile_options(roost_petsc_bench)
endif()
