#include "roost/ranks.hpp"

#include <dlfcn.h>

#include "ranks/peers.hpp"
#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost {

namespace {

std::vector<double> joined(detail::Peers& peers, std::span<const double> own, int receivers) {
  std::vector<double> all;
  peers.together([&] { all = peers.join(std::vector(own.begin(), own.end()), receivers); });
  return all;
}

}  // namespace

Ranks::Ranks() : Ranks({.size = 1, .release = [](void*) {}}) {}
Ranks::Ranks(const roost_transport& transport) : peers_(std::make_shared<detail::Peers>(transport)) {}

Ranks Ranks::load_mpi(const void* communicator) {
  // MPI's own plugins look for its symbols, and it may not be unloaded.
  void* library = dlopen("libroost_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  void* open = library == nullptr ? nullptr : dlsym(library, "roost_open_mpi");
  if (open == nullptr)
    throw DeviceError(detail::text("MPI cannot be used: ", dlerror(), "; build Roost where MPI is installed"));
  roost_transport transport{};
  reinterpret_cast<void (*)(const void*, roost_transport*)>(open)(communicator, &transport);
  return Ranks(transport);
}

int Ranks::rank() const { return peers_->rank(); }
int Ranks::size() const { return peers_->size(); }
Traffic Ranks::traffic() const { return peers_->traffic(); }

Device Ranks::device(const DeviceOptions& options) const {
  std::vector<DeviceInfo> gpus = devices();
  std::erase_if(gpus, [](const DeviceInfo& info) { return !info.usable || info.name == "cpu"; });
  return Device::named(gpus.empty() ? "cpu" : gpus[peers_->transport().rank_on_host % gpus.size()].name, options);
}

Range Ranks::share(std::int64_t rows) const {
  const std::int64_t first = rows * rank() / size();
  return {first, rows * (rank() + 1) / size() - first};
}

std::vector<double> Ranks::gather(std::span<const double> own) const { return joined(*peers_, own, size()); }

std::vector<double> Ranks::gather_on_first(std::span<const double> own) const { return joined(*peers_, own, 1); }

void Ranks::together(const std::function<void()>& work) const { peers_->together(work); }

}  // namespace roost
