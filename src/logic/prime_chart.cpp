// The intersection of a row's primes holds only points whose primes include that row, so the walk may skip it (McGeer,
// Sanghavi, Brayton and Sangiovanni-Vincentelli, "Espresso-Signature", 1993).
#include "logic/prime_chart.hpp"

#include <memory_resource>
#include <utility>

#include "roost/error.hpp"

namespace roost::detail::logic {

std::optional<Chart> chart_of(const Specification& specification, const Cubes& primes, Deadline deadline) {
  constexpr std::size_t most_columns = 1 << 24, most_entries = 1 << 28;
  if (primes.size() > most_columns) return std::nullopt;
  const Layout& layout = specification.layout();
  Lines rows;
  std::pmr::monotonic_buffer_resource memory;
  TermList signatures;
  Cube signature(layout.words);
  const Walk::RowSink add_row = [&](Terms columns) -> const Word* {
    if (rows.item.size() > most_entries) throw OutOfTime();
    if (columns.empty()) throw Error("a point is in no prime; this is a fault in Roost");
    for (int w = 0; w < layout.words; ++w) {
      Word bits = 0;
      for (const Word* prime : columns) bits |= prime[w];
      signature[w] = bits;
    }
    const Word* first = primes[0];
    const auto words = static_cast<unsigned>(layout.words);
    rows.item.resize(rows.item.size() + columns.size());
    std::ranges::transform(columns, rows.item.begin() + rows.start.back(),
                           [=](const Word* prime) { return static_cast<unsigned>(prime - first) / words; });
    rows.close();
    if (layout.literals(signature.data()) == layout.inputs && layout.outputs_served(signature.data()) == 1) {
      return nullptr;
    }
    Word* kept = std::pmr::polymorphic_allocator<Word>(&memory).allocate(layout.words);
    std::ranges::copy(signature, kept);
    return signatures.emplace_back(kept);
  };

  Walk walk(layout, deadline);
  try {
    // A sketch finds most of the small rows, which then spare the full walk the larger ones. Minterms need none.
    const Cubes& on = specification.function().on;
    const bool by_minterms =
        specification.ones(0).within[0] && std::cmp_equal(on.literals(), on.size() * layout.inputs);
    TermList columns, settled;
    for (int pass = by_minterms ? 1 : 0; pass < 2; ++pass) {
      for (int output = 0; output < layout.outputs; ++output) {
        columns.clear();
        layout.select(primes, output, columns);
        settled.clear();
        layout.select(signatures, output, settled);
        walk.rows(specification.ones(output), columns, settled, add_row, pass == 0);
      }
    }
  } catch (const OutOfTime&) {
    return std::nullopt;
  }
  // Transposing sorts.
  Chart chart{.columns = rows.transposed(static_cast<int>(primes.size()))};
  const int count = rows.count();
  rows = {};
  chart.rows = chart.columns.transposed(count);
  return chart;
}

}  // namespace roost::detail::logic
