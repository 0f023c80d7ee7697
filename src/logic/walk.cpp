// The unate recursive paradigm of Brayton, Hachtel, McMullen and Sangiovanni-Vincentelli (1984), chapter 3.
#include "logic/walk.hpp"

#include <algorithm>

namespace roost::detail::logic {

namespace {
constexpr std::int64_t work_between_checks = 100'000;
}

Walk::Walk(const Layout& layout, Deadline deadline)
    : layout_(layout),
      words_(std::max(divide_up(layout.inputs, 32), 1)),
      deadline_(deadline),
      weight_(2 * layout.inputs),
      literals_(layout.words),
      seen_(layout.words),
      against_(layout.words),
      next_check_(work_between_checks) {
  levels_.reserve(16);
}

const Word* Walk::search(const Word* region, const Points& points, bool sketch) {
  sink_ = nullptr;
  sketch_ = sketch;
  settled_.clear();
  return start(region, {points}) ? found_ : nullptr;
}

void Walk::rows(const Points& points, Terms columns, Terms settled, const RowSink& sink, bool sketch) {
  sink_ = &sink;
  sketch_ = sketch;
  settled_.assign(settled.begin(), settled.end());
  start(layout_.output_bits.data(), {points, columns});
}

bool Walk::start(const Word* region, const View& view) {
  holding_.clear();
  std::transform(region, region + layout_.words, layout_.output_bits.data(), region_at(0), std::bit_or());
  return visit(0, view);
}

Word* Walk::region_at(std::size_t depth) {
  if (depth == levels_.size()) levels_.push_back({layout_.output_bits});
  return levels_[depth].region.data();
}

/// Writes the terms that meet the region in part. Calls holds(term) for those that hold it, and stops if that is true.
template <class Holds>
ROOST_INLINE bool Walk::keep(const Word* region, Terms from, const Word**& to, Holds holds) {
  const auto scan = [&](auto words) {
    const Word** out = to;
    const Word first_against = against_[0];
    const Word first_free = ~region[0];
    for (const Word* term : from) {
      Word apart = term[0] & first_against;
      Word more = term[0] & first_free;
      for (int w = 1; w < words; ++w) {
        apart |= term[w] & against_[w];
        more |= term[w] & ~region[w];
      }
      if (more == 0) {
        if (holds(term)) return true;
        continue;
      }
      *out = term;
      out += apart == 0 ? 1 : 0;
    }
    to = out;
    return false;
  };
  work_ += std::ssize(from);
  return !from.empty() && (words_ == 1 ? scan(std::integral_constant<int, 1>()) : scan(words_));
}

bool Walk::visit(std::size_t depth, const View& from) {
  work_ += 8;
  if (work_ >= next_check_) {
    next_check_ = work_ + work_between_checks;
    deadline_.check();
  }
  const Word* region = levels_[depth].region.data();
  for (int w = 0; w < words_; ++w) against_[w] = negated(region[w] & layout_.input_bits[w]);
  const Points& points = from.points;
  const Terms newly_settled = Terms(settled_).subspan(from.settled_seen);
  std::size_t room = points.except[0].size() + points.except[1].size() + from.columns.size() + from.settled.size() +
                     newly_settled.size();
  for (const auto& terms : points.within) room += terms ? terms->size() : 0;
  TermList& kept = levels_[depth].kept;
  if (kept.size() < room) kept = TermList(room + room / 4 + 16);
  const Word** end = kept.data();
  const auto ends_it = [](const Word*) { return true; };
  const auto since = [&end](const Word** begin) { return Terms(begin, end); };

  View here;
  for (const int k : {0, 1}) {
    const Word** begin = end;
    if (!points.within[k] || keep(region, *points.within[k], end, ends_it)) continue;
    if (end == begin) return false;
    here.points.within[k] = since(begin);
  }
  const Word** begin = end;
  if (keep(region, points.except[0], end, ends_it) || keep(region, points.except[1], end, ends_it)) return false;
  here.points.except[0] = since(begin);

  const std::size_t held = holding_.size();
  if (sink_ != nullptr) {
    begin = end;
    if (keep(region, from.settled, end, ends_it) || keep(region, newly_settled, end, ends_it)) return false;
    here.settled = since(begin);
    here.settled_seen = settled_.size();
    begin = end;
    keep(region, from.columns, end, [this](const Word* column) {
      holding_.push_back(column);
      return false;
    });
    here.columns = since(begin);
  }

  const auto& within = here.points.within;
  const bool over = within[0] ? divide(depth, here, 0) : within[1] ? divide(depth, here, 1) : settle(depth, here);
  holding_.resize(held);
  return over;
}

bool Walk::descend(std::size_t depth, const Word* literals, const View& view) {
  Word* region = region_at(depth + 1);
  for (int w = 0; w < words_; ++w) region[w] = levels_[depth].region[w] | literals[w];
  return visit(depth + 1, view);
}

bool Walk::descend_to(std::size_t depth, int literal, const View& view) {
  Word* region = region_at(depth + 1);
  for (int w = 0; w < words_; ++w) region[w] = levels_[depth].region[w];
  set_bit(region, literal);
  return visit(depth + 1, view);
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

/// Adds the terms' free literals to `seen_`, and those that are all that a term has left to `literals_`.
void Walk::survey(const Word* region, Terms terms) {
  work_ += std::ssize(terms);
  if (words_ == 1) {
    Word seen = 0, last = 0;
    for (const Word* term : terms) {
      const Word free = term[0] & ~region[0];
      seen |= free;
      last |= only_if((free & (free - 1)) == 0, free);
    }
    seen_[0] |= seen;
    literals_[0] |= last;
    return;
  }
  for (const Word* term : terms) {
    int count = 0;
    for (int w = 0; w < words_; ++w) {
      const Word free = term[w] & ~region[w];
      seen_[w] |= free;
      count += (free != 0 ? 1 : 0) + ((free & (free - 1)) != 0 ? 1 : 0);
    }
    for (int w = 0; w < words_ && count == 1; ++w) literals_[w] |= term[w] & ~region[w];
  }
}

/// Weighs each free literal by the volume of its terms, from a sample if they are many.
void Walk::weigh(const Word* region, Terms terms, float scale) {
  const std::size_t stride = terms.size() / 16 + 1;
  for (std::size_t k = 0; k < terms.size(); k += stride) {
    const Word* term = terms[k];
    int count = 0;
    for (int w = 0; w < words_; ++w) count += count_ones(term[w] & ~region[w]);
    const float weight = static_cast<float>(power_of_two(-std::min(count, 40))) * scale * static_cast<float>(stride);
    for (int w = 0; w < words_; ++w) {
      for (Word bits = term[w] & ~region[w]; bits != 0; bits &= bits - 1) {
        weight_[64 * w + std::countr_zero(bits)] += weight;
      }
    }
    work_ += 4;
  }
}

/// Looks, in a region that is all within, for the points that are in the fewest columns and in no exception.
bool Walk::settle(std::size_t depth, const View& view) {
  const Word* region = levels_[depth].region.data();
  const Terms except = view.points.except[0];
  if (except.empty() && view.columns.empty()) {
    found_ = region;
    if (sink_ == nullptr) return true;
    if (const Word* cube = (*sink_)(holding_)) settled_.push_back(cube);
    return false;
  }

  // A literal that is all that is left of an exception, or of a settled cube, must be false.
  std::ranges::fill(literals_, 0);
  survey(region, view.settled);
  std::ranges::fill(seen_, 0);
  survey(region, except);
  Word barred = 0;
  for (int w = 0; w < words_; ++w) {
    if ((negated(literals_[w]) & literals_[w]) != 0) return false;
    barred |= literals_[w] = negated(literals_[w]);
  }
  if (barred != 0) return descend(depth, literals_.data(), view);

  // Where an input occurs with one value only, the other value lies in no more terms.
  survey(region, view.columns);
  Word unate = 0;
  for (int w = 0; w < words_; ++w) unate |= literals_[w] = negated(seen_[w]) & ~seen_[w];
  if (unate != 0) return descend(depth, literals_.data(), view);

  constexpr float ends_the_search = 16;
  std::ranges::fill(weight_, 0.F);
  weigh(region, view.settled, ends_the_search);
  weigh(region, except, ends_the_search);
  weigh(region, view.columns, 1);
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
