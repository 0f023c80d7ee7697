// The unate recursive paradigm of Brayton, Hachtel, McMullen and Sangiovanni-Vincentelli (1984), chapter 3.
#include "logic/walk.hpp"

#include <algorithm>

namespace roost::detail::logic {

namespace {
constexpr std::int64_t work_between_checks = 100'000;
}

Walk::Walk(const Layout& layout, Deadline deadline)
    : layout_(layout),
      deadline_(deadline),
      weight_(2 * layout.inputs),
      literals_(layout.words),
      seen_(layout.words),
      next_check_(work_between_checks) {}

const Word* Walk::find(const Word* region, const Points& points) {
  sink_ = nullptr;
  sketch_ = false;
  settled_.clear();
  return start(region, {points}) ? found_ : nullptr;
}

void Walk::rows(const Points& points, Terms columns, TermList settled, const RowSink& sink, bool sketch) {
  sink_ = &sink;
  sketch_ = sketch;
  settled_ = std::move(settled);
  start(layout_.output_bits.data(), {points, columns});
}

bool Walk::start(const Word* region, const View& view) {
  holding_.clear();
  for (int w = 0; w < layout_.words; ++w) level(0).region[w] = region[w] | layout_.output_bits[w];
  return visit(0, view);
}

Walk::Level& Walk::level(std::size_t depth) {
  if (depth == levels_.size()) levels_.push_back({Cube(layout_.words), Cube(layout_.words)});
  return levels_[depth];
}

/// Appends the terms that meet the region in part. Calls holds(term) for those that hold it, and stops if that is true.
template <class Holds>
bool Walk::keep(const Level& at, Terms from, TermList& to, std::size_t& size, Holds holds) {
  work_ += std::ssize(from);
  if (to.size() < size + from.size()) to.resize(size + from.size());
  const Word** out = to.data() + size;
  const Word first_against = at.against[0];
  const Word first_free = ~at.region[0];
  const int words = layout_.words;
  for (const Word* term : from) {
    Word apart = term[0] & first_against;
    Word more = term[0] & first_free;
    for (int w = 1; w < words; ++w) {
      apart |= term[w] & at.against[w];
      more |= term[w] & ~at.region[w];
    }
    if (more == 0) {
      if (holds(term)) return true;
      continue;
    }
    *out = term;
    out += apart == 0 ? 1 : 0;
  }
  size = out - to.data();
  return false;
}

bool Walk::visit(std::size_t depth, const View& from) {
  work_ += 8;
  if (work_ >= next_check_) {
    next_check_ = work_ + work_between_checks;
    deadline_.check();
  }
  Level& at = levels_[depth];
  for (int w = 0; w < layout_.words; ++w) at.against[w] = negated(at.region[w] & layout_.input_bits[w]);
  /// The terms of both lists that meet the region, or nothing if one holds it.
  const auto narrow = [&](Terms first, Terms second, TermList& to) -> std::optional<Terms> {
    std::size_t size = 0;
    for (const Terms terms : {first, second}) {
      if (!terms.empty() && keep(at, terms, to, size, [](const Word*) { return true; })) return std::nullopt;
    }
    return Terms(to.data(), size);
  };

  View here;
  for (const int k : {0, 1}) {
    if (from.points.within[k]) here.points.within[k] = narrow(*from.points.within[k], {}, at.within[k]);
    if (here.points.within[k] && here.points.within[k]->empty()) return false;
  }
  const auto except = narrow(from.points.except[0], from.points.except[1], at.except);
  const auto settled = except ? narrow(from.settled, Terms(settled_).subspan(from.settled_seen), at.settled) : except;
  if (!settled) return false;
  here.points.except[0] = *except;
  here.settled = *settled;
  here.settled_seen = settled_.size();

  const std::size_t held = holding_.size();
  std::size_t columns = 0;
  keep(at, from.columns, at.columns, columns, [this](const Word* column) {
    holding_.push_back(column);
    return false;
  });
  here.columns = {at.columns.data(), columns};

  const auto& within = here.points.within;
  const bool over = within[0] ? divide(depth, here, 0) : within[1] ? divide(depth, here, 1) : settle(depth, here);
  holding_.resize(held);
  return over;
}

bool Walk::descend(std::size_t depth, const Word* literals, const View& view) {
  Cube& region = level(depth + 1).region;
  for (int w = 0; w < layout_.words; ++w) region[w] = levels_[depth].region[w] | literals[w];
  return visit(depth + 1, view);
}

bool Walk::descend_to(std::size_t depth, int literal, const View& view) {
  std::ranges::fill(literals_, 0);
  set_bit(literals_.data(), literal);
  return descend(depth, literals_.data(), view);
}

/// Goes into the terms of a list of `within`. Many terms are first parted on an input that most of them fix, so that
/// a whole truth table does not cost the square of its length.
bool Walk::divide(std::size_t depth, const View& view, int list) {
  const Terms terms = *view.points.within[list];
  int best = -1;
  const Points& points = view.points;
  const std::size_t others = (list == 0 && points.within[1] ? points.within[1]->size() : 0) + points.except[0].size() +
                             view.columns.size() + view.settled.size();
  if (terms.size() > 2 && terms.size() * others > 256) {
    std::ranges::fill(weight_, 0.F);
    const std::size_t sample = std::min<std::size_t>(terms.size(), 16);
    for (std::size_t k = 0; k < sample; ++k) {
      layout_.for_each_literal(terms[k * terms.size() / sample], [&](int literal) { ++weight_[literal]; });
    }
    float most = 0;
    for (int literal = 2 * layout_.inputs - 2; literal >= 0; literal -= 2) {
      const float fixed = weight_[literal] + weight_[literal + 1];
      const float score = weight_[literal] * weight_[literal + 1] > 0 ? fixed : 0;
      if (score > most && 8 * fixed >= 7 * static_cast<float>(sample)) {
        most = score;
        best = literal;
      }
    }
  }
  if (best >= 0) return descend_to(depth, best, view) || descend_to(depth, best + 1, view);
  View inside = view;
  inside.points.within[list].reset();
  return std::ranges::any_of(terms, [&](const Word* term) { return descend(depth, term, inside); });
}

/// Weighs each free literal by the volume of its terms, and notes it as seen. Returns a term's only free literal, or
/// -1.
int Walk::weigh(const Level& at, Terms terms, float scale) {
  int only = -1;
  for (const Word* term : terms) {
    int count = 0;
    for (int w = 0; w < layout_.words; ++w) {
      literals_[w] = term[w] & ~at.region[w];
      seen_[w] |= literals_[w];
      count += std::popcount(literals_[w]);
    }
    const float weight = scale / static_cast<float>(Word{1} << std::min(count, 40));
    layout_.for_each_literal(literals_.data(), [&](int literal) {
      weight_[literal] += weight;
      if (count == 1) only = literal;
    });
  }
  work_ += 4 * std::ssize(terms);
  return only;
}

/// Looks, in a region that is all within, for the points that are in the fewest columns and in no exception.
bool Walk::settle(std::size_t depth, const View& view) {
  const Level& at = levels_[depth];
  const Terms except = view.points.except[0];
  if (except.empty() && view.columns.empty()) {
    found_ = at.region.data();
    if (sink_ == nullptr) return true;
    if (const Word* cube = (*sink_)(holding_)) settled_.push_back(cube);
    return false;
  }

  constexpr float ends_the_search = 16;
  std::ranges::fill(weight_, 0.F);
  int barred = weigh(at, view.settled, ends_the_search);
  std::ranges::fill(seen_, 0);
  if (barred < 0) barred = weigh(at, except, ends_the_search);
  if (barred >= 0) return descend_to(depth, barred ^ 1, view);
  weigh(at, view.columns, 1);

  // Where an input occurs with one value only, the other value lies in no more terms.
  Word unate = 0;
  for (int w = 0; w < layout_.words; ++w) unate |= literals_[w] = negated(seen_[w]) & ~seen_[w];
  if (unate != 0) return descend(depth, literals_.data(), view);

  int best = -1;
  float most = -1;
  layout_.for_each_literal(seen_.data(), [&](int literal) {
    const float both = weight_[literal] + weight_[literal ^ 1];
    if (both > most && weight_[literal] <= weight_[literal ^ 1]) {
      most = both;
      best = literal;
    }
  });
  return descend_to(depth, best, view) || (!sketch_ && descend_to(depth, best ^ 1, view));
}

}  // namespace roost::detail::logic
