#include "solve/examination.hpp"

#include "sparse/store.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

enum Check : std::uint8_t { asymmetric, acts_asymmetric, zero_diagonal, incomplete, adrift, relinked, in_other_units };
/// The first checks give the traits.
constexpr int traits_checked = 3;

/// Whether two things differ in sign, or so much in size that they may be in different units.
ROOST_INLINE bool are_unlike(double a, double b) {
  return a != 0 && b != 0 && ((a < 0) != (b < 0) || fabs(a) > 8 * fabs(b) || fabs(b) > 8 * fabs(a));
}

struct RowExaminer {
  CsrView A;

  [[nodiscard]] ROOST_KERNEL bool is_identity_row(int i) const {
    for (int p = A.start[i]; p < A.start[i + 1]; ++p) {
      if (A.value[p] != 0 && A.column[p] != i) return false;
    }
    return true;
  }

  /// A bit for each Check that entry p of row i fails.
  [[nodiscard]] ROOST_KERNEL int flaws(int i, int p) const {
    const int j = A.column[p];
    const double a = A.value[p];
    if (j == i) return int{a == 0 && !is_identity_row(i)} << zero_diagonal;
    const int q = A.find(j, i);
    const double mirror = q < 0 ? 0 : A.value[q];
    const int absent = int{q < 0} << incomplete;
    if (!differ(a, mirror)) return absent;
    const double own = A.at(i, i);
    const double other = A.at(j, j);
    if (!differ(a, mirror, smaller(fabs(own), fabs(other)))) return absent;
    const bool known = (a == 0 && is_identity_row(i)) || (mirror == 0 && is_identity_row(j));
    return absent | 1 << asymmetric | int{!known} << acts_asymmetric |
           int{are_unlike(a, mirror) && are_unlike(own, other)} << in_other_units;
  }

  ROOST_KERNEL static void note(Findings::View found, int flaws, int row) {
    for (int check = 0; flaws >> check; ++check) {
      if (flaws >> check & 1) found.note(check, row);
    }
  }
};

/// Whether A equals its transpose bit for bit, with no zero on the diagonal. Hashes of the entries above the diagonal
/// must cancel those below, so no mirror is looked up. They are summed in pieces that doubles hold exactly. On the
/// way, it notes a row that is adrift.
bool is_flawless(Context& context, CsrView A, Findings::View found) {
  const auto hash_row = [=] ROOST_KERNEL(const Team& team, int i) {
    constexpr int piece_bits = 21;
    Vec<std::int64_t, 4> sums{};
    RowTies ties;
    A.each(team, i, [&](int p) {
      const int j = A.column[p];
      ties.add(i, j, A.value[p]);
      const std::uint64_t place = static_cast<std::uint64_t>(smaller(i, j)) << 32 | larger(i, j);
      const std::uint64_t hash = mixed(mixed(place) ^ same_bits<std::uint64_t>(A.value[p]));
      const int sign = (j > i) - (j < i);
      ROOST_UNROLL
      for (int k = 0; k < 3; ++k)
        sums[k] += sign * static_cast<int>(hash >> (piece_bits * k) & ((1 << piece_bits) - 1));
      sums[3] += (j == i) & (A.value[p] != 0);
    });
    if (!ties.of_team(team, A.length(i)).is_anchored()) found.note(adrift, i);
    return team.sum(sums).as<double>();
  };
  sum_rows<4>(context, A.rows, A.shape(8), hash_row, Post(context));
  const Sums<4> sums = receive<4>(context);
  return sums[0] == 0 && sums[1] == 0 && sums[2] == 0 && sums[3] == A.rows;
}

/// Examines each pair of mirrors once. The pattern is complete if each entry above the diagonal has its mirror, and
/// there are no more below.
Findings::Result examine_all(Context& context, CsrView A, const Pieces& pieces) {
  const Findings findings(context);
  const Findings::View found = findings.view();
  if (pieces.is_labelled()) pieces.watch(context, A, Items{A.rows}, found, relinked);
  if (is_flawless(context, A, found)) return findings.read();
  const auto examine_row = [=] ROOST_KERNEL(const Team& team, int i) {
    int flaws = 0;
    Sums<2> counts{};
    A.each(team, i, [&](int p) {
      if (A.column[p] < i) return;
      flaws |= RowExaminer{A}.flaws(i, p);
      counts += {1.0 * (A.column[p] == i), 1.0 * (A.column[p] > i)};
    });
    RowExaminer::note(found, flaws, i);
    return team.sum(counts);
  };
  sum_rows<2>(context, A.rows, A.shape(), examine_row, Post(context));
  Findings::Result result = findings.read();
  const Sums<2> counts = receive<2>(context);
  if (counts[0] != A.rows || counts[0] + 2 * counts[1] != A.entries) result[incomplete] = 0;
  return result;
}

}  // namespace

bool Examination::examine(Context& context, CsrView A) {
  witness = examine_all(context, A, pieces);
  if (witness[incomplete] >= 0) return false;
  has_mixed_units = witness[in_other_units] >= 0;
  conclude(context, A);
  return true;
}

void Examination::examine_changes(Context& context, CsrView A, const ItemSet& changed) {
  const RowExaminer examiner{A};
  const Findings findings(context);
  const Findings::View found = findings.view();
  const auto examine_row = [=] ROOST_KERNEL(const Team& team, int i) {
    int flaws = int{!RowTies::of(team, A, i).is_anchored()} << adrift;
    A.each(team, i, [&](int p) { flaws |= examiner.flaws(i, p); });
    RowExaminer::note(found, flaws, i);
  };
  for_each_row(context, changed.items(), A.shape(1), examine_row);
  const Vec<int, traits_checked> old{witness[0], witness[1], witness[2]};
  if (traits != Traits{}) {
    for_each_row(context, Items{traits_checked}, {nullptr, 32}, [=] ROOST_KERNEL(const Team& team, int check) {
      if (old[check] >= 0) examine_row(team, old[check]);
    });
  }
  if (pieces.is_labelled()) pieces.watch(context, A, changed.items(), found, relinked);
  changed.clear(context);
  witness = findings.read();
  // A flaw that these rows no longer show may still be in others.
  bool in_doubt = false;
  for (int check = 0; check < traits_checked; ++check) in_doubt |= old[check] >= 0 && witness[check] < 0;
  if (in_doubt) witness = examine_all(context, A, pieces);
  conclude(context, A);
}

void Examination::conclude(Context& context, CsrView A) {
  // Without symmetry, any change may upset the sums of a floating piece's columns.
  const bool was_symmetric = traits.acts_symmetric;
  traits = {witness[asymmetric] < 0, witness[acts_asymmetric] < 0, witness[zero_diagonal] >= 0};
  const bool columns_in_doubt = pieces.count() > 0 && !(was_symmetric && traits.acts_symmetric);
  if (witness[pieces.is_labelled() ? relinked : adrift] < 0 && !columns_in_doubt) return;
  pieces = {};
  pieces = Pieces(context, A, traits.acts_symmetric);
}

}  // namespace roost::detail::ROOST_BACKEND
