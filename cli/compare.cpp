// roost compare
#include "roost/compare.hpp"

#include <charconv>

#include "command_line.hpp"
#include "print.hpp"
#include "roost/io.hpp"
#include "roost/table.hpp"
#include "roost/text_parts.hpp"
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

void convert(io::Table& table, NumberType type, const std::string& path) {
  if (table.convert_to(type)) return;
  throw InputError(path + (type == NumberType::int64
                               ? ": it has whole numbers past 2^63, so the other file must be of its type"
                               : ": it has whole numbers past 2^53, so the other file must hold whole numbers too"));
}

io::Table read_values(const std::string& path, const CompareArgs& args) {
  io::TableFile file(path);
  io::TableOptions options{
      .integers = !args.length && !args.iq, .complex = true, .single = true, .non_finite = true, .map = true};
  for (const std::string& column : args.columns) options.columns.push_back(file.column(column));
  if (args.iq && options.columns.empty() && file.width() == 2) options.columns = {0, 1};
  io::Table table = std::move(file).read(options);
  if (args.iq && !is_complex(table.numbers().type)) {
    if (table.cols != 2) throw InputError(fmt::format("{}: --iq needs two columns, but it has {}", path, table.cols));
    std::vector<Complex> samples(table.rows);
    for (std::int64_t k = 0; k < table.rows; ++k) samples[k] = {table.at(2 * k), table.at(2 * k + 1)};
    table = {table.rows, 1, std::move(samples)};
  }
  if (args.length && is_integer(table.numbers().type)) convert(table, NumberType::float64, path);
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
  const Numbers left = a.numbers(), right = b.numbers();
  if (left.size != right.size) {
    throw InputError(fmt::format("{} has {} values, but {} has {}", args.a, left.size, args.b, right.size));
  }
  if (a.cols != b.cols && a.cols != 1 && b.cols != 1) {
    throw InputError(fmt::format("{} has {} columns, but {} has {}", args.a, a.cols, args.b, b.cols));
  }
  if (left.type == right.type) return;
  NumberType common = is_integer(left.type) && is_integer(right.type) ? NumberType::int64 : NumberType::float64;
  if (is_complex(left.type) || is_complex(right.type)) common = NumberType::complex128;
  convert(a, common, args.a);
  convert(b, common, args.b);
}

/// B as a number, unless a file has that name. It takes the precision of the values that it is compared with.
std::optional<Operand> scalar_of(std::string_view word, NumberType type) {
  if (std::filesystem::exists(word)) return std::nullopt;
  if (word.starts_with('+')) word.remove_prefix(1);
  const auto parse = [&](auto value) -> std::optional<Operand> {
    const auto [last, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    return error == std::errc() && last == word.data() + word.size() ? std::optional<Operand>(value) : std::nullopt;
  };
  const std::optional<Operand> own = type == NumberType::uint64 ? parse(std::uint64_t{})
                                     : is_integer(type)         ? parse(std::int64_t{})
                                     : is_single(type)          ? parse(0.0F)
                                                                : std::nullopt;
  return own ? own : parse(0.0);
}

/// A byte for each result or, if only their count or places are wanted, a bit.
struct Results {
  std::int64_t size, cols;
  bool packed;
  std::size_t length = packed ? (size + 7) / 8 : size;
  std::unique_ptr<std::uint8_t[]> memory = std::make_unique_for_overwrite<std::uint8_t[]>(length);

  [[nodiscard]] std::span<std::uint8_t> bytes() const { return {memory.get(), length}; }
  [[nodiscard]] Marks marks() const { return packed ? Marks(PackedBits{bytes()}) : Marks(bytes()); }
};

Results compare_files(const CompareArgs& args, const Device& device) {
  StatusLine status("reading " + args.a);
  io::Table a = read_values(args.a, args);
  io::Table b;
  const std::optional<Operand> scalar = args.length ? std::nullopt : scalar_of(args.b, a.numbers().type);
  if (!scalar) {
    status.set("reading " + args.b);
    b = read_values(args.b, args);
    match(a, b, args);
  }
  status.set("comparing");
  const Numbers left = a.numbers();
  const bool packed = !args.output && (args.count || args.indices);
  if (!args.length) {
    Results results{left.size, a.cols, packed};
    compare(left, args.relation, scalar.value_or(b.numbers()), results.marks(), device);
    return results;
  }
  SpectrumComparison comparison(*args.length, args.spectrum, device);
  Results results{comparison.bins(left), comparison.bins({nullptr, *args.length, left.type}), packed};
  comparison.compare(left, b.numbers(), results.marks(), args.threshold);
  return results;
}

/// Prints a line for each item or, given a JSON text, adds them to that. JSON's own arrays would take 16 bytes for
/// each.
template <class T>
void list(std::span<T> items, std::string* json) {
  const char separator = json != nullptr ? ',' : '\n';
  const auto format = [=](std::int64_t begin, std::int64_t end, std::string& text) {
    constexpr int most_digits = sizeof(T) == 1 ? 1 : 19;
    text.resize((end - begin) * (most_digits + 1));
    char* next = text.data();
    for (const T item : items.subspan(begin, end - begin)) {
      *next = static_cast<char>('0' + item);
      next = item < 10 ? next + 1 : std::to_chars(next, next + most_digits, item).ptr;
      *next++ = separator;
    }
    text.resize(next - 1 - text.data());
  };
  io::write_in_parts(std::ssize(items), format, [&](std::string_view text) {
    if (json == nullptr) return print_line(text);
    json->append(json->ends_with('[') ? "" : ",").append(text);
  });
}

int compare_command(const CommonArgs& common, const CompareArgs& args) {
  if (args.output) io::check_writable(*args.output);
  const Results results = compare_files(args, open_device(common));
  if (args.output) io::write_marks(*args.output, results.bytes(), results.cols);
  const Device cpu = Device::cpu();
  // A byte that holds 1 has one bit set.
  const std::int64_t count = common.json || args.count || args.indices ? count_bits(results.bytes(), cpu) : 0;
  std::string json = fmt::format(R"({{"size":{},"count":{})", results.size, count);
  if (args.indices) {
    std::vector<std::int64_t> indices(count);
    list_bits(results.bytes(), indices, cpu);
    for (std::int64_t& index : indices) index >>= results.packed ? 0 : 3;
    list(std::span(indices), common.json ? &json.append(R"(,"indices":[)") : nullptr);
    json += ']';
  } else if (!args.count && !args.output) {
    list(results.bytes(), common.json ? &json.append(R"(,"result":[)") : nullptr);
    json += ']';
  }
  if (common.json) print_line(json += '}');
  if (!common.json && args.count) print_line(std::to_string(count));
  return exit_done;
}

}  // namespace

void add_compare_command(CommandLine& line) {
  const auto args = std::make_shared<CompareArgs>();
  CLI::App& app = line.add_brief("compare", "Say where A is greater than B, or where its spectrum is the stronger",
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
