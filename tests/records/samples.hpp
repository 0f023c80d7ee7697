// Record types with each kind of field, and random values of them.
#pragma once

#include <random>
#include <utility>

#include "roost/records.hpp"

namespace roost::test {

struct Implicant {
  std::string info, includes;
  int weight;
  bool mark;
  bool operator==(const Implicant&) const = default;
};

enum class Colour : std::uint8_t { red, green };

class Priced {
 public:
  Priced() = default;
  Priced(std::string name, double price) : label(std::move(name)), cost(price) {}
  bool operator==(const Priced&) const = default;

  std::string label;
  double cost = 0;
  const char* note = nullptr;
  using roost_fields = Fields<&Priced::cost, &Priced::label>;
};

using Pair = std::pair<short, std::u16string>;

struct Nest {
  Colour colour;
  std::array<float, 3> position;
  char code[3];
  Implicant inner;
  std::vector<int> numbers;
  std::vector<bool> flags;
  std::vector<std::vector<std::string>> pages;
  std::vector<Priced> goods;
  std::array<Pair, 2> pairs;
  bool operator==(const Nest&) const = default;
};

/// Any bytes, NUL among them, and often none.
inline std::string random_bytes(std::mt19937& random) {
  std::string text(random() % 4 == 0 ? 0 : random() % 50, ' ');
  for (char& c : text) c = static_cast<char>(random() % 8 == 0 ? 0 : random());
  return text;
}

inline Implicant random_implicant(std::mt19937& random) {
  return {random_bytes(random), random_bytes(random), static_cast<int>(random() % 1000), random() % 2 == 0};
}

inline Nest random_nest(std::mt19937& random) {
  const auto number = static_cast<short>(random() % 1000);
  Nest nest{static_cast<Colour>(number % 2),
            {1, static_cast<float>(number), 3},
            {'a', static_cast<char>(number), 0},
            random_implicant(random)};
  nest.numbers.assign(random() % 5, number);
  while (random() % 4 != 0) nest.flags.push_back(random() % 2 == 0);
  nest.pages.resize(random() % 3);
  for (auto& page : nest.pages) {
    while (random() % 3 != 0) page.push_back(random_bytes(random));
  }
  while (random() % 2 != 0) nest.goods.emplace_back(random_bytes(random), number);
  nest.pairs[random() % 2] = {number, u"\u03a9mega"};
  return nest;
}

template <class T>
std::vector<T> many(std::size_t count, std::mt19937& random, T (*make)(std::mt19937&)) {
  std::vector<T> records(count);
  for (T& record : records) record = make(random);
  return records;
}

}  // namespace roost::test

template <>
struct roost::FieldsOf<roost::test::Pair> : roost::Fields<&roost::test::Pair::first, &roost::test::Pair::second> {};
