#include <zip.h>

#include <algorithm>
#include <future>
#include <limits>
#include <list>
#include <memory>

#include "io/npy.hpp"
#include "io/refuse.hpp"
#include "io/words.hpp"

namespace roost::io {

namespace {

using Zip = std::unique_ptr<zip_t, void (*)(zip_t*)>;

/// One file of an archive. Another thread inflates its next block meanwhile, for which it needs a handle of its own.
class Member {
 public:
  Member(Zip zip, const std::string& name, std::string place)
      : zip_(std::move(zip)), file_(zip_fopen(zip_.get(), name.c_str(), 0), zip_fclose), place_(std::move(place)) {
    if (!file_) refuse(place_, "{}", zip_strerror(zip_.get()));
    next_ = std::async(std::launch::deferred, &Member::inflate, this, std::string(1 << 16, '\0'));
  }

  std::size_t read(char* to, std::size_t bytes) {
    std::size_t done = 0;
    while (done < bytes && (used_ < block_.size() || next_.valid())) {
      if (used_ == block_.size()) take_next();
      const std::size_t count = block_.copy(to + done, bytes - done, used_);
      used_ += count;
      done += count;
    }
    return done;
  }

 private:
  /// Fills the block, and says whether more may follow.
  std::pair<std::string, bool> inflate(std::string block) {
    const zip_int64_t got = zip_fread(file_.get(), block.data(), block.size());
    if (got < 0) refuse(place_, "{}", zip_file_strerror(file_.get()));
    const bool is_full = got == std::ssize(block);
    block.resize(got);
    // libzip tests the check sum only when a read meets the end.
    if (char more = 0; !is_full && zip_fread(file_.get(), &more, 1) < 0)
      refuse(place_, "{}", zip_file_strerror(file_.get()));
    return {std::move(block), is_full};
  }

  void take_next() {
    auto [block, has_more] = next_.get();
    std::swap(block, block_);
    used_ = 0;
    if (!has_more) return;
    block.resize(1 << 20);
    next_ = std::async(std::launch::async, &Member::inflate, this, std::move(block));
  }

  Zip zip_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
  std::string place_, block_;
  std::size_t used_ = 0;
  std::future<std::pair<std::string, bool>> next_;
};

class Archive {
 public:
  // A zip archive is read from its end, so that of a pipe must be held whole.
  explicit Archive(InputFile& input)
      : name_(input.name()),
        bytes_(input.is_plain_file() ? "" : read_bytes(bytes_of(input), std::numeric_limits<std::size_t>::max())),
        zip_(new_handle()) {}

  [[nodiscard]] bool has(const std::string& array) const {
    return zip_name_locate(zip_.get(), (array + ".npy").c_str(), 0) >= 0;
  }

  NpyArray& open(const std::string& array) {
    if (!has(array)) {
      refuse(name_, "the archive has no array '{}'; save the matrix with scipy.sparse.save_npz", array);
    }
    const std::string place = fmt::format("{}, array '{}'", name_, array);
    const auto member = std::make_shared<Member>(new_handle(), array + ".npy", place);
    return arrays_.emplace_back([member](char* to, std::size_t bytes) { return member->read(to, bytes); }, place);
  }

  /// Reaches each array's check sum.
  void finish() {
    for (NpyArray& array : arrays_) array.finish();
  }

