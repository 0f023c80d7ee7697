#include "solve/examination.hpp"

#include "sparse/store.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

enum Check : std::uint8_t {
  asymmetric,
  acts_asymmetric,
  zero_diagonal,
  incomplete,
  adrift,
  relinked,
  in_other_units,
  cracked
};
/// The first checks give the traits.
constexpr int traits_checked = 3;

/// Whether two things differ in sign, or so much in size that they may be in different units.
ROOST_INLINE bool are_unlike(double a, double b) {
  return a != 0 && b != 0 && ((a < 0) != (b < 0) || fabs(a) > 8 * fabs(b) || fabs(b) > 8 * fabs(a));
}

constexpr double crack_share = 2e-8;

/// Whether entry p of row i is a link, but far weaker than both its rows.
ROOST_INLINE bool is_crack(CsrView A, const RowTies& ties, int i, int p) {
  const double link = fabs(A.value[p]);
  return link < crack_share * ties.sums[1] && link > ties.noise() &&
         link < 2 * crack_share * fabs(A.at(A.column[p], A.column[p])) && A.column[p] != i;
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
/// way, it notes a row that is adrift, and one that may have a crack.
bool is_flawless(Context& context, Tied tied, Findings::View found) {
  const CsrView A = tied.A;
  const auto hash_row = [=] ROOST_KERNEL(const Team& team, int i) {
    constexpr int piece_bits = 21;
    Vec<std::int64_t, 4> sums{};
    RowTies ties;
    double least = HUGE_VAL;
    A.each(team, i, [&](int p) {
      const int j = A.column[p];
      least = smaller(least, A.value[p] == 0 ? HUGE_VAL : fabs(A.value[p]));
      ties.add(i, j, A.value[p]);
      const std::uint64_t place = static_cast<std::uint64_t>(smaller(i, j)) << 32 | larger(i, j);
      const std::uint64_t hash = mixed(mixed(place) ^ same_bits<std::uint64_t>(A.value[p]));
      const int sign = (j > i) - (j < i);
      ROOST_UNROLL
      for (int k = 0; k < 3; ++k)
        sums[k] += sign * static_cast<int>(hash >> (piece_bits * k) & ((1 << piece_bits) - 1));
      sums[3] += (j == i) & (A.value[p] != 0);
    });
    ties = ties.of_team(team, tied, i);
    if (!ties.is_anchored()) found.note(adrift, i);
    if (least < crack_share * ties.sums[1]) found.note(cracked, i);
    return team.sum(sums).as<double>();
  };
  const Sums<4> sums = total_of_rows<4>(context, A.rows, A.shape(8), hash_row);
  return sums[0] == 0 && sums[1] == 0 && sums[2] == 0 && sums[3] == A.rows;
}

/// Examines each pair of mirrors once. The pattern is complete if each entry above the diagonal has its mirror, and
/// there are no more below.
Findings::Result examine_all(Context& context, Tied tied, const Pieces& pieces) {
  const CsrView A = tied.A;
  const Findings findings(context);
  const Findings::View found = findings.view();
  if (pieces.is_labelled()) pieces.watch(context, tied, Items{A.rows}, found, relinked);
  if (is_flawless(context, tied, found)) return findings.read();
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

int first_grounded(Context& context, CsrView A, int first, int count) {
  const Findings findings(context);
  const Findings::View found = findings.view();
  for_each_row(context, Items{count}, {nullptr, A.shape().team_size}, [=] ROOST_KERNEL(const Team& team, int k) {
    if (RowTies::of(team, {A}, first + k).is_grounded()) found.note(0, first + k);
  });
  return findings.read()[0];
}

}  // namespace

bool Examination::examine(Context& context, Tied tied) {
  witness = examine_all(context, tied, pieces);
  if (witness[incomplete] >= 0) return false;
  may_have_cracked = witness[cracked] >= 0;
  has_mixed_units = witness[in_other_units] >= 0;
  conclude(context, tied);
  return true;
}

void Examination::examine_changes(Context& context, Tied tied, const ItemSet& changed) {
  const CsrView A = tied.A;
  const RowExaminer examiner{A};
  const Findings findings(context);
  const Findings::View found = findings.view();
  const auto examine_row = [=] ROOST_KERNEL(const Team& team, int i) {
    const RowTies ties = RowTies::of(team, tied, i);
    int flaws = int{!ties.is_anchored()} << adrift;
    A.each(team, i, [&](int p) { flaws |= examiner.flaws(i, p) | int{is_crack(A, ties, i, p)} << cracked; });
    RowExaminer::note(found, flaws, i);
  };
  for_each_row(context, changed.items(), A.shape(1), examine_row);
  const Vec<int, traits_checked> old{witness[0], witness[1], witness[2]};
  if (traits != Traits{}) {
    for_each_row(context, Items{traits_checked}, {nullptr, 32}, [=] ROOST_KERNEL(const Team& team, int check) {
      if (old[check] >= 0) examine_row(team, old[check]);
    });
  }
  if (pieces.is_labelled()) pieces.watch(context, tied, changed.items(), found, relinked);
  changed.clear(context);
  witness = findings.read();
  may_have_cracked = witness[cracked] >= 0;
  // A flaw that these rows no longer show may still be in others.
  bool in_doubt = false;
  for (int check = 0; check < traits_checked; ++check) in_doubt |= old[check] >= 0 && witness[check] < 0;
  if (in_doubt) witness = examine_all(context, tied, pieces);
  conclude(context, tied);
}

bool Examination::has_new_cracks(Context& context, Tied tied) {
  if (!std::exchange(may_have_cracked, false)) return false;
  const CsrView A = tied.A;
  if (cracks_.empty()) cracks_ = Buffer<int>::zeros(context, A.rows);
  int* known = cracks_.data();
  const Sums<1> gained = total_of_rows<1>(context, A.rows, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    const RowTies ties = RowTies::of(team, tied, i);
    int count = 0;
    A.each(team, i, [&](int p) { count += is_crack(A, ties, i, p); });
    count = team.sum(count);
    if (!team.leads()) return Sums<1>{};
    const int before = known[i];
    known[i] = count;
    return Sums<1>{1.0 * larger(count - before, 0)};
  });
  // A few weak links come and go in any mesh, and enclose nothing.
  return gained[0] >= 8;
}

