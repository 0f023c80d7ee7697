// The format is that of the manual page espresso(5), for inputs with two values.
#include <algorithm>
#include <set>

#include "io/input_file.hpp"
#include "io/refuse.hpp"
#include "io/words.hpp"
#include "roost/pla.hpp"

namespace roost::io {

namespace {

bool is_separator(char c) { return is_space(c) || c == '|' || c == ',' || c == ';'; }

/// The words before any comment.
void split(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  for (auto first = line.begin(); (first = std::find_if_not(first, line.end(), is_separator)) != line.end();) {
    if (*first == '#') return;
    const auto last = std::find_if(first, line.end(), is_separator);
    words.emplace_back(first, last);
    first = last;
  }
}

bool made_of(std::span<const std::string_view> words, const char* characters) {
  return std::ranges::all_of(words, [=](auto word) { return word.find_first_not_of(characters) == word.npos; });
}

template <class... Args>
[[noreturn]] void bad(fmt::format_string<Args...> cause, Args&&... args) {
  throw BadLine(fmt::format(cause, std::forward<Args>(args)...));
}

class PlaReader {
 public:
  /// False after the line that ends the file. Throws BadLine.
  bool take(std::string_view line) {
    check_line_ends(line);
    split(line, words_);
    if (words_.empty()) return true;
    if (words_[0].starts_with('.')) return take_keyword();
    if (lacks_names() && !made_of(words_, "01-")) {
      open_names_->insert(open_names_->end(), words_.begin(), words_.end());
    } else if (!seen_.empty() || made_of(words_, "01234-~xX")) {  // anything else is a title
      open_names_ = nullptr;
      take_term(line.substr(0, line.find('#')));
    }
    return true;
  }

  LogicFunction finish() {
    refuse_open_term();
    LogicFunction& read = function();
    if (terms_ < promised_) bad(".p promises {} terms, but there are {}; is the file cut short?", promised_, terms_);
    check_count(".ilb", input_names_.size(), read.inputs(), "inputs");
    check_count(".ob", output_names_.size(), read.outputs(), "outputs");
    check_count(".phase", phase_.size(), read.outputs(), "outputs");
    read.input_names = input_names_;
    read.output_names = output_names_;
    for (const char sign : phase_) read.inverted.push_back(sign == '0');

    const Cubes none(read.inputs(), read.outputs());
    if (!lists('f')) read.on = none;
    if (!lists('d')) read.dont_care = none;
    if (!lists('r')) read.off = none;
    read.rest = !lists('f') ? Truth::on : lists('r') ? Truth::dont_care : Truth::off;
    return std::move(read);
  }

 private:
  [[nodiscard]] bool lists(char letter) const { return type_.find(letter) != std::string::npos; }

  [[nodiscard]] bool lacks_names() const {
    return open_names_ != nullptr && std::ssize(*open_names_) < (open_names_ == &input_names_ ? inputs_ : outputs_);
  }

  LogicFunction& function() {
    if (inputs_ < 0 || outputs_ < 0) {
      bad("the number of {0} is missing; put a line such as '{1} 4' before the terms",
          inputs_ < 0 ? "inputs" : "outputs", inputs_ < 0 ? ".i" : ".o");
    }
    return function_ ? *function_ : function_.emplace(inputs_, outputs_);
  }

  void check_count(const char* keyword, std::size_t given, int wanted, const char* what) const {
    if (seen_.contains(keyword) && given != static_cast<std::size_t>(wanted)) {
      bad("{} has {} items, but there are {} {}", keyword, given, wanted, what);
    }
  }

  void refuse_open_term() const {
    if (!term_.empty())
      bad("the last term has {} values, but .i and .o ask for {} and {}", term_.size(), inputs_, outputs_);
  }

