// What the fuzz targets share: a parser must refuse the bytes with InputError, or give a well-formed result.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>

#include "io/entries.hpp"
#include "io/input_file.hpp"
#include "roost/error.hpp"

namespace roost::test {

/// The path of a file that holds these bytes, until the next call.
inline std::string as_file(std::span<const std::uint8_t> bytes) {
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) std::abort();
  return "/proc/self/fd/" + std::to_string(file);
}

inline int fuzz(io::MatrixData (*parser)(io::InputFile&, const Ranks&), std::span<const std::uint8_t> bytes) {
  io::MatrixData data;
  try {
    io::InputFile input(as_file(bytes));
    data = parser(input, Ranks());
  } catch (const InputError&) {
    return 0;
  }
  io::check_lengths(data);
  for (std::size_t k = 0; k < data.real.size(); ++k) {
    const bool inside =
        data.row[k] >= 0 && data.row[k] < data.rows && data.column[k] >= 0 && data.column[k] < data.cols;
    const io::Complex value = io::value_at(data, k);
    if (!inside || !std::isfinite(value.real()) || !std::isfinite(value.imag())) std::abort();
  }
  return 0;
}

}  // namespace roost::test
