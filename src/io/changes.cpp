// Applies a file of new values to a matrix, and words what is wrong with it in the file's own terms.
#include <algorithm>
#include <utility>

#include "io/csr_search.hpp"
#include "io/entries.hpp"
#include "io/real_form.hpp"
#include "io/refuse.hpp"

namespace roost::io {

namespace {

void check_header(const MatrixHeader& stored, const MatrixHeader& changes) {
  if (changes.rows != stored.rows || changes.cols != stored.cols) {
    refuse(changes.source, "it is {} by {}, but {} is {} by {}", changes.rows, changes.cols, stored.source, stored.rows,
           stored.cols);
  }
  if (changes.field == Field::pattern) refuse(changes.source, "it is a pattern, and so holds no new values");
  if (changes.is_complex() && !stored.is_complex())
    refuse(changes.source, "it is complex, but {} is real", stored.source);
}

// `listed` has no symmetry declared. Its last value for each entry must agree with its last value for the mirror.
void check_mirrors(const MatrixHeader& stored, const MatrixData& listed) {
  std::vector<std::pair<std::int64_t, std::size_t>> order(listed.row.size());
  for (std::size_t k = 0; k < order.size(); ++k) order[k] = {entry_key(listed.row[k], listed.column[k]), k};
  std::ranges::sort(order, std::greater());
  const auto last_value = [&](int row, int column) -> std::optional<Complex> {
    const std::int64_t key = entry_key(row, column);
    const auto found = std::ranges::partition_point(order, [&](const auto& item) { return item.first > key; });
    if (found == order.end() || found->first != key) return std::nullopt;
    return value_at(listed, found->second);
  };
  for (std::size_t k = 0; k < order.size(); ++k) {
    const int i = listed.row[k];
    const int j = listed.column[k];
    const auto across = i == j ? std::nullopt : last_value(j, i);
    if (!across || last_value(i, j) == mirror(*across, stored.symmetry)) continue;
    refuse(listed.source,
           "the values of {} and {} do not match, but {} is stored as {}; store it as general to let them",
           entry_name(i, j), entry_name(j, i), stored.source, name(stored.symmetry));
  }
}

void check_pattern(const Matrix& matrix, const MatrixHeader& stored, const MatrixData& changes, const Ranks& ranks) {
  const HostCsr pattern = matrix.to_csr();
  const Range own = ranks.share(stored.rows);
  const int scale = stored.is_complex() ? 2 : 1;
  const auto lacks = [&](int i, int j) {
    return contains(own, i) && !find_entry(pattern, scale * static_cast<int>(i - own.first), scale * j);
  };
  for (std::size_t k = 0; k < changes.row.size(); ++k) {
    const int i = changes.row[k];
    const int j = changes.column[k];
    // A rank has only some of the entries, and cannot count them.
    const auto entry = [&] { return ranks.size() > 1 ? std::string("an entry") : fmt::format("entry {}", k + 1); };
    if (i < 0 || j < 0 || i >= stored.rows || j >= stored.cols || lacks(i, j) ||
        (stored.symmetry != Symmetry::general && lacks(j, i))) {
      refuse(changes.source, "{}, at {}, is outside the pattern of {}; store a zero there to change it later", entry(),
             entry_name(i, j), stored.source);
    }
    if (changes.symmetry != Symmetry::general && lacks(j, i)) {
      refuse(changes.source, "it is {}, so {} also changes {}, which is outside the pattern of {}",
             name(changes.symmetry), entry(), entry_name(j, i), stored.source);
    }
  }
}

/// The changes as entries of this rank's part of the real matrix.
MatrixData as_stored(const MatrixHeader& stored, const MatrixData& changes, const Ranks& ranks) {
  check_lengths(changes);
  check_header(stored, changes);
  MatrixData listed = changes;
  if (changes.symmetry != stored.symmetry) {
    listed = both_halves(changes);
    if (stored.symmetry != Symmetry::general) check_mirrors(stored, listed);
    listed.symmetry = stored.symmetry;
  }
  if (ranks.size() > 1) listed = rows_of(listed, ranks.share(stored.rows));
  if (!stored.is_complex()) return listed.symmetry == Symmetry::skew_symmetric ? both_halves(listed) : listed;
  listed.field = Field::complex;
  listed.imag.resize(listed.real.size());
  return real_form(listed);
}

}  // namespace

void apply_changes(Matrix& matrix, const MatrixHeader& stored, const MatrixData& changes, const Ranks& ranks) {
  MatrixData listed;
  const auto in_the_files_terms = [&](const auto& work) {
    try {
      work();
    } catch (const InputError& error) {
      check_pattern(matrix, stored, changes, ranks);
      refuse(changes.source, "{}", error.what());
    }
  };
  ranks.together([&] {
    listed = as_stored(stored, changes, ranks);
    // No rank may change its part unless all can.
    if (ranks.size() > 1) in_the_files_terms([&] { return matrix.locate(listed.row, listed.column); });
  });
  in_the_files_terms([&] { matrix.set(listed.row, listed.column, listed.real); });
}

}  // namespace roost::io
