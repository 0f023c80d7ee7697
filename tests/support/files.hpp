// The public test data, and files that tests make.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace roost::test {

/// $ROOST_DATA, or else ../shared/data from the checkout.
std::filesystem::path shared_data();

/// The rows of `shared_data() / folder / "index.tsv"`, by column name.
std::vector<std::map<std::string, std::string>> shared_index(const std::string& folder);

std::string read_file(const std::filesystem::path& path);
std::vector<std::string> split(const std::string& text, char separator);

/// A temporary folder, removed with all that it holds.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  /// Makes a file and returns its path.
  std::string write(const std::string& name, std::string_view bytes);
  /// The files' names, sorted.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace roost::test

#define ROOST_NEED_SHARED_DATA()                            \
  if (!std::filesystem::exists(roost::test::shared_data())) \
  GTEST_SKIP() << "no test data in " << roost::test::shared_data() << "; set ROOST_DATA"
