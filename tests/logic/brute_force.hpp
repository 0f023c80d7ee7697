// Answers for small functions straight from the definitions, on terms as text.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "roost/logic.hpp"

namespace roost::test {

/// "inputs outputs" for each term.
inline std::multiset<std::string> spelt(const Cubes& cubes) {
  std::multiset<std::string> terms;
  for (std::size_t k = 0; k < cubes.size(); ++k) terms.insert(cubes.input_text(k) + ' ' + cubes.output_text(k));
  return terms;
}

/// The minterms of a term's inputs.
inline std::vector<int> points_of(const std::string& inputs) {
  std::vector<int> points{0};
  for (const char c : inputs) {
    for (std::size_t k = 0, count = points.size(); k < count; ++k) {
      points[k] = 2 * points[k] + (c == '1' ? 1 : 0);
      if (c == '-') points.push_back(points[k] + 1);
    }
  }
  return points;
}

/// '0', '1' or '-' by output and minterm.
using Table = std::vector<std::string>;

inline void paint(Table& table, const Cubes& cubes, char value) {
  for (std::size_t k = 0; k < cubes.size(); ++k) {
    const std::string outputs = cubes.output_text(k);
    const std::vector<int> points = points_of(cubes.input_text(k));
    for (std::size_t o = 0; o < outputs.size(); ++o) {
      if (outputs[o] == '0') continue;
      for (const int point : points) table[o][point] = value;
    }
  }
}

inline Table table_of(const LogicFunction& function) {
  Table table(function.outputs(), std::string(1 << function.inputs(), "01-"[static_cast<int>(function.rest)]));
  paint(table, function.on, '1');
  paint(table, function.off, '0');
  paint(table, function.dont_care, '-');
  for (std::size_t o = 0; o < function.inverted.size(); ++o) {
    if (!function.inverted[o]) continue;
    for (char& c : table[o]) c = c == '0' ? '1' : c == '1' ? '0' : c;
  }
  return table;
}

inline testing::AssertionResult covers(const Cubes& cover, const LogicFunction& function) {
  const Table wanted = table_of(function);
  Table got(wanted.size(), std::string(wanted[0].size(), '0'));
  paint(got, cover, '1');
  for (std::size_t o = 0; o < wanted.size(); ++o) {
    const auto agree = [](char want, char have) { return want == '-' || want == have; };
    if (!std::ranges::equal(wanted[o], got[o], agree))
      return testing::AssertionFailure() << "output " << o << " is wrong";
  }
  return testing::AssertionSuccess();
}

class BruteForce {
 public:
  explicit BruteForce(const LogicFunction& function) : table_(table_of(function)) {
    std::string inputs(function.inputs(), '0');
    try_terms(inputs, 0);
    for (std::size_t o = 0; o < table_.size(); ++o) {
      std::vector<std::vector<int>> rows(table_[o].size());
      for (int k = 0; const std::string& prime : primes) {
        for (const int point : points_of(prime.substr(0, inputs.size()))) {
          if (table_[o][point] == '1' && prime[inputs.size() + 1 + o] == '1') rows[point].push_back(k);
        }
        ++k;
      }
      std::ranges::copy_if(rows, std::back_inserter(rows_), [](const auto& row) { return !row.empty(); });
    }
    std::ranges::sort(rows_, {}, &std::vector<int>::size);
    for (const auto& row : rows_) {
      const std::string& prime = *std::next(primes.begin(), row[0]);
      if (row.size() == 1 && !essential.contains(prime)) essential.insert(prime);
    }
  }

  [[nodiscard]] bool can_cover_with(std::size_t terms) const {
    std::vector<char> chosen(primes.size());
    return search(chosen, 0, terms);
  }

  /// For each 1 of the function, the places of its primes.
  [[nodiscard]] const std::vector<std::vector<int>>& rows() const { return rows_; }

  std::multiset<std::string> primes, essential;

 private:
  [[nodiscard]] std::string allowed_outputs(const std::string& inputs) const {
    std::string outputs;
    const std::vector<int> points = points_of(inputs);
    for (const std::string& row : table_)
      outputs += std::ranges::any_of(points, [&](int p) { return row[p] == '0'; }) ? '0' : '1';
    return outputs;
  }

  void try_terms(std::string& inputs, std::size_t at) {
    if (at < inputs.size()) {
      for (const char c : {'0', '1', '-'}) {
        inputs[at] = c;
        try_terms(inputs, at + 1);
      }
      return;
    }
    const std::string outputs = allowed_outputs(inputs);
    if (outputs.find('1') == std::string::npos) return;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      if (inputs[k] != '-' && allowed_outputs(std::string(inputs).replace(k, 1, "-")) == outputs) return;
    }
    primes.insert(inputs + ' ' + outputs);
  }

  bool search(std::vector<char>& chosen, std::size_t row, std::size_t terms) const {
    while (row < rows_.size() && std::ranges::any_of(rows_[row], [&](int k) { return chosen[k] != 0; })) ++row;
    if (row == rows_.size()) return true;
    return terms > 0 && std::ranges::any_of(rows_[row], [&](int k) {
             chosen[k] = 1;
             const bool found = search(chosen, row + 1, terms - 1);
             chosen[k] = 0;
             return found;
           });
  }

  Table table_;
  std::vector<std::vector<int>> rows_;
};

inline std::string random_text(std::mt19937& random, int length, std::string_view letters) {
  std::string text(length, ' ');
  for (char& c : text) c = letters[random() % letters.size()];
  return text;
}

/// Overlapping terms, with any `rest` and any inversions.
inline LogicFunction random_function(std::mt19937& random, int inputs, int outputs, int terms) {
  LogicFunction function(inputs, outputs);
  function.rest = static_cast<Truth>(random() % 3);
  for (int o = 0; o < outputs; ++o) function.inverted.push_back(random() % 4 == 0);
  Table given(outputs, std::string(1 << inputs, ' '));
  for (int k = 0; k < terms; ++k) {
    const std::string input_text = random_text(random, inputs, k % 3 == 0 ? "01-" : "010101-");
    std::string output_text = random_text(random, outputs, "011");
    const char value = "11100-"[random() % 6];
    const std::vector<int> points = points_of(input_text);
    for (int o = 0; o < outputs && value != '-'; ++o) {
      if (std::ranges::any_of(points, [&](int p) { return given[o][p] == (value ^ 1); })) output_text[o] = '0';
      if (output_text[o] == '0') continue;
      for (const int point : points) given[o][point] = value;
    }
    (value == '1' ? function.on : value == '0' ? function.off : function.dont_care).add(input_text, output_text);
  }
  return function;
}

/// Terms that each have this many literals and one output.
inline LogicFunction scattered_terms(int inputs, int outputs, int terms, int literals) {
  std::mt19937 random(5);
  LogicFunction function(inputs, outputs);
  for (int k = 0; k < terms; ++k) {
    std::string text = random_text(random, literals, "01") + std::string(inputs - literals, '-');
    std::ranges::shuffle(text, random);
    function.on.add(text, std::string(outputs, '0').replace(k % outputs, 1, "1"));
  }
  return function;
}

inline LogicFunction half_full(int inputs) {
  std::mt19937 random(inputs);
  std::vector<int> minterms;
  for (int k = 0; k < 1 << inputs; ++k) {
    if (random() % 2 == 0) minterms.push_back(k);
  }
  return from_minterms(inputs, minterms);
}

}  // namespace roost::test
