#include "roost/sampler.cuh"

#include <mutex>

#include "runtime/text.hpp"
#include "sample/device_list.hpp"
#include "sample/random.hpp"
#include "sample/sampler_core.hpp"
#include "sparse/matrix_core.hpp"

namespace roost {

namespace detail {

std::uint64_t bits_of_draw(std::uint64_t seed, std::uint64_t draw) { return cpu::draw_bits(seed, draw); }

/// A sampler's weights on each of its devices. The first copy decides whether a change is made. Another that fails to
/// follow is dropped, and made again before it next draws.
class Replicas {
 public:
  Replicas(Numbers weights, std::uint64_t seed, const std::vector<Device>& list)
      : devices(list), sequence{seed}, cores_(list.size()) {
    make(0, weights);
    make_missing();
  }

  [[nodiscard]] SamplerCore& first() const { return *cores_[0]; }

  void change(WeightChange how, Indices items, Numbers numbers) {
    std::vector<std::int64_t> item_storage;
    std::vector<std::int64_t> number_storage;
    const void* at = devices.readable(as_numbers(items), item_storage).data;
    items = items.item_bytes() == 8 ? Indices(std::span(static_cast<const std::int64_t*>(at), items.size()))
                                    : Indices(std::span(static_cast<const std::int32_t*>(at), items.size()));
    numbers = devices.readable(numbers, number_storage);
    for (int k = 0; k < devices.size(); ++k) {
      if (!cores_[k]) continue;
      try {
        const Call call(devices.context(k));
        cores_[k]->change(how, items, numbers);
      } catch (const Error&) {
        if (k == 0) throw;
        cores_[k].reset();
      }
    }
  }

  void draw(IndexOutput out) {
    require_weight(out.size());
    make_missing();
    devices.write_to(out, [&](IndexOutput to) {
      devices.share(to.size(), [&](int k, std::int64_t begin, std::int64_t count) {
        if (count > 0) cores_[k]->draw({sequence.seed, sequence.next + begin}, slice(to, begin, count));
      });
    });
    sequence.next += out.size();
  }

  void draw_distinct(IndexOutput out) {
    require_distinct(out.size());
    require_weight(out.size());
    if (out.size() == 0) return;
    devices.write_to(out, [&](IndexOutput to) {
      const Call call(devices.context(0));
      sequence.next += first().draw_distinct(sequence, to);
    });
  }

  void require_weight(std::int64_t draws) const {
    if (draws < 0) checked_count(draws, "draws");
    if (draws == 0 || first().total() > 0) return;
    const std::int64_t size = first().weights().size;
    throw InputError(size == 0 ? "there are no weights to draw from"
                               : text("weights[0] to weights[", size - 1, "] are all zero; one must be positive"));
  }
  void require_distinct(std::int64_t draws) const {
    const std::int64_t size = first().weights().size;
    if (draws > size) throw InputError(text(draws, " distinct draws were asked for, but there are ", size, " weights"));
  }

  const DeviceList devices;
  Sequence sequence;
  /// Held for each public call.
  std::recursive_mutex mutex;

 private:
  void make(int k, Numbers weights) {
    std::vector<std::int64_t> storage;
    if (!devices[k].is_gpu()) weights = devices.readable(weights, storage);
    Context& context = devices.context(k);
    const Call call(context);
    cores_[k] = ROOST_DISPATCH(context, make_sampler(context, weights));
  }
  void make_missing() {
    for (int k = 1; k < devices.size(); ++k) {
      if (!cores_[k]) make(k, first().weights());
    }
  }

  std::vector<std::unique_ptr<SamplerCore>> cores_;
};

}  // namespace detail

using Lock = std::lock_guard<std::recursive_mutex>;

Sampler::Sampler(Numbers weights, const SamplerOptions& options, const Device& device)
    : Sampler(weights, options, std::vector{device}) {}

Sampler::Sampler(Numbers weights, const SamplerOptions& options, const std::vector<Device>& devices)
    : replicas_(std::make_shared<detail::Replicas>(weights, detail::seed_or_random(options.seed), devices)) {}

std::uint64_t Sampler::seed() const { return replicas_->sequence.seed; }
const Device& Sampler::device() const { return replicas_->devices[0]; }

std::int64_t Sampler::size() const {
  const Lock lock(replicas_->mutex);
  return replicas_->first().weights().size;
}

double Sampler::total() const {
  const Lock lock(replicas_->mutex);
  return replicas_->first().total();
}

void Sampler::draw(IndexOutput out) {
  const Lock lock(replicas_->mutex);
  replicas_->draw(out);
}

std::vector<int> Sampler::draw(std::int64_t count) {
  const Lock lock(replicas_->mutex);
  replicas_->require_weight(count);
  std::vector<int> items(count);
  draw(items);
  return items;
}

void Sampler::draw_distinct(IndexOutput out) {
  const Lock lock(replicas_->mutex);
  replicas_->draw_distinct(out);
}

std::vector<int> Sampler::draw_distinct(std::int64_t count) {
  const Lock lock(replicas_->mutex);
  replicas_->require_distinct(count);
  std::vector<int> items(detail::checked_count(count, "draws"));
  draw_distinct(items);
  return items;
}

void Sampler::set(Indices items, Numbers weights) {
  const Lock lock(replicas_->mutex);
  replicas_->change(detail::WeightChange::set, items, weights);
}

void Sampler::add(Indices items, Numbers amounts) {
  const Lock lock(replicas_->mutex);
  replicas_->change(detail::WeightChange::add, items, amounts);
}

void Sampler::append(Numbers weights) {
  const Lock lock(replicas_->mutex);
  replicas_->change(detail::WeightChange::append, {}, weights);
}

void Sampler::weights(Output whole) const {
  const Lock lock(replicas_->mutex);
  detail::require_length("whole", whole.size(), size(), "weights");
  const detail::DeviceList& devices = replicas_->devices;
  const bool staged = !devices[0].is_gpu() && devices.needs_courier(whole.data());
  std::vector<float> narrow(staged && whole.item_bytes() == 4 ? whole.size() : 0);
  if (!staged || !narrow.empty()) {
    const detail::Call call(devices.context(0));
    replicas_->first().copy_weights(staged ? Output(narrow) : whole);
  }
  if (staged)
    devices.carry(whole.data(), narrow.empty() ? replicas_->first().weights().data : narrow.data(), whole.bytes());
}

std::vector<double> Sampler::weights() const {
  const Lock lock(replicas_->mutex);
  std::vector<double> whole(size());
  weights(whole);
  return whole;
}

SamplerView Sampler::view(std::int64_t draws) {
  const Lock lock(replicas_->mutex);
  replicas_->require_weight(draws == 0 ? 1 : draws);
  detail::Sequence& sequence = replicas_->sequence;
  return {replicas_->first().view(), sequence.seed, std::exchange(sequence.next, sequence.next + draws)};
}

}  // namespace roost
