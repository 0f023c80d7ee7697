#include "logic/cube_bits.hpp"
#include "roost/error.hpp"
#include "runtime/host_arrays.hpp"
#include "runtime/text.hpp"

namespace roost {

using namespace detail::logic;
using detail::text;

namespace {

int checked(const char* what, int count, int least) {
  if (count >= least && count <= Cubes::widest) return count;
  throw InputError(text("a function cannot have ", count, " ", what, "; it may have ", least, " to ", Cubes::widest));
}

void check_text(std::string_view part, int length, const char* what, const char* allowed, const char* spelt) {
  if (std::ssize(part) != length) {
    throw InputError(text("the term '", part, "' has ", part.size(), " ", what, ", but the function has ", length));
  }
  if (part.find_first_not_of(allowed) != std::string_view::npos) {
    throw InputError(text("the ", what, " of a term are '", part, "', but each must be ", spelt));
  }
}

void add_minterms(Cubes& cubes, Indices minterms, const char* what) {
  const int inputs = cubes.inputs();
  const Layout layout(cubes);
  cubes.resize(minterms.size());
  for (std::int64_t k = 0; k < minterms.size(); ++k) {
    const std::int64_t minterm = detail::reader_of(minterms)[k];
    if (minterm < 0 || minterm >> inputs != 0) {
      throw InputError(text(what, "[", k, "] is ", minterm, ", but the minterms of ", inputs, " inputs are 0 to ",
                            (Word{1} << inputs) - 1));
    }
    for (int w = 0; w < layout.words; ++w) cubes[k][w] = literals_of(minterm >> 32 * w) & layout.input_bits[w];
  }
}

}  // namespace

Cubes::Cubes(int inputs, int outputs)
    : inputs_(checked("inputs", inputs, 0)),
      outputs_(checked("outputs", outputs, 1)),
      words_((2 * inputs + outputs + 63) / 64) {}

void Cubes::add(std::string_view input_text, std::string_view output_text) {
  check_text(input_text, inputs_, "inputs", "01-", "0, 1 or -");
  check_text(output_text, outputs_, "outputs", "01", "0 or 1");
  bits_.insert(bits_.end(), words_, 0);
  Word* term = &bits_[bits_.size() - words_];
  for (int slot = 0; slot < inputs_; ++slot) {
    const char value = input_text[inputs_ - 1 - slot];
    if (value != '-') set_bit(term, 2 * slot + (value - '0'));
  }
  for (int output = 0; output < outputs_; ++output) {
    if (output_text[output] == '0') set_bit(term, 2 * inputs_ + output);
  }
}

std::string Cubes::input_text(std::size_t term) const {
  if (term >= size()) throw InputError(text("there is no term ", term, " among ", size(), "; count from 0"));
  const Word* bits = (*this)[term];
  std::string spelt(inputs_, '-');
  for (int slot = 0; slot < inputs_; ++slot) spelt[inputs_ - 1 - slot] = "-01?"[bits[slot / 32] >> slot % 32 * 2 & 3];
  return spelt;
}

std::string Cubes::output_text(std::size_t term) const {
  if (term >= size()) throw InputError(text("there is no term ", term, " among ", size(), "; count from 0"));
  std::string spelt(outputs_, '1');
  for (int output = 0; output < outputs_; ++output) {
    if (has_bit((*this)[term], 2 * inputs_ + output)) spelt[output] = '0';
  }
  return spelt;
}

std::int64_t Cubes::literals() const {
  const Layout layout(*this);
  std::int64_t count = 0;
  for (std::size_t term = 0; term < size(); ++term) count += layout.literals((*this)[term]);
  return count;
}

LogicFunction from_minterms(int inputs, Indices on, Indices dont_care) {
  if (inputs > 63) throw InputError(text("minterms can number 63 inputs, not ", inputs, "; give the terms as text"));
  LogicFunction function(inputs);
  add_minterms(function.on, on, "minterms");
  add_minterms(function.dont_care, dont_care, "dont_care");
  return function;
}

}  // namespace roost
