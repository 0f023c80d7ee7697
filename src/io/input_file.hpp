#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct gzFile_s;

namespace roost::io {

/// The bytes of a file or a pipe, with gzip undone.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The size on disk, or 0 for a pipe.
  [[nodiscard]] std::int64_t stored_bytes() const { return stored_bytes_; }
  /// Whether the bytes are those of a file on disk, which can be opened again and read in any order.
  [[nodiscard]] bool is_plain_file() const;
  /// Whether the rest is already in memory.
  [[nodiscard]] bool all_buffered() const { return ended_; }

  /// The bytes that come next: at first, the file's first block.
  [[nodiscard]] std::string_view peek() const { return std::string_view(buffer_).substr(consumed_); }
  void skip(std::size_t bytes) { consumed_ += bytes; }
  void skip_byte_order_mark() {
    if (constexpr std::string_view mark = "\xef\xbb\xbf"; peek().starts_with(mark)) skip(mark.size());
  }
  /// Fewer bytes than asked for only at the end.
  std::size_t read(char* to, std::size_t bytes);

  /// Reads gzip data to its end, where its check sum is.
  void check_rest();

  /// The next line, valid until the next call; nothing at the end.
  std::optional<std::string_view> next_line();
  /// The number of the line that next_line gave last.
  [[nodiscard]] std::int64_t line() const { return line_; }
  /// Replaces `block` by about a block of whole lines. False at the end.
  bool next_lines(std::string& block);

 private:
  void append_block(std::string& to);
  std::size_t read_file(char* to, std::size_t bytes);

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::int64_t stored_bytes_ = 0, line_ = 0;
  std::string buffer_;
  std::size_t consumed_ = 0;
  bool ended_ = false;
};

}  // namespace roost::io
