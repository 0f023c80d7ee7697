// roost compare
#include "roost/compare.hpp"

#include <charconv>

#include "command_line.hpp"
#include "print.hpp"
#include "roost/io.hpp"
#include "roost/table.hpp"
#include "status_line.hpp"

namespace roost::cli {

namespace {

using Complex = std::complex<double>;

struct CompareArgs {
  std::string a, b;
  Relation relation = Relation::greater;
  std::vector<std::string> columns;
  bool iq = false, count = false, indices = false;
  std::optional<int> length;
  SpectrumOptions spectrum;
  Threshold threshold;
  std::optional<std::string> output;
};

Numbers numbers_of(const io::Table& table) {
  return std::visit([](const auto& values) { return Numbers(values); }, table.values);
}

template <class To>
void convert(io::Table& table, const std::string& path) {
  table.values = std::visit(
      [&]<class From>(std::vector<From>& values) -> std::vector<To> {
        if constexpr (std::same_as<From, To>) {
          return std::move(values);
        } else if constexpr (std::constructible_from<To, From>) {
          if constexpr (std::integral<From>) {
            const auto is_rounded = [](From value) {
              return static_cast<double>(value) != static_cast<long double>(value);
            };
            if (std::ranges::any_of(values, is_rounded)) {
              throw InputError(path +
                               ": it has whole numbers past 2^53, so the other file must hold whole numbers too");
            }
          }
          return {values.begin(), values.end()};
        } else {
          throw InputError(path + ": its values are complex already");
        }
      },
      table.values);
}

io::Table read_values(const std::string& path, const CompareArgs& args) {
  io::TableFile file(path);
  io::TableOptions options{.integers = !args.length && !args.iq, .complex = true, .single = true, .non_finite = true};
  for (const std::string& column : args.columns) options.columns.push_back(file.column(column));
  if (args.iq && options.columns.empty() && file.width() == 2) options.columns = {0, 1};
  io::Table table = std::move(file).read(options);
  if (args.iq && numbers_of(table).type < NumberType::complex64) {
    if (table.cols != 2) throw InputError(fmt::format("{}: --iq needs two columns, but it has {}", path, table.cols));
    convert<double>(table, path);
    std::vector<Complex> samples(table.rows);
    for (std::int64_t k = 0; k < table.rows; ++k) samples[k] = {table.doubles()[2 * k], table.doubles()[2 * k + 1]};
    table = {table.rows, 1, std::move(samples)};
  }
  if (table.rows == 1) std::swap(table.rows, table.cols);
  if (args.length && table.cols != 1 && table.cols % *args.length != 0) {
    throw InputError(
        fmt::format("{}: it has {} columns, but a frame has {} samples; choose the signal with --columns, "
                    "or give --iq for real and imaginary parts",
                    path, table.cols, *args.length));
  }
  return table;
}

/// Gives both tables one type, and refuses different shapes.
void match(io::Table& a, io::Table& b, const CompareArgs& args) {
  const Numbers left = numbers_of(a), right = numbers_of(b);
  if (left.size != right.size) {
    throw InputError(fmt::format("{} has {} values, but {} has {}", args.a, left.size, args.b, right.size));
  }
  if (a.cols != b.cols && a.cols != 1 && b.cols != 1) {
    throw InputError(fmt::format("{} has {} columns, but {} has {}", args.a, a.cols, args.b, b.cols));
  }
  if (left.type == right.type) return;
  const auto widen = std::max(left.type, right.type) >= NumberType::complex64 ? convert<Complex> : convert<double>;
  widen(a, args.a);
  widen(b, args.b);
}

/// B as a number, unless a file has that name. It takes the precision of the values that it is compared with.
std::optional<Operand> scalar_of(std::string_view word, NumberType type) {
  if (std::filesystem::exists(word)) return std::nullopt;
  if (word.starts_with('+')) word.remove_prefix(1);
  const auto parse = [&](auto value) -> std::optional<Operand> {
    const auto [last, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    return error == std::errc() && last == word.data() + word.size() ? std::optional<Operand>(value) : std::nullopt;
  };
  const bool is_single = type == NumberType::float32 || type == NumberType::complex64;
  const std::optional<Operand> own = type == NumberType::int64 ? parse(std::int64_t{})
                                     : is_single               ? parse(0.0F)
                                                               : std::nullopt;
  return own ? own : parse(0.0);
}

struct Results {
  std::vector<std::uint8_t> marks;
  std::int64_t cols = 1;
};

Results compare_files(const CompareArgs& args, const Device& device) {
  StatusLine status("reading " + args.a);
  io::Table a = read_values(args.a, args);
  io::Table b;
  const std::optional<Operand> scalar = args.length ? std::nullopt : scalar_of(args.b, numbers_of(a).type);
  if (!scalar) {
    status.set("reading " + args.b);
    b = read_values(args.b, args);
    match(a, b, args);
  }
  status.set("comparing");
  const Numbers left = numbers_of(a);
  if (!args.length) {
    Results results{std::vector<std::uint8_t>(left.size), a.cols};
    compare(left, args.relation, scalar.value_or(numbers_of(b)), results.marks, device);
    return results;
  }
  SpectrumComparison comparison(*args.length, args.spectrum, device);
  Results results{std::vector<std::uint8_t>(comparison.bins(left)),
                  comparison.bins({nullptr, *args.length, left.type})};
  comparison.compare(left, numbers_of(b), results.marks, args.threshold);
  return results;
}

/// Joins the items' texts. JSON's own arrays would take 16 bytes for each.
template <class T>
void append_all(std::string& text, std::span<const T> items, char separator) {
  std::array<char, 24> digits{};
  for (const T item : items) {
    if constexpr (sizeof(T) == 1) {
      text += static_cast<char>('0' + item);
    } else {
      text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), item).ptr);
    }
    text += separator;
  }
  if (!items.empty()) text.pop_back();
}

