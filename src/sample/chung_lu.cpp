// Chung-Lu graphs, by skipping from one candidate pair to the next (Miller and Hagberg, 2011).
//
// Nodes of about equal degree form a class, and two classes a block of pairs, whose probabilities are near a common
// bound. Blocks are cut into pieces with about equally many candidates, and each piece has its own random numbers.
#include "sample/generators.hpp"
#include "sample/random.hpp"
#include "sample/sum_tree.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// Eight classes to a factor of two, from 2^-6 to 2^31 times the mean degree.
constexpr int class_bits = 3, lowest_exponent = -6, classes = (31 - lowest_exponent) << class_bits;
constexpr double candidates_in_piece = 32;

/// The nodes in the order of their classes.
struct Classes {
  Groups groups;
  Buffer<double> degree;  ///< in that order
  std::vector<int> start;
  std::vector<unsigned long long>
      extremes;  ///< the bits of each class's highest degree, then those of its lowest, inverted

  [[nodiscard]] double highest(int c) const { return same_bits<double>(extremes[2 * c]); }
  [[nodiscard]] double lowest(int c) const { return same_bits<double>(~extremes[2 * c + 1]); }
};

Classes classify(Context& context, const double* degree, int nodes, double sum) {
  const auto extremes = Buffer<unsigned long long>::zeros(context, 2 * classes);
  Buffer<int> keys = tabulate<int>(context, nodes, [=, extreme = extremes.data()] ROOST_KERNEL(int i) {
    const auto magnitude = static_cast<int>(same_bits<std::uint64_t>(degree[i] / sum * nodes) >> (52 - class_bits));
    const int key = smaller(larger(magnitude - ((1023 + lowest_exponent) << class_bits), 0), classes - 1);
    const auto bits = same_bits<unsigned long long>(degree[i]);
    unsigned long long* own = extreme + 2 * key;
    if (bits > load_shared(own)) raise_to(own, bits);
    if (~bits > load_shared(own + 1)) raise_to(own + 1, ~bits);
    return key;
  });
  Classes result{group_by(context, std::move(keys), sequence(context, nodes), classes)};
  result.degree = tabulate<double>(
      context, nodes, [=, node = result.groups.item.data()] ROOST_KERNEL(int p) { return degree[node[p]]; });
  result.start = result.groups.start.to_host();
  result.extremes = extremes.to_host();
  return result;
}

/// The pairs of two classes, as the cells of a rectangle. Within one class of n nodes, cell (r, c) is the pair of r and
/// (r + c + 1) mod n, so that half a square holds them all.
struct Block {
  int first_row, first_column, rows, columns;
  std::int64_t cells, cells_in_piece;
  double least, bound;  ///< below and above the probabilities
  double per_skip;      ///< 1 / log(1 - bound)
};

struct Blocks {
  std::vector<Block> block;
  std::vector<int> first_piece{0};
};

Blocks make_blocks(const Classes& nodes, double sum) {
  Blocks result;
  double candidates = 0;
  for (int a = 0; a < classes; ++a) {
    const int rows = nodes.start[a + 1] - nodes.start[a];
    for (int b = 0; b <= a && rows > 0; ++b) {
      const int columns = a == b ? rows / 2 : nodes.start[b + 1] - nodes.start[b];
      // Of an even class, the last column lists each of its pairs twice, so only half of it counts.
      const std::int64_t cells = a == b ? std::int64_t{rows} * (rows - 1) / 2 : std::int64_t{rows} * columns;
      const double bound = smaller(nodes.highest(a) / sum * nodes.highest(b), 1.0);
      if (cells == 0 || bound < 1e-300) continue;
      candidates += bound * static_cast<double>(cells);
      if (candidates > 1.3 * max_items) {
        throw InputError(
            text("degrees that sum to ", sum, " give a graph past the limit of ", max_items, " nodes and edges"));
      }
      const auto each =
          static_cast<std::int64_t>(std::ceil(smaller(candidates_in_piece / bound, static_cast<double>(cells))));
      result.block.push_back({nodes.start[a], nodes.start[b], rows, columns, cells, each,
                              nodes.lowest(a) / sum * nodes.lowest(b), bound, 1 / std::log1p(-bound)});
      result.first_piece.push_back(result.first_piece.back() + divide_up(cells, each));
    }
  }
  return result;
}

