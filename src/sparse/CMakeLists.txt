roost_sources(HOST matrix.cpp
              BACKEND reassembly.cpp selection.cpp store.cpp structure.cpp updates.cpp)
