// For tests and benchmarks: arrays in each kind of memory, got from CUDA itself as a caller would get them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace roost::workloads {

/// The status codes of CUDA and of its libraries are all 0 for success.
template <class Code>
void check(Code code) {
  if (code != Code{}) throw std::runtime_error("a CUDA call failed with code " + std::to_string(code));
}

enum class Memory : std::uint8_t { pageable, pinned, device };

std::shared_ptr<void> allocate(std::size_t bytes, Memory memory);
/// Copies between the host and memory of this kind, in either direction.
void copy_bytes(void* to, const void* from, std::size_t bytes, Memory memory);

/// Copies share the memory. Pass `span()` to Roost.
template <class T>
class Placed {
 public:
  Placed(std::size_t size, Memory memory) : data_(allocate(size * sizeof(T), memory)), size_(size), memory_(memory) {}
  Placed(const std::vector<T>& items, Memory memory) : Placed(items.size(), memory) {
    copy_bytes(data(), items.data(), size_ * sizeof(T), memory);
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(data_.get()); }
  [[nodiscard]] std::span<T> span() const { return {data(), size_}; }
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

}  // namespace roost::workloads
