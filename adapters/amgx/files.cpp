// Systems in Matrix Market files, with AmgX's extension for blocks, a separate diagonal and vectors.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>
#include <numeric>
#include <set>
#include <sstream>

#include "io/output_file.hpp"
#include "objects.hpp"
#include "roost/io.hpp"

using namespace roost;
using namespace roost::amgx;

namespace {

struct System {
  io::MatrixData A;
  int block = 1;
  std::vector<double> diagonal, b, x;
};

/// The words of the banner and of AmgX's line, in lower case. It leaves the file at the sizes.
std::multiset<std::string> read_flags(std::istream& file) {
  std::multiset<std::string> flags;
  for (std::string line; (file >> std::ws).peek() == '%' && std::getline(file, line);) {
    std::ranges::transform(line, line.begin(), [](unsigned char letter) { return std::tolower(letter); });
    std::istringstream words(line);
    const bool counts = line.starts_with("%%matrixmarket") || line.starts_with("%%amgx") || line.starts_with("%%nvamg");
    if (counts) flags.insert(std::istream_iterator<std::string>(words), {});
  }
  return flags;
}

System read_extended(std::istream& file, const std::multiset<std::string>& flags, const char* path) {
  const auto check = [&](bool holds, std::string_view problem) {
    if (!holds) throw InputError(fmt::format("{}: {}", path, problem));
  };
  check(flags.contains("coordinate") && !flags.contains("pattern") && !flags.contains("complex") &&
            !flags.contains("skew-symmetric"),
        "it must list real entries by coordinate, as general or symmetric");
  System system;
  for (const std::string& word : flags) {
    if (word.size() > 3 || word.find_first_not_of("0123456789") != std::string::npos) continue;
    check(std::stoi(word) > 0 && (system.block == 1 || system.block == std::stoi(word)), "its blocks must be square");
    system.block = std::stoi(word);
  }
  io::MatrixData& A = system.A;
  A.source = path;
  A.symmetry = flags.contains("symmetric") ? io::Symmetry::symmetric : io::Symmetry::general;
  std::int64_t entries = 0;
  check(file >> A.rows >> A.cols >> entries && A.rows >= 0 && A.rows <= max_matrix_size && A.rows % system.block == 0,
        "its sizes are missing, too large, or no multiple of the block size");
  const int base = flags.contains("base0") ? 0 : 1;
  for (std::int64_t k = 0; k < entries; ++k) {
    const bool is_read = !!(file >> A.row.emplace_back() >> A.column.emplace_back() >> A.real.emplace_back());
    if (!is_read) check(false, fmt::format("entry {} of {} is missing or malformed", k + 1, entries));
    A.row.back() -= base;
    A.column.back() -= base;
  }
  const auto read_values = [&](const char* flag, std::int64_t count, bool is_counted, std::vector<double>& values) {
    if (!flags.contains(flag)) return;
    std::int64_t stated = count;
    if (is_counted) file >> stated;
    while (file && stated == count && std::ssize(values) < count) file >> values.emplace_back();
    check(file && stated == count, fmt::format("its {} must have {} values", flag, count));
  };
  read_values("diagonal", A.rows * system.block, false, system.diagonal);
  read_values("rhs", A.rows, true, system.b);
  read_values("solution", A.rows, true, system.x);
  return system;
}

System read_file(const char* path) {
  std::ifstream file(path);
  const std::multiset<std::string> flags = read_flags(file);
  const bool is_extended = flags.contains("%%amgx") || flags.contains("%%nvamg");
  System system = is_extended ? read_extended(file, flags, path) : System{io::read_matrix(path)};
  if (system.A.rows != system.A.cols || system.A.field != io::Field::real) {
    throw InputError(fmt::format("{}: the matrix must be square, with real values", path));
  }
  return system;
}

void upload_blocks(AMGX_matrix& matrix, const HostCsr& A, int size, const std::vector<double>& diagonal) {
  const bool by_columns = matrix.place.config.has_blocks_by_columns();
  const auto place = [&](int a, int c) { return by_columns ? c * size + a : a * size + c; };
  std::vector<int> start{0};
  std::vector<int> column;
  std::vector<double> values;
  for (int first = 0; first < A.rows; first += size) {
    std::map<int, std::vector<double>> blocks;
    for (int i = first; i < first + size; ++i) {
      for (int p = A.row_start[i]; p < A.row_start[i + 1]; ++p) {
        if (size == 1 && A.value[p] == 0 && A.column[p] != i) continue;
        blocks.try_emplace(A.column[p] / size, size * size).first->second[place(i - first, A.column[p] % size)] =
            A.value[p];
      }
    }
    for (const auto& [J, block] : blocks) {
      column.push_back(J);
      values.insert(values.end(), block.begin(), block.end());
    }
    start.push_back(static_cast<int>(column.size()));
  }
  const std::size_t count = values.size();
  values.resize(count + diagonal.size());
  for (int e = 0; e < std::ssize(diagonal); ++e) {
    values[count + e - e % (size * size) + place(e / size % size, e % size)] = diagonal[e];
  }
  in_precision(values, matrix.place.single_matrix, [&](Values all) {
    const char* data = static_cast<const char*>(all.data());
    matrix.upload(nullptr, size, std::move(start), std::move(column), data,
                  diagonal.empty() ? nullptr : data + count * all.item_bytes());
  });
}

void write_file(const std::string& path, const HostCsr& A, int size, const AMGX_vector* b, const AMGX_vector* x) {
  const auto has = [](const AMGX_vector* vector) { return vector != nullptr && vector->size() > 0; };
  io::OutputFile file(path);
  file.write(fmt::format("%%MatrixMarket matrix coordinate real general\n%%AMGX {0} {0}{1}{2}\n{3} {3} {4}\n", size,
                         has(b) ? " rhs" : "", has(x) ? " solution" : "", A.rows, A.value.size()));
  // Blocks are full, so a node's rows have the same columns.
  for (int first = 0; first < A.rows; first += size) {
    for (int offset = 0; offset < A.row_start[first + 1] - A.row_start[first]; offset += size) {
      for (int e = 0; e < size * size; ++e) {
        const int p = A.row_start[first + e / size] + offset + e % size;
        file.write(fmt::format("{} {} {}\n", first + e / size + 1, A.column[p] + 1, A.value[p]));
      }
    }
  }
  for (const AMGX_vector* vector : {b, x}) {
    if (has(vector)) file.write(fmt::format("{}\n{}\n", vector->size(), fmt::join(vector->to_host(), "\n")));
  }
  file.commit();
}

}  // namespace

