#include "ranks/overlap.hpp"

#include "sparse/matrix_core.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

using Globals = std::vector<std::int64_t>;

std::vector<int> listed(Context& context, const ItemSet& set) {
  std::vector<int> items = to_host(context, set.list().item, read(context, set.list().count));
  set.clear(context);
  std::ranges::sort(items);
  return items;
}

/// Some of a rank's rows, on the host.
struct RowsOnHost {
  std::vector<int> start, entry, column;
};

RowsOnHost rows_on_host(Context& context, CsrView A, const std::vector<int>& wanted) {
  const int n = static_cast<int>(wanted.size());
  const Buffer<int> rows(context, wanted);
  const int* row = rows.data();
  const Buffer<int> starts = group_starts(context, n, [=] ROOST_KERNEL(int k) { return A.length(row[k]); });
  const int* start = starts.data();
  const int count = starts.read(n);
  const Buffer<int> entries = tabulate<int>(context, count, [=] ROOST_KERNEL(int e) {
    const int k = group_of(start, n, e);
    return A.start[row[k]] + e - start[k];
  });
  const int* entry = entries.data();
  return {starts.to_host(), entries.to_host(),
          tabulate<int>(context, count, [=] ROOST_KERNEL(int e) { return A.column[entry[e]]; }).to_host()};
}

/// Answers what other ranks ask about a rank's own rows.
struct Owner {
  Context& context;
  CsrView A;
  const Unknowns& columns;

  [[nodiscard]] std::vector<int> rows_of(const Globals& globals) const {
    std::vector<int> rows;
    for (const std::int64_t global : globals) rows.push_back(static_cast<int>(global - columns.first()));
    return rows;
  }

  /// The rows with an entry in one of the marked columns.
  [[nodiscard]] std::vector<int> rows_reaching(const std::vector<char>& marks) const {
    const Buffer<char> resident(context, marks);
    const char* marked = resident.data();
    const CsrView rows = A;
    const ItemSet found(context, A.rows);
    collect(context, Items{A.rows}, A.shape(), found.list(), [=] ROOST_KERNEL(const Team& team, int i, Appender& list) {
      bool reaches = false;
      rows.each(team, i, [&](int p) { reaches |= marked[rows.column[p]] != 0; });
      if (team.any(reaches) && team.leads()) list.push(i);
    });
    return listed(context, found);
  }

  /// Each entry in a ghost's column, as its column and then its row, for the owner of that column.
  [[nodiscard]] Mail<std::int64_t> crossing_entries() const {
    std::vector<char> is_ghost(columns.size() + 1, 1);
    std::fill_n(is_ghost.begin() + columns.below(), columns.owned(), 0);
    const std::vector<int> border = rows_reaching(is_ghost);
    const RowsOnHost rows = rows_on_host(context, A, border);
    Mail<std::int64_t> mail;
    for (std::size_t k = 0; k < border.size(); ++k) {
      for (int p = rows.start[k]; p < rows.start[k + 1]; ++p) {
        if (is_ghost[rows.column[p]] == 0) continue;
        const std::int64_t column = columns.global(rows.column[p]);
        Globals& to = mail[columns.owner(column)];
        to.insert(to.end(), {column, columns.first() + border[k]});
      }
    }
    return mail;
  }

