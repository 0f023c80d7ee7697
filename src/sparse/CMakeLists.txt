roost_sources(HOST matrix.cpp
              BACKEND norms.cpp reassembly.cpp selection.cpp store.cpp structure.cpp updates.cpp)
