roost_sources(HOST ascent.cpp branch_and_bound.cpp chart.cpp consensus_primes.cpp cover.cpp cubes.cpp diagram_primes.cpp
                   diagrams.cpp formula.cpp local_search.cpp minimize.cpp parts.cpp prime_chart.cpp primes.cpp
                   reshape.cpp specification.cpp truth_table.cpp walk.cpp
              BACKEND table_primes.cpp)
