// One device's copy of a sampler's weights, on either back end. Use it inside a `Call`.
#pragma once

#include <memory>

#include "roost/sampler.hpp"
#include "runtime/context.hpp"

namespace roost::detail {

/// The random numbers of a seed, from one draw on.
struct Sequence {
  std::uint64_t seed = 0, next = 0;
};

enum class WeightChange : std::uint8_t { set, add, append };

class SamplerCore {
 public:
  virtual ~SamplerCore() = default;

  /// In the device's memory.
  [[nodiscard]] virtual Numbers weights() const = 0;
  virtual void copy_weights(Output whole) const = 0;
  [[nodiscard]] virtual double total() const = 0;
  [[nodiscard]] virtual TreeView view() const = 0;

  virtual void change(WeightChange how, Indices items, Numbers numbers) = 0;
  /// These need a positive total. `draw_distinct` returns how many draws of the sequence it used.
  virtual void draw(Sequence sequence, IndexOutput out) = 0;
  virtual std::uint64_t draw_distinct(Sequence sequence, IndexOutput out) = 0;
};

namespace cpu {
std::unique_ptr<SamplerCore> make_sampler(Context& context, Numbers weights);
}
namespace gpu {
std::unique_ptr<SamplerCore> make_sampler(Context& context, Numbers weights);
}

}  // namespace roost::detail
