// Arrays in each kind of memory, got from CUDA itself as a caller would get them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace roost::test {

enum class Memory : std::uint8_t { pageable, pinned, device };

std::shared_ptr<void> allocate(std::size_t bytes, Memory memory);
/// Copies between the host and memory of this kind, in either direction.
void copy_bytes(void* to, const void* from, std::size_t bytes, Memory memory);

/// A copy of a vector. Pass `span()` to Roost.
template <class T>
class Placed {
 public:
  Placed(const std::vector<T>& items, Memory memory)
      : data_(allocate(items.size() * sizeof(T), memory)), size_(items.size()), memory_(memory) {
    copy_bytes(data_.get(), items.data(), size_ * sizeof(T), memory);
  }

  [[nodiscard]] std::span<T> span() const { return {static_cast<T*>(data_.get()), size_}; }
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> items(size_);
    copy_bytes(items.data(), data_.get(), size_ * sizeof(T), memory_);
    return items;
  }

 private:
  std::shared_ptr<void> data_;
  std::size_t size_;
  Memory memory_;
};

}  // namespace roost::test
