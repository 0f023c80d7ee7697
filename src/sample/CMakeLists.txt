find_path(ROOST_RANDOM123_INCLUDE_DIR Random123/philox.h)
if(ROOST_RANDOM123_INCLUDE_DIR)
  add_library(roost_random123 INTERFACE IMPORTED GLOBAL)
  target_include_directories(roost_random123 INTERFACE ${ROOST_RANDOM123_INCLUDE_DIR})
else()
  roost_fetch(Random123 https://github.com/DEShawResearch/random123.git v1.14.0 HEADERS roost_random123 include)
endif()
target_include_directories(roost SYSTEM PRIVATE $<TARGET_PROPERTY:roost_random123,INTERFACE_INCLUDE_DIRECTORIES>)

roost_sources(HOST arguments.cpp graph.cpp growth.cpp sampler.cpp search.cpp serial_growth.cpp
              BACKEND attachment.cpp chung_lu.cpp clocks.cpp draw_table.cpp draws.cpp edges.cpp search_index.cpp
                      sum_tree.cpp tree_draws.cpp)

# A fused multiply-add rounds differently, and every back end must give the same result.
set_source_files_properties(chung_lu.cpp clocks.cpp tree_draws.cpp TARGET_DIRECTORY roost
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
set(gpu ${CMAKE_CURRENT_BINARY_DIR}/gpu)
set_source_files_properties(${gpu}/chung_lu.cu ${gpu}/clocks.cu ${gpu}/tree_draws.cu TARGET_DIRECTORY roost
                            PROPERTIES COMPILE_OPTIONS --fmad=false)
