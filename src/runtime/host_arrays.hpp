// Makes the caller's arrays readable by host code, as caller_arrays.hpp does for kernels.
#pragma once

#include <vector>

#include "runtime/caller_arrays.hpp"

namespace roost::detail {

// These two are for arrays in host memory.
inline cpu::IndexReader reader_of(Indices indices) { return {indices.data(), indices.item_bytes() == 8}; }
inline cpu::ValueReader reader_of(Values values) { return {values.data(), values.item_bytes() == 8}; }

/// Indices from any memory: in place if they are on the host, otherwise in a copy that this object owns.
class HostIndices {
 public:
  HostIndices(Context& context, Indices indices) : reader_(reader_of(indices)), size_(indices.size()) {
    if (size_ == 0 || context.is_on_host(indices.data())) return;
    copy_ = to_host(context, static_cast<const char*>(indices.data()), indices.bytes());
    reader_.data = copy_.data();
  }
  HostIndices(const HostIndices&) = delete;
  HostIndices& operator=(const HostIndices&) = delete;

  [[nodiscard]] std::int64_t size() const { return size_; }
  std::int64_t operator[](std::int64_t k) const { return reader_[k]; }

 private:
  std::vector<char> copy_;
  cpu::IndexReader reader_;
  std::int64_t size_;
};

}  // namespace roost::detail
