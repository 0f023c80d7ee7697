// What the C++ code in the docs takes for granted: a small system, and some changes to it.
#pragma once

#include <cstdio>
#include <fstream>
#include <iostream>
#include <roost/io.hpp>
#include <roost/roost.hpp>
#include <roost/table.hpp>
#include <vector>

inline const roost::HostCsr sample = roost::io::to_matrix(roost::io::read_matrix("A.mtx")).to_csr();
inline const int n = static_cast<int>(sample.rows), rows = n;
inline std::vector<int> row_start = sample.row_start, column = sample.column, positions{0, 3};
inline std::vector<double> value = sample.value, new_values{3, 4}, b(n, 1), x(n);
