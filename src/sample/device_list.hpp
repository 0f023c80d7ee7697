// What draws and graphs need to work on a list of devices.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "roost/error.hpp"
#include "roost/several.hpp"
#include "runtime/buffer.hpp"
#include "sample/arguments.hpp"

namespace roost::detail {

/// Devices with a context each, so that they can hold data and work side by side.
class DeviceList {
 public:
  explicit DeviceList(const std::vector<Device>& devices) {
    if (devices.empty()) throw InputError("the list of devices is empty; name at least one");
    for (const Device& device : devices) {
      const bool repeats =
          std::ranges::any_of(devices_, [&](const Device& d) { return d.context() == device.context(); });
      devices_.push_back(repeats ? device.another() : device);
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(devices_.size()); }
  const Device& operator[](int k) const { return devices_[k]; }
  [[nodiscard]] Context& context(int k) const { return *devices_[k].context(); }
  /// One that can copy between all the kinds of memory that the list uses.
  [[nodiscard]] Context& courier() const {
    const auto gpu = std::ranges::find_if(devices_, &Device::is_gpu);
    return *(gpu == devices_.end() ? devices_[0] : *gpu).context();
  }

  /// work(k, first, count) for each device k and its share of the items, each inside a `Call`.
  void share(std::int64_t items, const std::function<void(int, std::int64_t, std::int64_t)>& work) const {
    const auto held = [&](int k, std::int64_t first, std::int64_t count) {
      const Call call(context(k));
      work(k, first, count);
      context(k).synchronize();
    };
    if (size() == 1) return held(0, 0, items);
    on_each(devices_, items, [&](const Part& part) { held(part.index, part.begin, part.size()); });
  }

  /// Whether the list has both the CPU and a GPU, and this memory is out of the CPU's reach.
  [[nodiscard]] bool needs_courier(const void* memory) const {
    return memory != nullptr && !std::ranges::all_of(devices_, &Device::is_gpu) && !courier().is_on_host(memory);
  }
  void carry(void* to, const void* from, std::size_t bytes) const {
    const Call call(courier());
    courier().copy(to, from, bytes);
  }

  /// The array where every device can read it, which may be in `storage`.
  Numbers readable(Numbers numbers, std::vector<std::int64_t>& storage) const {
    if (!needs_courier(numbers.data)) return numbers;
    storage.resize(numbers.bytes() / sizeof(std::int64_t) + 1);
    carry(storage.data(), numbers.data, numbers.bytes());
    return {storage.data(), numbers.size, numbers.type};
  }
  /// write(to), where `to` is `out` or stands in for it, in memory that every device can write to.
  void write_to(IndexOutput out, const std::function<void(IndexOutput)>& write) const {
    if (!needs_courier(out.data())) return write(out);
    std::vector<std::int32_t> narrow(out.item_bytes() == 4 ? out.size() : 0);
    std::vector<std::int64_t> wide(out.size() - narrow.size());
    const IndexOutput on_host = wide.empty() ? IndexOutput(narrow) : IndexOutput(wide);
    write(on_host);
    carry(out.data(), on_host.data(), out.bytes());
  }

 private:
  std::vector<Device> devices_;
};

}  // namespace roost::detail
