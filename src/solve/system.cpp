#include "solve/system.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

enum Check : std::uint8_t { asymmetric, acts_asymmetric, zero_diagonal, traits_checked, incomplete = traits_checked };

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
ROOST_INLINE std::uint64_t mixed(std::uint64_t z) {
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
  z = (z ^ z >> 27) * 0x94D049BB133111EBU;
  return z ^ z >> 31;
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
    if (!differ(a, mirror) || !differ(a, mirror, smaller(fabs(A.at(i, i)), fabs(A.at(j, j))))) return absent;
    const bool known = (a == 0 && is_identity_row(i)) || (mirror == 0 && is_identity_row(j));
    return absent | 1 << asymmetric | int{!known} << acts_asymmetric;
  }

  ROOST_KERNEL static void note(Findings::View found, int flaws, int row) {
    for (int check = 0; flaws >> check; ++check) {
      if (flaws >> check & 1) found.note(check, row);
    }
  }
};

/// Whether A equals its transpose bit for bit, with no zero on the diagonal. Hashes of the entries above the diagonal
/// must cancel those below, so no mirror is looked up. They are summed in pieces that doubles hold exactly.
bool is_flawless(Context& context, CsrView A) {
  const auto hash_row = [=] ROOST_KERNEL(const Team& team, int i) {
    constexpr int piece_bits = 21;
    Vec<std::int64_t, 4> sums{};
    A.each(team, i, [&](int p) {
      const int j = A.column[p];
      const std::uint64_t place = static_cast<std::uint64_t>(smaller(i, j)) << 32 | larger(i, j);
      const std::uint64_t hash = mixed(mixed(place) ^ same_bits<std::uint64_t>(A.value[p]));
      const int sign = (j > i) - (j < i);
      ROOST_UNROLL
      for (int k = 0; k < 3; ++k)
        sums[k] += sign * static_cast<int>(hash >> (piece_bits * k) & ((1 << piece_bits) - 1));
      sums[3] += (j == i) & (A.value[p] != 0);
    });
    return team.sum(sums).as<double>();
  };
  sum_rows<4>(context, A.rows, A.shape(8), hash_row, Post(context));
  const Sums<4> sums = receive<4>(context);
  return sums[0] == 0 && sums[1] == 0 && sums[2] == 0 && sums[3] == A.rows;
}

/// Examines each pair of mirrors once. The pattern is complete if each entry above the diagonal has its mirror, and
/// there are no more below.
Findings::Result examine_all(Context& context, CsrView A) {
  if (is_flawless(context, A)) return {-1, -1, -1, -1};
  const Findings findings(context);
  const Findings::View found = findings.view();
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

/// The pattern of A + Aᵀ + I.
Csr completed(Context& context, CsrView A) {
  const Buffer<int> gaps(context, static_cast<std::size_t>(A.entries) + A.rows);
  const auto count = Buffer<unsigned>::zeros(context, 1);
  collect(context, Items{A.rows}, A.shape(), {gaps.data(), count.data()},
          [=] ROOST_KERNEL(const Team& team, int i, Appender& list) {
            if (team.leads() && A.find(i, i) < 0) list.push(~i);
            A.each(team, i, [&](int p) {
              if (A.find(A.column[p], i) < 0) list.push(p);
            });
          });
  const int n = checked_size(std::int64_t{A.entries} + count.read(0), "entries, with their mirrors and the diagonal,");
  const int* gap = gaps.data();
  Buffer<int> rows(context, n);
  Buffer<int> columns(context, n);
  int* row = rows.data();
  int* column = columns.data();
  for_each(context, n, [=] ROOST_KERNEL(int k) {
    const int p = k < A.entries ? k : gap[k - A.entries];
    (k < A.entries ? row : column)[k] = p < 0 ? ~p : A.row_of(p);
    (k < A.entries ? column : row)[k] = p < 0 ? ~p : A.column[p];
  });
  Buffer<double> zeros = Buffer<double>::zeros(context, n);
  return assemble(context, A.rows, A.rows, std::move(rows), std::move(columns), std::move(zeros), false).matrix;
}

void copy_values(Context& context, CsrView from, CsrView to, bool transposed, Items rows) {
  for_each_row(context, rows, to.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    to.each(team, i, [&](int p) { to.value[p] = transposed ? from.at(to.column[p], i) : from.at(i, to.column[p]); });
  });
}

Traits traits_from(const Findings::Result& witness) {
  return {witness[asymmetric] < 0, witness[acts_asymmetric] < 0, witness[zero_diagonal] >= 0};
}

}  // namespace

void System::take_matrix() {
  Context& context = store.context;
  const CsrView given = store.structure.matrix.view();
  A = given;
  copy = {};
  changed = ItemSet(context, A.rows);
  witness = examine_all(context, given);
  if (witness[incomplete] >= 0) {
    copy = completed(context, given);
    A = copy.view();
  } else if (transposed) {
    copy.value = Buffer<double>(context, A.entries);
    A.value = copy.value.data();
  }
  if (A.value != given.value) {
    copy_values(context, given, A, transposed, Items{A.rows});
    witness = examine_all(context, A);
  }
  traits = traits_from(witness);
}

void System::take_changes(ChangedRows rows) {
  Context& context = store.context;
  const CsrView own = A;
  const ItemSet::View set = changed.view();
  const bool spreads = transposed;
  collect(context, Items{rows.count}, {}, changed.list(), [=] ROOST_KERNEL(const Team&, int k, Appender& list) {
    const int i = rows[k];
    set.insert(i, list);
    for (int p = own.start[i]; spreads && p < own.start[i + 1]; ++p) set.insert(own.column[p], list);
  });
  const CsrView given = store.structure.matrix.view();
  if (A.value == given.value) return;
  copy_values(context, given, A, transposed, rows.everything ? Items{A.rows} : changed.items());
}

void System::examine_changes(bool everything) {
  Context& context = store.context;
  if (!everything) {
    const RowExaminer examiner{A};
    const Findings findings(context);
    const Findings::View found = findings.view();
    const auto examine_row = [=] ROOST_KERNEL(const Team& team, int i) {
      int flaws = 0;
      examiner.A.each(team, i, [&](int p) { flaws |= examiner.flaws(i, p); });
      RowExaminer::note(found, flaws, i);
    };
    for_each_row(context, changed.items(), A.shape(1), examine_row);
    const Vec<int, traits_checked> old{witness[0], witness[1], witness[2]};
    if (traits != Traits{}) {
      for_each_row(context, Items{traits_checked}, {nullptr, 32}, [=] ROOST_KERNEL(const Team& team, int check) {
        if (old[check] >= 0) examine_row(team, old[check]);
      });
    }
    changed.clear(context);
    witness = findings.read();
    // A flaw that these rows no longer show may still be in others.
    for (int check = 0; check < traits_checked; ++check) everything |= old[check] >= 0 && witness[check] < 0;
  }
  if (everything) witness = examine_all(context, A);
  traits = traits_from(witness);
}

}  // namespace roost::detail::ROOST_BACKEND
