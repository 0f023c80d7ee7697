roost_sources(HOST distribution.cpp peers.cpp ranks.cpp BACKEND halo.cpp overlap.cpp)
target_link_libraries(roost PRIVATE ${CMAKE_DL_LIBS})
