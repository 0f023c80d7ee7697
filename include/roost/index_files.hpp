// Weights, draws and edge lists in files. Link with roost::io. Files are read as table.hpp says.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "roost/graph.hpp"
#include "roost/table.hpp"

namespace roost::io {

class OutputFile;

/// A table's only column or only row; or the column that `column` names or numbers; or else the one called `usual`.
/// A binary file may be mapped, so take the weights from `numbers()`.
Table read_weights(const std::filesystem::path& path, const std::optional<std::string>& column = {},
                   std::string_view usual = "weight");
/// A table of two columns, or its columns "source" and "target". Nodes count from 0.
EdgeList read_edges(const std::filesystem::path& path);

/// Writes rows of one index or of two, batch by batch.
class IndexFile {
 public:
  struct Shape {
    std::int64_t rows = 0;
    bool pairs = false;
    /// Text rows are objects with "index", or with "source" and "target".
    bool json = false;
  };

  /// ".npy" or ".csv" if the name says so, and otherwise text with spaces. The file appears whole, at `finish`.
  IndexFile(const std::filesystem::path& path, Shape shape);
  /// Text, to a stream that stays open.
  IndexFile(std::FILE* stream, Shape shape);
  ~IndexFile();

  /// Host arrays. `second` is for pairs only.
  void write(std::span<const int> first, std::span<const int> second = {});
  void finish();

 private:
  char* format(char* to, int first, int second) const;
  void put(std::string_view bytes);

  std::unique_ptr<OutputFile> file_;
  std::FILE* stream_ = nullptr;
  Shape shape_;
  bool binary_ = false;
  char separator_ = ' ';
};

}  // namespace roost::io