AMGX_RC AMGX_read_system(AMGX_matrix_handle matrix, AMGX_vector_handle b, AMGX_vector_handle x, const char* path) {
  return guarded([&] {
    required(path, "the path");
    try {
      System system = read_file(path);
      const auto rows = static_cast<std::size_t>(system.A.rows);
      if (matrix != nullptr)
        upload_blocks(*matrix, io::to_matrix(system.A, Device::cpu()).to_csr(), system.block, system.diagonal);
      if (system.b.empty()) {
        const bool from_A = matrix != nullptr && matrix->place.config.number("default", "rhs_from_a", 0) != 0;
        system.b = from_A ? matrix->uploaded() * std::vector(rows, 1.0) : std::vector(rows, 1.0);
      }
      system.x.resize(rows);
      if (b != nullptr) b->assign(system.b, system.block);
      if (x != nullptr) x->assign(system.x, system.block);
    } catch (const InputError& error) {
      throw Refusal(AMGX_RC_IO_ERROR, error.what());
    }
  });
}

AMGX_RC AMGX_write_system(AMGX_matrix_handle matrix, AMGX_vector_handle b, AMGX_vector_handle x, const char* path) {
  return guarded([&] {
    const std::string name = &required(path, "the path");
    const HostCsr A = required(matrix, "the matrix").whole();
    try {
      write_file(name, A, matrix->block, b, x);
    } catch (const InputError& error) {
      throw Refusal(AMGX_RC_IO_ERROR, error.what());
    }
  });
}
