#include "io/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <vector>

#include "io/refuse.hpp"
#include "io/words.hpp"
#include "roost/text_parts.hpp"

namespace roost::io {

namespace fs = std::filesystem;

namespace {
bool is_compressed(const fs::path& path) { return lower_case(path.extension().native()) == ".gz"; }
}  // namespace

std::string format_ending(const fs::path& path) {
  return lower_case((is_compressed(path) ? path.stem() : path).extension().native());
}

OutputFile::OutputFile(const fs::path& path) : name_(path), ending_(format_ending(path)), stream_(nullptr, gzclose) {
  std::error_code error;
  const fs::file_status present = fs::status(path, error);
  if (fs::exists(present) && !fs::is_regular_file(present)) {  // a pipe or a device cannot be replaced
    route_ = Route::in_place;
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    target_ = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error) refuse(name_, "cannot write it: {}", error.message());
    temporary_ = target_.parent_path() / fmt::format(".roost-{:x}", std::random_device()());
    descriptor_ = open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
      route_ = Route::temporary_name;
      descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    }
  }
  check(descriptor_ >= 0);
  stream_.reset(gzdopen(descriptor_, is_compressed(path) ? "wb1" : "wbT"));
  if (!stream_) throw std::bad_alloc();
}

OutputFile::~OutputFile() {
  if (route_ == Route::temporary_name) unlink(temporary_.c_str());
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) refuse(name_, "cannot write it: {}", std::generic_category().message(errno));
}

void OutputFile::write(std::string_view bytes) {
  check(gzfwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size());
}

void OutputFile::write_items(std::int64_t count, const std::function<void(std::int64_t, std::string&)>& format) {
  const auto format_part = [&](std::int64_t begin, std::int64_t end, std::string& text) {
    for (std::int64_t i = begin; i < end; ++i) format(i, text);
  };
  write_in_parts(count, format_part, [&](std::string_view text) { write(text); });
}

void OutputFile::commit() {
  check(gzflush(stream_.get(), Z_FINISH) == Z_OK);
  if (route_ == Route::unnamed) {
    const std::string handle = fmt::format("/proc/self/fd/{}", descriptor_);
    check(linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    route_ = Route::temporary_name;
  }
  check(gzclose(stream_.release()) == Z_OK);
  if (route_ == Route::in_place) return;
  std::error_code absent;
  const fs::file_status old = fs::status(target_, absent);
  if (!absent) fs::permissions(temporary_, old.permissions(), absent);
  check(rename(temporary_.c_str(), target_.c_str()) == 0);
}

}  // namespace roost::io