  bool take_keyword() {
    refuse_open_term();
    open_names_ = nullptr;
    const std::string keyword = lower_case(words_[0]);
    if (keyword == ".e" || keyword == ".end") return false;
    if (!seen_.insert(keyword).second) bad("{} is given twice", quote(keyword));
    const auto value = [&] {
      if (words_.size() != 2) bad("{} takes one value, not {}", keyword, words_.size() - 1);
      return words_[1];
    };
    if (keyword == ".i") {
      inputs_ = static_cast<int>(whole_number(value(), "the number of inputs", 0, Cubes::widest));
    } else if (keyword == ".o") {
      outputs_ = static_cast<int>(whole_number(value(), "the number of outputs", 1, Cubes::widest));
    } else if (keyword == ".p") {
      promised_ = whole_number(value(), "the number of terms", 0, std::int64_t{1} << 40);
    } else if (keyword == ".ilb" || keyword == ".ob") {
      open_names_ = keyword == ".ob" ? &output_names_ : &input_names_;
      open_names_->assign(words_.begin() + 1, words_.end());
    } else if (keyword == ".type") {
      type_ = lower_case(value());
      if (!std::set<std::string>{"f", "fd", "fr", "fdr", "r", "dr"}.contains(type_)) {
        bad("the type is {}, but must be f, fd, fr, fdr, r or dr", quote(type_));
      }
    } else if (keyword == ".phase") {
      for (const std::string_view word : std::span(words_).subspan(1)) phase_ += word;
      if (phase_.find_first_not_of("01") != std::string::npos) bad("the phase {} is not all 0 and 1", quote(phase_));
    } else if (keyword != ".model" && keyword != ".name") {
      bad("{} is not supported; Roost reads .i, .o, .p, .ilb, .ob, .type, .phase and .e", quote(keyword));
    }
    return true;
  }

  /// A term may go on over several lines, but it ends with one.
  void take_term(std::string_view line) {
    LogicFunction& read = function();
    const std::size_t inputs = inputs_, width = inputs + outputs_;
    bool apart = true;
    for (const char c : line) {
      if (!is_separator(c)) {
        if (apart && !term_.empty()) (term_.size() == inputs ? parted_rightly_ : parted_elsewhere_) = true;
        term_ += c;
      }
      apart = is_separator(c);
    }
    if (term_.size() < width) return;
    if (term_.size() > width || (parted_elsewhere_ && !parted_rightly_ && inputs > 0)) {
      bad("this does not end a term of {} inputs and {} outputs; check its length and that of the line before", inputs_,
          outputs_);
    }
    for (char& c : std::span(term_).first(inputs)) {
      if (c == '2' || c == 'x' || c == 'X') c = '-';
      if (c != '0' && c != '1' && c != '-') bad("an input is {}, but must be 0, 1 or -", quote({&c, 1}));
    }
    for (char& c : std::span(term_).subspan(inputs)) {
      c = c == '4' ? '1' : c == '3' ? '~' : c == '2' || c == 'x' || c == 'X' ? '-' : c;
      if (c != '0' && c != '1' && c != '-' && c != '~')
        bad("an output is {}, but must be 0, 1, - or ~", quote({&c, 1}));
    }
    add(read.on, '1');
    add(read.dont_care, '-');
    add(read.off, '0');
    term_.clear();
    parted_rightly_ = parted_elsewhere_ = false;
    ++terms_;
  }

  void add(Cubes& list, char value) {
    if (term_.find(value, inputs_) == std::string::npos) return;
    served_.assign(term_, inputs_);
    for (char& c : served_) c = c == value ? '1' : '0';
    list.add(std::string_view(term_).substr(0, inputs_), served_);
  }

  std::vector<std::string_view> words_;
  std::set<std::string> seen_;
  int inputs_ = -1, outputs_ = -1;
  std::int64_t promised_ = 0, terms_ = 0;
  std::string type_ = "fd", phase_, term_, served_;
  bool parted_rightly_ = false, parted_elsewhere_ = false;
  std::vector<std::string> input_names_, output_names_;
  std::vector<std::string>* open_names_ = nullptr;  ///< the list that a line of names would go on with
  std::optional<LogicFunction> function_;
};

}  // namespace

LogicFunction read_pla(const std::filesystem::path& path) {
  InputFile file(path);
  file.skip_byte_order_mark();
  if (file.peek().find('\0') != std::string_view::npos)
    refuse(file.name(), "it is not text; save it as ASCII or UTF-8");
  PlaReader reader;
  try {
    while (const auto line = file.next_line()) {
      if (!reader.take(*line)) break;
    }
  } catch (const BadLine& error) {
    error.report(file.name(), file.line());
  }
  file.check_rest();
  try {
    return reader.finish();
  } catch (const BadLine& error) {
    refuse(file.name(), "{}", error.what());
  }
}

}  // namespace roost::io
