#include "roost/several.hpp"

#include <algorithm>
#include <exception>
#include <map>
#include <thread>

#include "roost/error.hpp"
#include "runtime/callers_kernels.hpp"
#include "runtime/text.hpp"

namespace roost {

namespace {

std::size_t first_item(std::size_t part, std::size_t parts, std::size_t items) {
  return items / parts * part + std::min(part, items % parts);
}

std::vector<Device> with_own_streams(const std::vector<Device>& devices) {
  std::vector<Device> own;
  for (const Device& device : devices) {
    // Waits for the caller's earlier work there, which a stand-in would not follow.
    const detail::Call call(*device.context());
    const bool repeats = std::ranges::any_of(own, [&](const Device& earlier) {
      return device.is_gpu() ? earlier.index() == device.index() && earlier.stream() == device.stream()
                             : earlier.context() == device.context();
    });
    own.push_back(repeats ? device.another() : device);
  }
  return own;
}

void run(const Part& part, const std::function<void(const Part&)>& work) {
  detail::Context& context = *part.device.context();
  ROOST_DISPATCH(context, make_current(part.device.index()));
  // The device is not held during the work, which may then use objects on the other parts' devices.
  try {
    work(part);
  } catch (...) {
    const detail::Call drain(context);
    throw;
  }
  const detail::Call call(context);
  ROOST_DISPATCH(context, await_launches(context));
}

std::string message_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception of an unknown type";
  }
}

[[noreturn]] void throw_like(const std::exception_ptr& failure, const std::string& message) {
  try {
    std::rethrow_exception(failure);
  } catch (const InputError&) {
    std::throw_with_nested(InputError(message));
  } catch (const MemoryError&) {
    std::throw_with_nested(MemoryError(message));
  } catch (const std::bad_alloc&) {
    std::throw_with_nested(MemoryError(message));
  } catch (const DeviceError&) {
    std::throw_with_nested(DeviceError(message));
  } catch (...) {
    std::throw_with_nested(Error(message));
  }
}

}  // namespace

Part::Part(Device own, int place, int parts, std::size_t items, std::mutex& gpu)
    : device(std::move(own)),
      index(place),
      count(parts),
      begin(first_item(place, parts, items)),
      end(first_item(place + 1, parts, items)),
      hold_(gpu, std::defer_lock) {}

void Part::hold_gpu() const {
  if (!hold_.owns_lock()) hold_.lock();
}

void on_each(const std::vector<Device>& devices, std::size_t items, const std::function<void(const Part&)>& work) {
  if (devices.empty()) throw InputError("the list of devices is empty; name at least one");
  const int count = static_cast<int>(devices.size());
  const std::vector<Device> own = with_own_streams(devices);
  std::map<int, std::mutex> gpus;
  std::vector<std::exception_ptr> failures(count);
  {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int k = 0; k < count; ++k) {
      threads.emplace_back([&, k, &gpu = gpus[devices[k].index()]] {
        try {
          run(Part(own[k], k, count, items, gpu), work);
        } catch (...) {
          failures[k] = std::current_exception();
        }
      });
    }
  }
  std::string message;
  std::exception_ptr first;
  for (int k = 0; k < count; ++k) {
    if (!failures[k]) continue;
    message +=
        detail::text(first ? "\n" : "", "on ", devices[k].name(), " (devices[", k, "]): ", message_of(failures[k]));
    if (!first) first = failures[k];
  }
  if (first) throw_like(first, message);
}

std::vector<Device> every_gpu() {
  const std::vector<DeviceInfo> gpus = detail::gpu::describe();
  std::vector<Device> usable;
  for (std::size_t index = 0; index < gpus.size(); ++index) {
    if (gpus[index].usable) usable.push_back(Device::cuda(static_cast<int>(index)));
  }
  if (usable.empty()) usable.push_back(Device::cpu());
  return usable;
}

}  // namespace roost
