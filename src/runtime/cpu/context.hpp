#pragma once

#include <array>
#include <vector>

#include "runtime/context.hpp"
#include "runtime/portable.hpp"

namespace roost::detail::cpu {

class CpuContext final : public Context {
 public:
  using Context::Context;
  ~CpuContext() override { trim(); }

  [[nodiscard]] bool is_gpu() const override { return false; }
  [[nodiscard]] std::string name() const override { return "cpu"; }
  void trim() override;
  [[nodiscard]] bool is_resident(const void* /*memory*/) const override { return true; }
  [[nodiscard]] bool is_on_host(const void* /*memory*/) const override { return true; }
  void copy(void* to, const void* from, std::size_t bytes) override;
  void fill(void* to, int byte, std::size_t bytes) override;
  void synchronize() override {}
  double* mailbox() override { return mailbox_.data(); }
  unsigned* flags() override { return flags_.data(); }

  /// Room for a reduction's partial sums.
  double* partial_sums(std::size_t count) {
    if (partial_sums_.size() < count) partial_sums_.resize(count);
    return partial_sums_.data();
  }

 private:
  void* take(std::size_t bytes) override;
  void give_back(void* memory, std::size_t bytes) noexcept override;
  [[nodiscard]] std::size_t reserved() const override { return reserved_; }

  struct Block {
    void* memory;
    std::size_t bytes;
    bool in_use;
  };
  /// The large blocks. Reusing one saves the page faults of a fresh one, which can be a third of a build.
  std::vector<Block> blocks_;
  std::size_t reserved_ = 0;
  std::array<double, max_sums> mailbox_{};
  std::array<unsigned, 16> flags_{};
  std::vector<double> partial_sums_;
};

inline CpuContext& native(Context& context) { return static_cast<CpuContext&>(context); }

}  // namespace roost::detail::cpu