Traits Examination::agree(Context& context, CsrView A) {
  if (!across.peers) return traits;
  const auto find_ground = [&](int first, int count) {
    grounded_row_ = first_grounded(context, A, first, count);
    return across.any(grounded_row_ >= 0);
  };
  // One row that stays grounded spares the search.
  const bool is_grounded =
      find_ground(grounded_row_, grounded_row_ < 0 ? 0 : 1) || find_ground(across.first, across.size());
  std::array flaws{1.0 * !traits.symmetric, 1.0 * !traits.acts_symmetric, 1.0 * traits.zero_diagonal};
  across.peers->sum(flaws);
  pieces = is_grounded ? Pieces() : Pieces::whole(context, A.rows, across, flaws[1] == 0);
  return {flaws[0] == 0, flaws[1] == 0, flaws[2] > 0};
}

void Examination::conclude(Context& context, Tied tied) {
  // Without symmetry, any change may upset the sums of a floating piece's columns.
  const bool was_symmetric = traits.acts_symmetric;
  traits = {witness[asymmetric] < 0, witness[acts_asymmetric] < 0, witness[zero_diagonal] >= 0};
  if (across.peers) return;
  const bool columns_in_doubt = pieces.count() > 0 && !(was_symmetric && traits.acts_symmetric);
  if (witness[pieces.is_labelled() ? relinked : adrift] < 0 && !columns_in_doubt) return;
  pieces = {};
  pieces = Pieces(context, tied, traits.acts_symmetric);
}

}  // namespace roost::detail::ROOST_BACKEND
