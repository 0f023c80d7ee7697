#include <algorithm>

#include "io/output_file.hpp"
#include "io/refuse.hpp"
#include "io/words.hpp"
#include "roost/pla.hpp"

namespace roost::io {

namespace {

std::string names_line(const char* keyword, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const auto parts = [](unsigned char c) { return c <= ' ' || c == '|' || c == ',' || c == ';'; };
    if (name.empty() || name[0] == '#' || std::ranges::any_of(name, parts)) {
      refuse(keyword, "{} cannot be a name in a PLA; make it one word, without | , ; or a leading #", quote(name));
    }
  }
  return names.empty() ? "" : fmt::format("{} {}\n", keyword, fmt::join(names, " "));
}

std::string header(const LogicFunction& function, const Cubes& terms) {
  static_cast<void>(formula(function, Cubes(terms.inputs(), terms.outputs())));  // checks that the sizes agree
  std::string text = fmt::format(".i {}\n.o {}\n{}{}", terms.inputs(), terms.outputs(),
                                 names_line(".ilb", function.input_names), names_line(".ob", function.output_names));
  // A live .phase would ask the next reader to invert the outputs again.
  if (std::ranges::count(function.inverted, true) > 0) {
    text += "#.phase ";
    for (const bool inverted : function.inverted) text += inverted ? '0' : '1';
    text += '\n';
  }
  return text + fmt::format(".p {}\n", terms.size());
}

void append_term(const Cubes& terms, std::size_t term, std::string& text) {
  text.append(terms.input_text(term)).append(" ").append(terms.output_text(term)).append("\n");
}

}  // namespace

std::string pla_text(const LogicFunction& function, const Cubes& terms) {
  std::string text = header(function, terms);
  text.reserve(text.size() + terms.size() * (terms.inputs() + terms.outputs() + 2) + 3);
  for (std::size_t term = 0; term < terms.size(); ++term) append_term(terms, term, text);
  text += ".e\n";
  return text;
}

void write_pla(const std::filesystem::path& path, const LogicFunction& function, const Cubes& terms) {
  OutputFile file(path);
  file.write(header(function, terms));
  file.write_items(static_cast<std::int64_t>(terms.size()),
                   [&](std::int64_t term, std::string& text) { append_term(terms, term, text); });
  file.write(".e\n");
  file.commit();
}

void write_formula(const std::filesystem::path& path, const LogicFunction& function, const Cubes& cover) {
  OutputFile file(path);
  file.write(formula(function, cover));
  file.commit();
}

}  // namespace roost::io
