roost_sources(HOST direct.cpp direct_cost.cpp unpivoted.cpp iteration.cpp path.cpp path_direct.cpp reporting.cpp solver.cpp strategy.cpp
              BACKEND batch.cpp engine.cpp prepared_engine.cpp examination.cpp extension.cpp fixed.cpp gmres.cpp history.cpp
                      krylov.cpp pieces.cpp precise_cg.cpp row_units.cpp system.cpp)
