file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(roost_io STATIC ${sources})
add_library(roost::io ALIAS roost_io)
set_target_properties(roost_io PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(roost_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(roost_io PUBLIC roost PRIVATE OpenMP::OpenMP_CXX ZLIB::ZLIB
                      $<BUILD_INTERFACE:roost_zip> $<BUILD_INTERFACE:fmt::fmt-header-only>)
roost_compile_options(roost_io)
