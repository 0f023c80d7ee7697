roost_sources(HOST direct.cpp iteration.cpp path.cpp solver.cpp
              BACKEND batch.cpp engine.cpp gmres.cpp history.cpp krylov.cpp system.cpp)
