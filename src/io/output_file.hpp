#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace roost::io {

/// The ending that names the format, in lower case: ".mtx" for "x.MTX.gz".
std::string format_ending(const std::filesystem::path& path);

/// A file that takes its name only at commit(), so that a reader never sees a part of it. Until then it has no name at
/// all where the file system allows that, and even a killed process leaves nothing behind.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::string& ending() const { return ending_; }

  void write(std::string_view bytes);
  /// Writes `count` items in order. `format(index, text)` appends one to `text`, on any thread.
  void write_items(std::int64_t count, const std::function<void(std::int64_t, std::string&)>& format);
  void commit();

 private:
  enum class Route : std::uint8_t { unnamed, temporary_name, in_place };

  void check(bool succeeded) const;

  std::string name_, ending_;
  std::filesystem::path target_, temporary_;
  Route route_ = Route::unnamed;
  int descriptor_ = -1;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_;
};

}  // namespace roost::io
