#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "runtime/context.hpp"
#include "runtime/huge_pages.hpp"

namespace roost::detail {

/// Reads one item from any kind of memory, after the work queued so far.
template <class T>
T read(Context& context, const T* from) {
  T item;
  context.copy(&item, from, sizeof(T));
  return item;
}

template <class T>
std::vector<T> to_host(Context& context, const T* from, std::size_t size) {
  std::vector<T> items = huge_vector<T>(size);
  context.copy(items.data(), from, size * sizeof(T));
  return items;
}

/// An array in a device's memory, uninitialised. It must not outlive its context. Constness is shallow, as a
/// pointer's is, because kernels take raw pointers.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Context& context, std::size_t size)
      : context_(&context), data_(size ? static_cast<T*>(context.allocate(size * sizeof(T))) : nullptr), size_(size) {}
  Buffer(Context& context, const std::vector<T>& items) : Buffer(context, items.size()) { copy_from(items.data()); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer() {
    if (data_) context_->release(data_, bytes());
  }

  static Buffer zeros(Context& context, std::size_t size) {
    Buffer buffer(context, size);
    buffer.fill_bytes(0);
    return buffer;
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  void fill_bytes(int byte) const {
    if (data_) context_->fill(data_, byte, bytes());
  }
  void copy_from(const T* from) const {
    if (data_) context_->copy(data_, from, bytes());
  }
  [[nodiscard]] T read(std::size_t index) const { return detail::read(*context_, data_ + index); }
  [[nodiscard]] std::vector<T> to_host() const {
    return data_ ? detail::to_host(*context_, data_, size_) : std::vector<T>();
  }

  void swap(Buffer& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

 private:
  Context* context_ = nullptr;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace roost::detail
