# Shared, with the C++ library inside, so that C and Fortran programs link one file and need no C++ compiler.
add_library(roost_c SHARED boundary.cpp matrix.cpp solver.cpp)
add_library(roost::c ALIAS roost_c)
set_target_properties(roost_c PROPERTIES SOVERSION 1 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                         LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(roost_c PRIVATE ROOST_VERSION="${PROJECT_VERSION}")
target_include_directories(roost_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(roost_c PRIVATE roost)
roost_compile_options(roost_c)
roost_embed_libraries(roost_c)
