roost_sources(BACKEND block_galerkin.cpp block_level.cpp near_null.cpp nodal_build.cpp nodal_cycle.cpp)
