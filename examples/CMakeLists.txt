add_executable(time_stepping time_stepping.cpp)
target_link_libraries(time_stepping PRIVATE roost::roost)
roost_compile_options(time_stepping)
