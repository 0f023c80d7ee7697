#include "roost/text_parts.hpp"

#include <algorithm>
#include <atomic>
#include <exception>

namespace roost::io {

void write_in_parts(std::int64_t count, const std::function<void(std::int64_t, std::int64_t, std::string&)>& format,
                    const std::function<void(std::string_view)>& put) {
  const std::int64_t part = std::clamp<std::int64_t>(count / 64, 1 << 11, 1 << 15);
  std::exception_ptr failure;
  std::atomic<bool> failed = false;
  const auto attempt = [&](const auto& work) {
    try {
      if (!failed) work();
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
#pragma omp parallel if (count > part)
  {
    std::string text;
#pragma omp for ordered schedule(dynamic)
    for (std::int64_t begin = 0; begin < count; begin += part) {
      text.clear();
      attempt([&] { format(begin, std::min(count, begin + part), text); });
#pragma omp ordered
      attempt([&] { put(text); });
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace roost::io
