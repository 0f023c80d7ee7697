roost_sources(BACKEND aggregation.cpp build.cpp cycle.cpp dense_inverse.cpp diagonal_matrix.cpp galerkin.cpp
                      interpolation.cpp refresh.cpp slice_layout.cpp)