struct Pieces {
  std::uint64_t seed;
  const Block* block;
  const int* first_piece;
  int blocks;
  const double* degree;
  double sum;

  /// edge(p, q) for each edge of a piece, where p and q are places in the order of the classes.
  template <class F>
  ROOST_KERNEL void walk(int piece, F edge) const {
    const int b = group_of(first_piece, blocks, piece);
    const Block pairs = block[b];
    std::int64_t cell = (piece - first_piece[b]) * pairs.cells_in_piece;
    const std::int64_t end = smaller(cell + pairs.cells_in_piece, pairs.cells);
    for (std::uint32_t candidate = 0; true; ++candidate, ++cell) {
      const RandomBits bits = random_bits(seed, Purpose::chung_lu, piece, candidate);
      const double skip = portable_log(1 - unit_interval(bits.first)) * pairs.per_skip;
      cell += static_cast<std::int64_t>(smaller(skip, 0x1p62));
      if (cell >= end) return;
      const auto column = static_cast<int>(cell / pairs.rows);
      const auto row = static_cast<int>(cell - std::int64_t{column} * pairs.rows);
      const int around = column + 1 - (pairs.rows - row);
      const int p = pairs.first_row + row;
      const int q = pairs.first_column + (pairs.first_column != pairs.first_row ? column
                                          : around < 0                          ? around + pairs.rows
                                                                                : around);
      // Most candidates pass without a look at their degrees.
      const double hurdle = unit_interval(bits.second) * pairs.bound;
      if (hurdle < pairs.least || hurdle < degree[p] / sum * degree[q]) edge(p, q);
    }
  }
};

}  // namespace

Edges chung_lu_part(Context& context, Numbers degrees, std::uint64_t seed, int part, int parts) {
  // The tree checks the degrees, and sums them in the same order on every back end.
  const SumTree tree(context, degrees, "degrees");
  const double sum = tree.total();
  if (sum == 0) return {};
  if (!is_finite(sum))
    throw InputError("the sum of the degrees overflows; a node has fewer edges than there are nodes");
  const Classes nodes = classify(context, tree.levels().leaf, tree.size(), sum);
  const Blocks blocks = make_blocks(nodes, sum);
  const Buffer<Block> block(context, blocks.block);
  const Buffer<int> first_piece(context, blocks.first_piece);
  const Pieces pieces{seed, block.data(), first_piece.data(), static_cast<int>(block.size()), nodes.degree.data(), sum};

  const std::int64_t all = blocks.first_piece.back();
  const auto first = static_cast<int>(all * part / parts);
  const auto count = static_cast<int>(all * (part + 1) / parts) - first;
  const Buffer<int> starts = tabulate<int>(context, count + 1, [=] ROOST_KERNEL(int k) {
    int edges = 0;
    if (k < count) pieces.walk(first + k, [&](int, int) { ++edges; });
    return edges;
  });
  int* start = starts.data();
  const auto size = static_cast<std::int64_t>(
      total<1>(context, count, [=] ROOST_KERNEL(int k) { return Sums<1>{static_cast<double>(start[k])}; })[0]);
  checked_count(tree.size() + size, "nodes and edges");
  exclusive_scan(context, start, count);

  Edges edges{{context, static_cast<std::size_t>(size)}, {context, static_cast<std::size_t>(size)}};
  for_each(context, count,
           [=, node = nodes.groups.item.data(), source = edges.source.data(), target = edges.target.data()]
           ROOST_KERNEL(int k) {
             int e = start[k];
             pieces.walk(first + k, [&](int p, int q) {
               source[e] = larger(node[p], node[q]);
               target[e++] = smaller(node[p], node[q]);
             });
           });
  return edges;
}

}  // namespace roost::detail::ROOST_BACKEND
