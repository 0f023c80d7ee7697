// Loops over the host's memory on all threads, for both back ends. Those that public headers call are declared in
// roost/kernel.hpp.
#pragma once

#include <cstddef>
#include <functional>

namespace roost::detail {

/// f(first, count) for pieces of this many bytes, on all threads if they are many. It must not throw.
void in_pieces(std::size_t bytes, const std::function<void(std::size_t, std::size_t)>& f);
void parallel_copy(void* to, const void* from, std::size_t bytes);

}  // namespace roost::detail