int compare_command(const CommonArgs& common, const CompareArgs& args) {
  if (args.output) io::check_writable(*args.output);
  const Results results = compare_files(args, open_device(common));
  if (args.output) io::write_marks(*args.output, results.marks, results.cols);
  const Device cpu = Device::cpu();
  const std::int64_t count = count_where(results.marks, Relation::equal, 1, cpu);
  const bool lists = args.indices || (!args.count && !args.output);

  std::string text;
  if (common.json) text = fmt::format(R"({{"size":{},"count":{})", results.marks.size(), count);
  if (common.json && lists) text += args.indices ? R"(,"indices":[)" : R"(,"result":[)";
  const char separator = common.json ? ',' : '\n';
  if (args.indices) {
    append_all<std::int64_t>(text, indices_where(results.marks, Relation::equal, 1, cpu), separator);
  } else if (lists) {
    append_all<std::uint8_t>(text, results.marks, separator);
  }
  if (common.json) text += lists ? "]}" : "}";
  if (!common.json && args.count) text = std::to_string(count);
  if (!text.empty()) print_line(text);
  return exit_done;
}

}  // namespace

void add_compare_command(CommandLine& line) {
  const auto args = std::make_shared<CompareArgs>();
  CLI::App& app = line.add("compare", "Say where A is greater than B, or where its spectrum is the stronger",
                           [=](const CommonArgs& common) { return compare_command(common, *args); });
  app.add_option("A", args->a, "Values or samples: text, .npy or raw .cf32")->required()->type_name("FILE");
  app.add_option("B", args->b, "The same, or a number")->required()->type_name("FILE");
  CLI::Option* spectrum = add_count(app, "--spectrum", args->length, 1, "Compare the spectra of frames of N samples",
                                    SpectrumComparison::max_length);
  constexpr std::array<std::string_view, 6> words{"gt", "ge", "lt", "le", "eq", "ne"};
  const auto take_relation = [args, words](const std::string& word) {
    for (std::size_t k = 0; k < words.size(); ++k) {
      args->relation = static_cast<Relation>(k);
      if (word == words[k] || word == name(args->relation)) return;
    }
    throw CLI::ValidationError("--relation", word + " is not gt, ge, lt, le, eq or ne");
  };
  app.add_option_function<std::string>("--relation", take_relation, "What to ask; '>=' and the like do too")
      ->type_name("gt|ge|lt|le|eq|ne")
      ->default_str("gt")
      ->excludes(spectrum);
  add_choice(app, "--window", args->spectrum.window,
             std::array{Window::rectangular, Window::hann, Window::hamming, Window::blackman, Window::blackmanharris,
                        Window::flattop},
             "What to multiply each frame by");
  app.get_option("--window")->needs(spectrum);
  app.add_option("--margin-db", args->threshold.margin_db, "How much stronger than B's a bin of A must be")
      ->needs(spectrum);
  app.add_option("--floor-db", args->threshold.floor_db, "The level that a bin of A must exceed")->needs(spectrum);
  app.add_option("--columns", args->columns, "The columns to read, by name or by number from 1")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B,...");
  app.add_flag("--iq", args->iq, "Read two columns as real and imaginary parts");
  CLI::Option* count = app.add_flag("--count", args->count, "Print only the number of ones");
  app.add_flag("--indices", args->indices, "Print where the ones are, from 0")->excludes(count);
  app.add_option("-o,--output", args->output, "Write the ones and zeros to .npy or text")->type_name("FILE");
}

}  // namespace roost::cli
