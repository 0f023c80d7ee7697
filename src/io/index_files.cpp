#include "roost/index_files.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numeric>
#include <system_error>

#include "io/npy.hpp"
#include "io/output_file.hpp"
#include "io/refuse.hpp"
#include "io/words.hpp"
#include "roost/text_parts.hpp"

namespace roost::io {

namespace {

char* append(char* to, std::string_view text) { return std::ranges::copy(text, to).out; }
char* append(char* to, int number) { return std::to_chars(to, to + 11, number).ptr; }

/// A spreadsheet's line of totals would be drawn half the time. Names are read only if the numbers suggest one.
void refuse_total(const std::filesystem::path& path, const std::vector<double>& weights, int column) {
  if (weights.size() < 3 || !std::filesystem::is_regular_file(path)) return;
  const double others = std::reduce(weights.begin(), weights.end() - 1);
  if (std::abs(weights.back() - others) >= 0.01 * others) return;
  const Table table = read_table(path, {.columns = {column}, .label_column = column == 0 ? 1 : 0});
  const std::string& label = table.labels[table.label_of_row.back()];
  if (const std::string word = lower_case(label); word.find("total") != std::string::npos || word.starts_with("sum")) {
    refuse(path.native(), "the last row, {}, holds the sum of the others; delete it", quote(label));
  }
}

}  // namespace

Table read_weights(const std::filesystem::path& path, const std::optional<std::string>& column,
                   std::string_view usual) {
  TableFile file(path);
  const std::int64_t width = file.width();
  const bool has_header = !file.names().empty();
  const auto refuse_width = [&] {
    refuse(path.native(), "it has {} columns, and none is called {}; choose one with --column", width, usual);
  };
  TableOptions options{.map = true};
  if (const std::optional<int> chosen = column ? file.column(*column) : file.find(usual)) options.columns = {*chosen};
  if (options.columns.empty() && has_header && width > 1) refuse_width();
  Table table = std::move(file).read(options);
  if (table.cols > 1 && table.rows > 1) refuse_width();
  if (width > 1 && !options.columns.empty()) refuse_total(path, table.doubles(), options.columns[0]);
  return table;
}

EdgeList read_edges(const std::filesystem::path& path) {
  TableFile file(path);
  const std::optional<int> source = file.find("source");
  const std::optional<int> target = file.find("target");
  if (!(source && target) && file.width() != 2) {
    refuse(path.native(), "it has {} columns, but an edge list has two, or names them source and target", file.width());
  }
  const Table table =
      std::move(file).read({.columns = source && target ? std::vector{*source, *target} : std::vector{0, 1}});
  EdgeList edges;
  for (std::size_t k = 0; const double node : table.doubles()) {
    if (node < 0 || node >= max_items || node != std::floor(node)) {
      refuse(path.native(), "edge {} names node {}, but nodes are whole numbers from 0 to {}", k / 2, node,
             max_items - 1);
    }
    (k++ % 2 == 0 ? edges.source : edges.target).push_back(static_cast<int>(node));
  }
  return edges;
}

IndexFile::IndexFile(const std::filesystem::path& path, Shape shape)
    : file_(std::make_unique<OutputFile>(path)),
      shape_(shape),
      binary_(file_->ending() == ".npy"),
      separator_(file_->ending() == ".csv" ? ',' : ' ') {
  if (binary_) put(npy_preamble("i4", shape.rows, shape.pairs ? 2 : 1, false));
}

IndexFile::IndexFile(std::FILE* stream, Shape shape) : stream_(stream), shape_(shape) {}

IndexFile::~IndexFile() = default;

char* IndexFile::format(char* to, int first, int second) const {
  if (binary_) {
    std::memcpy(to, &first, sizeof(int));
    std::memcpy(to + sizeof(int), &second, sizeof(int));
    return to + 2 * sizeof(int);
  }
  if (shape_.json) {
    to = append(append(to, shape_.pairs ? R"({"source":)" : R"({"index":)"), first);
    if (shape_.pairs) to = append(append(to, R"(,"target":)"), second);
    return append(to, "}\n");
  }
  to = append(to, first);
  if (shape_.pairs) {
    *to++ = separator_;
    to = append(to, second);
  }
  return append(to, "\n");
}

void IndexFile::write(std::span<const int> first, std::span<const int> second) {
  if (binary_ && !shape_.pairs) return put({reinterpret_cast<const char*>(first.data()), first.size_bytes()});
  const int longest_row = binary_ ? 2 * sizeof(int) : shape_.json ? 48 : shape_.pairs ? 24 : 12;
  const auto format_part = [&](std::int64_t begin, std::int64_t end, std::string& text) {
    text.resize((end - begin) * longest_row);
    char* next = text.data();
    for (std::int64_t k = begin; k < end; ++k) next = format(next, first[k], shape_.pairs ? second[k] : 0);
    text.resize(next - text.data());
  };
  write_in_parts(std::ssize(first), format_part, [&](std::string_view text) { put(text); });
}

void IndexFile::put(std::string_view bytes) {
  if (file_) return file_->write(bytes);
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size() || std::fflush(stream_) != 0) {
    throw Error("cannot write the results: " + std::generic_category().message(errno));
  }
}

void IndexFile::finish() {
  if (file_) file_->commit();
}

}  // namespace roost::io
