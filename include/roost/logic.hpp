// Exact two-level minimisation of Boolean functions with several outputs and don't-cares.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "roost/arrays.hpp"
#include "roost/device.hpp"

namespace roost {

namespace detail {

/// Lets a vector grow without writing zeros.
template <class T>
struct Unfilled : std::allocator<T> {
  Unfilled() = default;
  template <class U>
  Unfilled(const Unfilled<U>& /*other*/) {}
  static void construct(T* /*item*/) {}
  static void construct(T* item, T value) { *item = value; }
};

}  // namespace detail

/// A list of product terms, each with the outputs that it belongs to.
class Cubes {
 public:
  /// The most inputs, and the most outputs.
  static constexpr int widest = 4096;

  Cubes() : Cubes(0) {}
  explicit Cubes(int inputs, int outputs = 1);

  /// Appends a term as a PLA spells it: 0, 1 or - for each input, and 1 or 0 for each output.
  void add(std::string_view input_text, std::string_view output_text = "1");

  [[nodiscard]] int inputs() const { return inputs_; }
  [[nodiscard]] int outputs() const { return outputs_; }
  [[nodiscard]] std::size_t size() const { return bits_.size() / words_; }
  [[nodiscard]] bool empty() const { return bits_.empty(); }
  [[nodiscard]] std::string input_text(std::size_t term) const;
  [[nodiscard]] std::string output_text(std::size_t term) const;
  /// The inputs that are not -, in all terms together.
  [[nodiscard]] std::int64_t literals() const;

  /// A term is packed into `words()` words, and each set bit narrows it. With s = inputs − 1 − i, bit 2s says that
  /// input i is 0, and bit 2s + 1 that it is 1. Bit 2·inputs + o says that the term does not belong to output o.
  using Word = std::uint64_t;
  [[nodiscard]] int words() const { return words_; }
  const Word* operator[](std::size_t term) const { return bits_.data() + term * words_; }
  Word* operator[](std::size_t term) { return bits_.data() + term * words_; }
  void add_packed(const Word* term) { bits_.insert(bits_.end(), term, term + words_); }
  /// New terms are uninitialised.
  void resize(std::size_t terms) { bits_.resize(terms * words_); }

  bool operator==(const Cubes&) const = default;

 private:
  int inputs_, outputs_, words_;
  std::vector<Word, detail::Unfilled<Word>> bits_;
};

enum class Truth : std::uint8_t { off, on, dont_care };

struct LogicFunction {
  explicit LogicFunction(int inputs, int outputs = 1) : on(inputs, outputs), off(on), dont_care(on) {}

  [[nodiscard]] int inputs() const { return on.inputs(); }
  [[nodiscard]] int outputs() const { return on.outputs(); }

  /// A point in `dont_care` is free, whatever else lists it. Any other point in both `on` and `off` is an InputError.
  Cubes on, off, dont_care;
  Truth rest = Truth::off;     ///< the value at points in none of the three
  std::vector<bool> inverted;  ///< empty, or for each output whether its complement is to be covered
  std::vector<std::string> input_names, output_names;  ///< empty for x0, x1, ... and y0, y1, ...
};

/// A function with one output. The first input is a minterm's highest bit. The arrays must be in host memory.
LogicFunction from_minterms(int inputs, Indices on, Indices dont_care = {});

enum class PrimeMethod : std::uint8_t {
  automatic,
  table,  ///< from the truth table, in parallel on the device
  cubes,  ///< from the terms, by decision diagrams or consensus, on the CPU
};
std::string_view name(PrimeMethod method);

struct MinimizeOptions {
  /// In seconds, or infinity. At the limit `minimize` returns its best cover. `primes` does not use it.
  double time_limit = 10;
  PrimeMethod method = PrimeMethod::automatic;
  /// Where a truth table is worked on. By default a large one goes to Device::best(), and a small one stays on the CPU.
  std::optional<Device> device;
  /// Called on the calling thread, about ten times a second. An exception from it ends the call, and is passed on.
  std::function<void()> poll = nullptr;
};

struct Minimized {
  /// Checked against the function. If time allowed, each term is a prime, less the outputs that do not need it.
  Cubes cover;
  std::size_t lower_bound = 0;  ///< no cover has fewer terms
  /// All primes, and those that are in every cover of primes. Either is absent if there were too many to work
  /// through, or if the cover was proved long before they could have been listed.
  std::optional<Cubes> primes, essential;

  /// Whether the cover is known to have the fewest terms.
  [[nodiscard]] bool proved() const { return cover.size() == lower_bound; }
};

/// A cover with the fewest terms, where a term that serves several outputs counts once. Throws Error if the time runs
/// out before there is any cover, which takes an output that is 1 at points that no term lists.
Minimized minimize(const LogicFunction& function, const MinimizeOptions& options = {});

/// The terms that meet no 0 and can gain no point or output, those made of don't-cares alone included. Throws
/// MemoryError if there are too many.
Cubes primes(const LogicFunction& function, const MinimizeOptions& options = {});

/// A line for each output, such as "y0 = x0 & ~x1 | x2", with the function's names and inversions.
std::string formula(const LogicFunction& function, const Cubes& cover);

}  // namespace roost