 private:
  [[nodiscard]] Zip new_handle() const {
    zip_source_t* source = bytes_.empty() ? zip_source_file_create(name_.c_str(), 0, -1, nullptr)
                                          : zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
    Zip zip(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
    if (zip) return zip;
    zip_source_free(source);
    refuse(name_, "the zip archive is damaged or cut short");
  }

  std::string name_, bytes_;
  Zip zip_;
  std::list<NpyArray> arrays_;
};

/// So many stay in a core's cache while they are checked.
constexpr std::int64_t batch_items = 1 << 12;

void read_coo(Archive& archive, NpyArray& values, OwnEntries& own) {
  const bool together = archive.has("coords");  // a row of rows above a row of columns
  NpyArray& rows = archive.open(together ? "coords" : "row");
  NpyArray& columns = archive.open(together ? "coords" : "col");
  if (rows.size() != (together ? 2 : 1) * values.size() || columns.size() != rows.size()) {
    refuse(values.place(), "it has {} items, which is not the number of rows and of columns", values.size());
  }
  const std::int64_t skipped = together ? values.size() : 0;
  MatrixData batch;
  for (std::int64_t first = 0; first < values.size(); first += batch_items) {
    const std::int64_t end = std::min(first + batch_items, values.size());
    rows.append_indices(first, end, own.data.rows, batch.row);
    columns.append_indices(skipped + first, skipped + end, own.data.cols, batch.column);
    values.append_values(first, end, batch);
    own.take(batch);
  }
}

/// From the rows and columns of blocks to those of their entries.
void open_blocks(MatrixData& batch, int height, int width) {
  const std::vector<int> rows = std::exchange(batch.row, {});
  const std::vector<int> columns = std::exchange(batch.column, {});
  for (std::size_t k = 0; k < rows.size(); ++k) {
    for (int r = 0; r < height; ++r) {
      batch.row.insert(batch.row.end(), width, rows[k] * height + r);
      for (int c = 0; c < width; ++c) batch.column.push_back(columns[k] * width + c);
    }
  }
}

// CSR is BSR with blocks of 1 by 1, and CSC is its transpose.
void read_compressed(Archive& archive, NpyArray& values, bool by_column, OwnEntries& own) {
  const bool blocks = values.shape().size() == 3;
  const int height = blocks ? static_cast<int>(values.shape()[1]) : 1;
  const int width = blocks ? static_cast<int>(values.shape()[2]) : 1;
  if (height == 0 || width == 0) refuse(values.place(), "its blocks are empty");
  const std::int64_t lines = (by_column ? own.data.cols : own.data.rows) / height;
  const std::int64_t across = (by_column ? own.data.rows : own.data.cols) / width;
  NpyArray& starts = archive.open("indptr");
  NpyArray& indices = archive.open("indices");
  if (starts.size() != lines + 1) {
    refuse(starts.place(), "it has {} items, but the shape calls for {}", starts.size(), lines + 1);
  }
  const std::int64_t area = std::min(std::int64_t{height} * width, values.size() + 1);  // cannot overflow
  std::int64_t k = starts.whole(0, 0, 0);
  MatrixData batch;
  const auto finish_batch = [&] {
    const std::int64_t first = k - std::ssize(batch.row);
    indices.append_indices(first, k, across, batch.column);
    values.append_values(first * area, k * area, batch);
    if (blocks) open_blocks(batch, height, width);
    if (by_column) std::swap(batch.row, batch.column);
    own.take(batch);
  };
  for (int line = 0; line < lines; ++line) {
    for (const std::int64_t end = starts.whole(line + 1, k, indices.size()); k < end; ++k) {
      if (std::ssize(batch.row) == batch_items) finish_batch();
      batch.row.push_back(line);
    }
  }
  finish_batch();
}

// Zeros on a stored diagonal are padding, as they are to SciPy.
void read_diagonals(Archive& archive, NpyArray& values, OwnEntries& own) {
  NpyArray& offsets = archive.open("offsets");
  if (values.shape().size() != 2 || values.shape()[0] != offsets.size()) {
    refuse(values.place(), "it must have a row for each of the {} diagonals", offsets.size());
  }
  const std::int64_t length = values.shape()[1];
  for (std::int64_t d = 0; d < values.shape()[0]; ++d) {
    const std::int64_t offset = offsets.whole(d, -max_matrix_size, max_matrix_size);
    const std::int64_t end = std::min({length, own.data.cols, own.data.rows + offset});
    for (std::int64_t j = std::max<std::int64_t>(0, offset); j < end; ++j) {
      const Complex value = values.value(d * length + j);
      if (value != 0.0) own.add(static_cast<int>(j - offset), static_cast<int>(j), value);
    }
  }
}

}  // namespace

MatrixData read_npz(InputFile& input, const Ranks& ranks) {
  Archive archive(input);
  const std::string format = archive.open("format").text();
  NpyArray& shape = archive.open("shape");
  if (shape.size() != 2) refuse(input.name(), "the array has {} dimensions, but a matrix has 2", shape.size());
  NpyArray& values = archive.open("data");
  OwnEntries own({input.name(), shape.whole(0, 0, max_matrix_size), shape.whole(1, 0, max_matrix_size),
                  values.is_complex() ? Field::complex : Field::real},
                 ranks);
  own.expect(std::min(values.size(), 16 * input.stored_bytes()));  // a header cannot claim memory
  if (format == "coo") {
    read_coo(archive, values, own);
  } else if (format == "csr" || format == "csc" || format == "bsr") {
    read_compressed(archive, values, format == "csc", own);
  } else if (format == "dia") {
    read_diagonals(archive, values, own);
  } else {
    refuse(input.name(), "the format is {}, but must be one of: csr, csc, coo, bsr, dia", quote(format));
  }
  archive.finish();
  return std::move(own.data);
}

}  // namespace roost::io
