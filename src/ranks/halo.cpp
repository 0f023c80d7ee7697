#include "ranks/halo.hpp"

#include "ranks/distribution.hpp"
#include "runtime/caller_arrays.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

Mail<int> to_local(const Mail<std::int64_t>& mail, const Unknowns& numbering) {
  Mail<int> local;
  for (const auto& [peer, globals] : mail) {
    for (const std::int64_t global : globals) local[peer].push_back(numbering.local(global));
  }
  return local;
}

}  // namespace

Halo::Halo(Context& context, Peers& peers, const Mail<int>& sent, const Mail<int>& received)
    : peers_(&peers), sent_(direction(context, sent)), received_(direction(context, received)) {
  messages_.reserve(sent.size() + received.size());
}

Halo::Halo(Context& context, Peers& peers, const Unknowns& numbering, const Unknowns& wanted)
    : Halo(context, peers, to_local(peers.send(wanted.requests()), numbering), to_local(wanted.requests(), numbering)) {
}

Halo::Direction Halo::direction(Context& context, const Mail<int>& indices) const {
  Direction result;
  std::vector<int> all;
  for (const auto& [peer, own] : indices) {
    if (!own.empty()) result.counts.emplace_back(peer, own.size());
    all.insert(all.end(), own.begin(), own.end());
  }
  result.index = Buffer<int>(context, all);
  result.items = Buffer<char>(context, all.size() * largest_item);
  if (context.is_gpu() && peers_->transport().takes_device_memory == 0) result.staged.resize(result.items.size());
  return result;
}

void Halo::send(Context& context, std::size_t item_bytes) const {
  if (!sent_.staged.empty()) context.copy(sent_.staged.data(), sent_.items.data(), sent_.index.size() * item_bytes);
  // The last exchange's items must have been read, and these written.
  context.synchronize();
  messages_.clear();
  for (const Direction* side : {&received_, &sent_}) {
    char* data = side->staged.empty() ? side->items.data() : side->staged.data();
    for (const auto& [peer, count] : side->counts) {
      messages_.push_back({peer, side == &sent_, data, static_cast<std::int64_t>(count * item_bytes)});
      data += count * item_bytes;
    }
  }
  peers_->start(messages_);
}

void Halo::wait(Context& context, std::size_t item_bytes) const {
  peers_->finish();
  if (received_.staged.empty()) return;
  context.copy(received_.items.data(), received_.staged.data(), received_.index.size() * item_bytes);
}

Widen make_widen(Context& context, Peers& peers, const Unknowns& columns) {
  const auto halo = std::make_shared<Halo>(context, peers, columns, columns);
  return [&context, halo, below = columns.below(), size = columns.size() + 1](Values own) {
    Buffer<double> wide = Buffer<double>::zeros(context, size);
    convert(context, ResidentValues(context, own).reader(), static_cast<int>(own.size()), wide.data() + below);
    halo->exchange(context, wide.data());
    return wide;
  };
}

}  // namespace roost::detail::ROOST_BACKEND
