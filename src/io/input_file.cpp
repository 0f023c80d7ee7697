#include "io/input_file.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "io/refuse.hpp"

namespace roost::io {

namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 18;  // stays in a core's cache from reading to parsing
constexpr std::size_t longest_line = std::size_t{1} << 30;

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) : name_(path), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) refuse(name_, "cannot open it: {}", std::generic_category().message(errno));
  std::error_code no_size;
  const auto size = std::filesystem::file_size(path, no_size);
  if (!no_size) stored_bytes_ = static_cast<std::int64_t>(size);
  append_block(buffer_);
}

bool InputFile::is_plain_file() const { return stored_bytes_ > 0 && gzdirect(file_.get()) != 0; }

std::size_t InputFile::read_file(char* to, std::size_t bytes) {
  const std::size_t got = gzfread(to, 1, bytes, file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) refuse(name_, "cannot read it: {}", std::generic_category().message(errno));
  if (status != Z_OK) refuse(name_, "its gzip data is {}", status == Z_BUF_ERROR ? "cut short" : "damaged");
  if (got < bytes) ended_ = true;
  return got;
}

void InputFile::append_block(std::string& to) {
  const std::size_t old_size = to.size();
  if (old_size > longest_line) refuse(name_, "a line is longer than {} bytes", longest_line);
  to.resize(old_size + block_bytes);
  to.resize(old_size + read_file(to.data() + old_size, block_bytes));
}

std::size_t InputFile::read(char* to, std::size_t bytes) {
  const std::size_t buffered = peek().copy(to, bytes);
  skip(buffered);
  return buffered + (ended_ ? 0 : read_file(to + buffered, bytes - buffered));
}

void InputFile::check_rest() {
  for (std::string block; !ended_ && gzdirect(file_.get()) == 0; block.clear()) append_block(block);
}

std::optional<std::string_view> InputFile::next_line() {
  std::size_t end = peek().find('\n');
  while (end == std::string_view::npos && !ended_) {
    buffer_.erase(0, std::exchange(consumed_, 0));
    const std::size_t searched = buffer_.size();
    append_block(buffer_);
    end = buffer_.find('\n', searched);
  }
  if (peek().empty()) return std::nullopt;
  const std::string_view text = peek().substr(0, end);
  skip(std::min(text.size() + 1, peek().size()));
  ++line_;
  return text;
}

bool InputFile::next_lines(std::string& block) {
  block.assign(peek());
  buffer_.clear();
  consumed_ = 0;
  while (!ended_) {
    const std::size_t searched = block.size();
    append_block(block);
    const std::size_t last = std::string_view(block).substr(searched).rfind('\n');
    if (ended_ || last == std::string_view::npos) continue;
    buffer_.assign(block, searched + last + 1);
    block.resize(searched + last + 1);
    break;
  }
  return !block.empty();
}

}  // namespace roost::io
