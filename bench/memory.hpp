// Arrays where a caller of Roost would hold them, allocated through CUDA itself.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace roost::bench {

/// On the GPU, or else in ordinary host memory.
std::shared_ptr<void> allocate(std::size_t bytes, bool on_gpu);
void copy(void* to, const void* from, std::size_t bytes, bool on_gpu);

template <class T>
class Array {
 public:
  Array(const std::vector<T>& items, bool on_gpu)
      : memory_(allocate(items.size() * sizeof(T), on_gpu)), size_(items.size()), on_gpu_(on_gpu) {
    copy(data(), items.data(), size_ * sizeof(T), on_gpu);
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::span<T> span() const { return {data(), size_}; }
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> items(size_);
    copy(items.data(), data(), size_ * sizeof(T), on_gpu_);
    return items;
  }

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_;
  bool on_gpu_;
};

}  // namespace roost::bench
