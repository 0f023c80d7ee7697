// Draws items in proportion to weights that change.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "roost/device.hpp"
#include "roost/numbers.hpp"

namespace roost {

namespace detail {

class Replicas;

/// A tree in one array. Level 0 holds the weights, and each node above it the sum of eight below. Each level is filled
/// up with zeros to a multiple of eight.
struct TreeView {
  const double* root = nullptr;
  std::int64_t capacity = 1;
  int depth = 1;     ///< the level of the root
  double unit = 1;   ///< a power of two by which weights enter the sums, so that these do not overflow
  double scale = 1;  ///< a power of two by which sums enter a draw, so that they are not denormal
  double total = 0;  ///< the root, times `scale`
};

}  // namespace detail

/// A sampler's weights, to pass by value to the kernels that call `draw` from sampler.cuh.
struct SamplerView {
  detail::TreeView tree;
  std::uint64_t seed = 0, first_draw = 0;
};

struct SamplerOptions {
  /// Without one, the system's source of randomness gives it.
  std::optional<std::uint64_t> seed;
};

/// A copy of some weights that stays on a device. Item i is drawn with probability weight[i] / total.
///
/// Weights are real, finite and not negative, and are kept as `double`. The k-th draw of a sampler depends on the seed,
/// k and the weights at that time, and on nothing else: not on the devices, the sizes of the calls, or earlier weights.
///
/// A call that throws changes nothing. Copies are handles to the same sampler.
class Sampler {
 public:
  explicit Sampler(Numbers weights, const SamplerOptions& options = {}, const Device& device = Device::best());
  /// Each device keeps all the weights, and makes a share of each call's draws with replacement.
  Sampler(Numbers weights, const SamplerOptions& options, const std::vector<Device>& devices);

  [[nodiscard]] std::int64_t size() const;
  /// The sum of the weights; infinite if it passes the largest `double`.
  [[nodiscard]] double total() const;
  [[nodiscard]] std::uint64_t seed() const;
  /// The first, if there are several.
  [[nodiscard]] const Device& device() const;

  /// With replacement. Throws InputError if every weight is zero.
  void draw(IndexOutput out);
  [[nodiscard]] std::vector<int> draw(std::int64_t count);
  /// Without replacement, in the order of successive draws from the items that are left. The weights stay as they are.
  void draw_distinct(IndexOutput out);
  [[nodiscard]] std::vector<int> draw_distinct(std::int64_t count);

  /// Of an item that is named twice, the last weight counts.
  void set(Indices items, Numbers weights);
  /// Amounts for one item are added in their order. They may be negative, but the result may not.
  void add(Indices items, Numbers amounts);
  /// New items, numbered from size() on.
  void append(Numbers weights);

  void weights(Output whole) const;
  [[nodiscard]] std::vector<double> weights() const;

  /// Hands the next `draws` draws to the caller's kernels on device(). Valid until the weights change.
  [[nodiscard]] SamplerView view(std::int64_t draws);

 private:
  std::shared_ptr<detail::Replicas> replicas_;
};

}  // namespace roost
