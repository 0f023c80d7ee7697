#include <zip.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "io/npy.hpp"
#include "io/refuse.hpp"
#include "io/words.hpp"

namespace roost::io {

namespace {

class Archive {
 public:
  explicit Archive(InputFile& input)
      : name_(input.name()),
        bytes_(read_bytes([&](char* to, std::size_t bytes) { return input.read(to, bytes); },
                          std::numeric_limits<std::size_t>::max())) {
    zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
    zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (zip_) return;
    zip_source_free(source);
    refuse(name_, "the zip archive is damaged or cut short");
  }

  [[nodiscard]] bool has(const std::string& array) const {
    return zip_name_locate(zip_.get(), (array + ".npy").c_str(), 0) >= 0;
  }

  [[nodiscard]] NpyArray read(const std::string& array) const {
    if (!has(array)) {
      refuse(name_, "the archive has no array '{}'; save the matrix with scipy.sparse.save_npz", array);
    }
    const std::string place = fmt::format("{}, array '{}'", name_, array);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(zip_.get(), (array + ".npy").c_str(), 0),
                                                                 zip_fclose);
    if (!file) refuse(place, "{}", zip_strerror(zip_.get()));
    const ByteSource source = [&](char* to, std::size_t bytes) {
      const zip_int64_t got = zip_fread(file.get(), to, bytes);
      if (got < 0) refuse(place, "{}", zip_file_strerror(file.get()));
      return static_cast<std::size_t>(got);
    };
    NpyArray result(source, place);
    // libzip tests the check sum only when a read meets the end.
    if (!read_bytes(source, 1).empty()) refuse(place, "it is longer than its header says");
    return result;
  }

 private:
  std::string name_, bytes_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_{nullptr, zip_discard};
};

int index_at(const NpyArray& indices, std::int64_t k, std::int64_t length) {
  return static_cast<int>(indices.whole(k, 0, length - 1));
}

void read_coo(const Archive& archive, const NpyArray& values, MatrixData& data) {
  const bool together = archive.has("coords");  // a row of rows above a row of columns
  const NpyArray rows = archive.read(together ? "coords" : "row");
  const NpyArray columns = archive.read(together ? "coords" : "col");
  for (std::int64_t k = 0; k < values.size(); ++k) {
    add_entry(data, index_at(rows, k, data.rows), index_at(columns, together ? values.size() + k : k, data.cols),
              values.value(k));
  }
}

// CSR is BSR with blocks of 1 by 1, and CSC is its transpose.
void read_compressed(const Archive& archive, const NpyArray& values, bool by_column, MatrixData& data) {
  const bool blocks = values.shape().size() == 3;
  const int height = blocks ? static_cast<int>(values.shape()[1]) : 1;
  const int width = blocks ? static_cast<int>(values.shape()[2]) : 1;
  if (height == 0 || width == 0) refuse(values.place(), "its blocks are empty");
  if (by_column) std::swap(data.rows, data.cols);
  const NpyArray starts = archive.read("indptr");
  const NpyArray indices = archive.read("indices");
  if (starts.size() != data.rows / height + 1) {
    refuse(starts.place(), "it has {} items, but the shape calls for {}", starts.size(), data.rows / height + 1);
  }
  std::int64_t k = starts.whole(0, 0, 0);
  for (int i = 0; i + 1 < starts.size(); ++i) {
    for (const std::int64_t end = starts.whole(i + 1, k, indices.size()); k < end; ++k) {
      const int j = index_at(indices, k, data.cols / width);
      for (int r = 0; r < height; ++r) {
        for (int c = 0; c < width; ++c) {
          add_entry(data, i * height + r, j * width + c, values.value((k * height + r) * width + c));
        }
      }
    }
  }
  if (by_column) {
    std::swap(data.rows, data.cols);
    std::swap(data.row, data.column);
  }
}

// Zeros on a stored diagonal are padding, as they are to SciPy.
void read_diagonals(const Archive& archive, const NpyArray& values, MatrixData& data) {
  if (values.shape().size() != 2) refuse(values.place(), "it must have a row for each diagonal");
  const NpyArray offsets = archive.read("offsets");
  const std::int64_t length = values.shape()[1];
  for (std::int64_t d = 0; d < values.shape()[0]; ++d) {
    const std::int64_t offset = offsets.whole(d, -max_matrix_size, max_matrix_size);
    for (std::int64_t j = std::max<std::int64_t>(0, offset); j < std::min({length, data.cols, data.rows + offset});
         ++j) {
      const Complex value = values.value(d * length + j);
      if (value != 0.0) add_entry(data, static_cast<int>(j - offset), static_cast<int>(j), value);
    }
  }
}

}  // namespace

MatrixData read_npz(InputFile& input) {
  const Archive archive(input);
  const std::string format = archive.read("format").text();
  const NpyArray shape = archive.read("shape");
  if (shape.size() != 2) refuse(input.name(), "the array has {} dimensions, but a matrix has 2", shape.size());
  MatrixData data{{input.name(), shape.whole(0, 0, max_matrix_size), shape.whole(1, 0, max_matrix_size)}};
  const NpyArray values = archive.read("data");
  if (values.is_complex()) data.field = Field::complex;
  if (format == "coo") {
    read_coo(archive, values, data);
  } else if (format == "csr" || format == "csc" || format == "bsr") {
    read_compressed(archive, values, format == "csc", data);
  } else if (format == "dia") {
    read_diagonals(archive, values, data);
  } else {
    refuse(input.name(), "the format is {}, but must be one of: csr, csc, coo, bsr, dia", quote(format));
  }
  return data;
}

}  // namespace roost::io
