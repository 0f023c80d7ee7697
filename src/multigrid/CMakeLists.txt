roost_sources(BACKEND across_ranks.cpp aggregation.cpp build.cpp cycle.cpp dense_inverse.cpp diagonal_matrix.cpp
                      galerkin.cpp interpolation.cpp refresh.cpp slice_layout.cpp)