  /// The columns of these rows and, given the entries that other ranks have in this one's columns, the rows that have
  /// them as columns.
  [[nodiscard]] Globals neighbours(const Globals& asked, const Mail<std::int64_t>* inbound) const {
    Globals found;
    for (const int column : rows_on_host(context, A, rows_of(asked)).column) found.push_back(columns.global(column));
    if (inbound != nullptr) {
      std::vector<char> is_asked(columns.size() + 1);
      for (const std::int64_t global : asked) is_asked[columns.local(global)] = 1;
      for (const int row : rows_reaching(is_asked)) found.push_back(columns.first() + row);
      for (const auto& [peer, pairs] : *inbound) {
        for (std::size_t k = 0; k < pairs.size(); k += 2) {
          if (is_asked[columns.local(pairs[k])] != 0) found.push_back(pairs[k + 1]);
        }
      }
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }
};

/// The unknowns one link away, and those within the reach.
std::pair<Unknowns, Unknowns> find_ghosts(Peers& peers, const Owner& owner, Reach reach) {
  const Unknowns bare = owner.columns.without_ghosts();
  Globals found;
  if (reach == Reach::everything) {
    found.resize(bare.total());
    std::iota(found.begin(), found.end(), 0);
    return {bare, bare.with(found)};
  }
  const bool either_way = reach == Reach::two_links_either_way;
  const Mail<std::int64_t> outbound = owner.crossing_entries();
  const Mail<std::int64_t> inbound = either_way ? peers.send(outbound) : Mail<std::int64_t>();
  for (const Mail<std::int64_t>* mail : {&outbound, &inbound}) {
    for (const auto& [peer, pairs] : *mail) found.insert(found.end(), pairs.begin(), pairs.end());
  }
  const Unknowns near = bare.with(found);
  Mail<std::int64_t> answers;
  for (const auto& [peer, asked] : peers.send(near.requests())) {
    answers[peer] = owner.neighbours(asked, either_way ? &inbound : nullptr);
  }
  found = near.ghosts();
  for (const auto& [peer, further] : peers.send(answers)) found.insert(found.end(), further.begin(), further.end());
  return {near, owner.columns.with(found)};
}

/// The pattern of the ghosts' rows, and who sends which of their entries.
struct GhostRows {
  std::vector<int> start{0}, column;
  Mail<int> sent;      ///< own entries
  Mail<int> received;  ///< among the ghosts' entries, or -1 for one in a column out of reach
};

GhostRows fetch_ghost_rows(Peers& peers, const Owner& owner, const Unknowns& unknowns) {
  GhostRows ghosts;
  // A row travels as its columns, and then -1.
  Mail<std::int64_t> patterns;
  for (const auto& [peer, asked] : peers.send(unknowns.requests())) {
    RowsOnHost rows = rows_on_host(owner.context, owner.A, owner.rows_of(asked));
    Globals& pattern = patterns[peer];
    for (std::size_t k = 0; k < asked.size(); ++k) {
      for (int p = rows.start[k]; p < rows.start[k + 1]; ++p) pattern.push_back(owner.columns.global(rows.column[p]));
      pattern.push_back(-1);
    }
    ghosts.sent[peer] = std::move(rows.entry);
  }
  for (const auto& [peer, pattern] : peers.send(patterns)) {
    std::vector<int>& places = ghosts.received[peer];
    for (const std::int64_t global : pattern) {
      const int column = global < 0 ? -1 : unknowns.local(global);
      const int next = static_cast<int>(ghosts.column.size());
      global < 0 ? ghosts.start.push_back(next) : places.push_back(column < 0 ? -1 : next);
      if (column >= 0) ghosts.column.push_back(column);
    }
  }
  return ghosts;
}

/// Own rows between the ghosts', whose values are left unset. `rows` may lie within a larger matrix.
Csr join_rows(Context& context, CsrView rows, int first_entry, int own_entries, const int* new_column,
              const GhostRows& ghosts, int below) {
  const int n = rows.rows + static_cast<int>(ghosts.start.size()) - 1;
  const int entries = checked_size(own_entries + std::ssize(ghosts.column), "entries on one rank, with its ghosts',");
  const int before = ghosts.start[below];
  const Buffer<int> ghost_starts(context, ghosts.start);
  const Buffer<int> ghost_columns(context, ghosts.column);
  const int* ghost_start = ghost_starts.data();
  const int* ghost_column = ghost_columns.data();
  Csr A{n, n, tabulate<int>(context, n + 1, [=] ROOST_KERNEL(int i) {
          if (i < below) return ghost_start[i];
          return i < below + rows.rows ? before + rows.start[i - below] - first_entry
                                       : own_entries + ghost_start[i - rows.rows];
        })};
  A.column = tabulate<int>(context, entries, [=] ROOST_KERNEL(int p) {
    if (p < before) return ghost_column[p];
    return p < before + own_entries ? new_column[rows.column[first_entry + p - before]] : ghost_column[p - own_entries];
  });
  A.value = Buffer<double>::zeros(context, entries);
  if (own_entries > 0) context.copy(A.value.data() + before, rows.value + first_entry, own_entries * sizeof(double));
  return A;
}

}  // namespace

Buffer<int> renumbering(Context& context, const Unknowns& from, const Unknowns& to) {
  std::vector<int> of_ghosts;
  for (const std::int64_t global : from.ghosts()) of_ghosts.push_back(to.local(global));
  const Buffer<int> resident(context, of_ghosts);
  const int* of_ghost = resident.data();
  const int below = from.below();
  const int owned = from.owned();
  const int shift = to.below() - below;
  return tabulate<int>(context, from.size(), [=] ROOST_KERNEL(int i) {
    return i < below ? of_ghost[i] : i < below + owned ? i + shift : of_ghost[i - owned];
  });
}

void Overlap::share_values(Context& context, CsrView A, ItemSet::View set, ListView list) const {
  values.start(context, static_cast<const double*>(A.value));
  values.finish_with<double>(context, list, [=] ROOST_KERNEL(int p, double value, Appender& rows) {
    if (set.bits && same_bits<std::uint64_t>(value) != same_bits<std::uint64_t>(A.value[p]))
      set.insert(A.row_of(p), rows);
    A.value[p] = value;
  });
}

Part make_part(Context& context, Peers& peers, CsrView rows, const Unknowns& columns, Reach reach) {
  const Owner owner{context, rows, columns};
  const auto [near, unknowns] = find_ghosts(peers, owner, reach);
  GhostRows ghosts = fetch_ghost_rows(peers, owner, unknowns);
  const int first_entry = read(context, rows.start);
  const int own_entries = read(context, rows.start + rows.rows) - first_entry;
  const int before = ghosts.start[unknowns.below()];
  for (auto& [peer, entries] : ghosts.sent) {
    for (int& p : entries) p += before - first_entry;
  }
  for (auto& [peer, entries] : ghosts.received) {
    for (int& p : entries) p += p >= before ? own_entries : 0;
  }

  Part part;
  part.A = unknowns.size() > 0
               ? join_rows(context, rows, first_entry, own_entries, renumbering(context, columns, unknowns).data(),
                           ghosts, unknowns.below())
               : Csr{1, 1, {context, std::vector{0, 1}}, {context, std::vector{0}}, {context, std::vector{1.0}}};
  part.overlap = std::make_unique<Overlap>(Overlap{&peers, unknowns, Halo(context, peers, unknowns, near),
                                                   Halo(context, peers, unknowns, unknowns),
                                                   Halo(context, peers, ghosts.sent, ghosts.received), before});
  part.overlap->share_values(context, part.A.view(), {}, {});
  return part;
}

}  // namespace roost::detail::ROOST_BACKEND
