#include "logic/specification.hpp"
#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost {

namespace {

std::string label(const std::vector<std::string>& names, char letter, std::size_t index) {
  return names.empty() ? letter + std::to_string(index) : names[index];
}

std::string product(const LogicFunction& function, const std::string& inputs) {
  std::string joined;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    if (inputs[input] == '-') continue;
    joined.append(joined.empty() ? "" : " & ").append(inputs[input] == '0' ? "~" : "");
    joined.append(label(function.input_names, 'x', input));
  }
  return joined.empty() ? "1" : joined;
}

}  // namespace

std::string formula(const LogicFunction& function, const Cubes& cover) {
  detail::logic::check_shape(function);
  detail::logic::check_shape(function, cover, "the cover");
  const detail::logic::Layout layout(cover);
  std::vector<std::string> sums(cover.outputs());
  for (std::size_t term = 0; term < cover.size(); ++term) {
    const std::string spelt = product(function, cover.input_text(term));
    for (int output = 0; output < cover.outputs(); ++output) {
      if (layout.serves(cover[term], output)) sums[output].append(sums[output].empty() ? "" : " | ").append(spelt);
    }
  }
  std::string lines;
  for (int output = 0; output < cover.outputs(); ++output) {
    std::string sum = sums[output].empty() ? "0" : sums[output];
    if (!function.inverted.empty() && function.inverted[output]) {
      sum = sum == "0" ? "1" : sum == "1" ? "0" : detail::text("~(", sum, ")");
    }
    lines.append(label(function.output_names, 'y', output)).append(" = ").append(sum).append("\n");
  }
  return lines;
}

}  // namespace roost
