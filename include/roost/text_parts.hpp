// Formats many items on all threads. Link with roost::io.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace roost::io {

/// Cuts `count` items into parts. `format(begin, end, text)` appends a part's items to an empty text, on any thread,
/// and `put` gets the texts in their order, one at a time. The first exception from either ends the work.
void write_in_parts(std::int64_t count, const std::function<void(std::int64_t, std::int64_t, std::string&)>& format,
                    const std::function<void(std::string_view)>& put);

}  // namespace roost::io
