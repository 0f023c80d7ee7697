// roost minimize: a smallest sum of products.
#include <charconv>
#include <chrono>
#include <nlohmann/json.hpp>

#include "command_line.hpp"
#include "print.hpp"
#include "roost/io.hpp"
#include "roost/pla.hpp"
#include "status_line.hpp"

namespace roost::cli {

namespace {

enum class Show : std::uint8_t { cover, primes, essential };
std::string_view name(Show show) { return std::array{"cover", "primes", "essential"}.at(static_cast<int>(show)); }

struct MinimizeArgs {
  std::optional<std::string> file, output;
  int inputs = 0;
  std::vector<std::string> minterms, dont_care, names;
  Show show = Show::cover;
  bool formula = false;
  MinimizeOptions options;
};

/// The words of arguments that hold lists, parted by commas, semicolons or spaces.
std::vector<std::string> items_of(const std::vector<std::string>& arguments) {
  std::vector<std::string> items;
  for (std::string argument : arguments) {
    std::ranges::replace_if(argument, [](char c) { return c == ',' || c == ';'; }, ' ');
    std::istringstream words(argument);
    items.insert(items.end(), std::istream_iterator<std::string>(words), {});
  }
  return items;
}

std::vector<std::int64_t> numbers_of(const std::vector<std::string>& arguments, const char* option) {
  std::vector<std::int64_t> numbers;
  for (const std::string& item : items_of(arguments)) {
    const auto [end, error] = std::from_chars(item.data(), item.data() + item.size(), numbers.emplace_back());
    if (error != std::errc() || *end != 0) {
      throw InputError(fmt::format("{} has '{}', but takes whole numbers, as in 0,2,3", option, item));
    }
  }
  return numbers;
}

LogicFunction function_of(const MinimizeArgs& args) {
  if (!args.file && args.minterms.empty()) throw InputError("give a PLA file, or --inputs N --minterms 0,2,3");
  LogicFunction function = args.file ? io::read_pla(*args.file)
                                     : from_minterms(args.inputs, numbers_of(args.minterms, "--minterms"),
                                                     numbers_of(args.dont_care, "--dont-care"));
  if (args.names.empty()) return function;
  function.input_names = items_of(args.names);
  if (std::ssize(function.input_names) == function.inputs()) return function;
  throw InputError(
      fmt::format("--names has {} names, but there are {} inputs", function.input_names.size(), function.inputs()));
}

Json count_of(const std::optional<Cubes>& cubes) { return cubes ? Json(cubes->size()) : Json(); }

std::string summary(const Minimized& result) {
  const std::string terms = fmt::format("{} term{}", result.cover.size(), result.cover.size() == 1 ? "" : "s");
  if (!result.proved()) {
    return fmt::format("{}, not proved minimal: at least {} are needed", terms, result.lower_bound);
  }
  if (!result.primes || !result.essential) return terms + ", proved minimal";
  return fmt::format("{}, proved minimal; primes: {}, essential: {}", terms, result.primes->size(),
                     result.essential->size());
}

void print_terms(const MinimizeArgs& args, const LogicFunction& function, const Cubes& terms, Json* facts) {
  if (args.output) (args.formula ? io::write_formula : io::write_pla)(*args.output, function, terms);
  if (facts == nullptr && args.output) return;
  if (facts == nullptr) {
    const std::string text = args.formula ? formula(function, terms) : io::pla_text(function, terms);
    return print_line(std::string_view(text).substr(0, text.size() - 1));
  }
  if (args.formula) (*facts)["formula"] = formula(function, terms);
  if (!args.output) {
    Json& listed = (*facts)["cubes"] = Json::array();
    for (std::size_t k = 0; k < terms.size(); ++k) listed.push_back(terms.input_text(k) + ' ' + terms.output_text(k));
  }
  print_json(*facts);
}

int run(const CommonArgs& common, MinimizeArgs args) {
  if (args.output) io::check_writable(*args.output);
  if (common.device != "auto") args.options.device = open_device(common);
  const LogicFunction function = with_status("reading", [&] { return function_of(args); });
  // Refuses, before the work, names that a PLA cannot hold.
  if (!args.formula) static_cast<void>(io::pla_text(function, Cubes(function.inputs(), function.outputs())));
  Json facts{{"inputs", function.inputs()}, {"outputs", function.outputs()}};
  if (!function.inverted.empty()) facts["inverted"] = function.inverted;

  const auto start = std::chrono::steady_clock::now();
  Minimized result;
  try {
    const StatusLine status(args.show == Show::primes ? "finding the primes" : "minimising");
    if (args.show == Show::primes) {
      result.primes = primes(function, args.options);
    } else {
      result = minimize(function, args.options);
      if (args.show == Show::essential && !result.essential && result.proved() &&
          args.options.method == PrimeMethod::automatic) {
        args.options.method = PrimeMethod::cubes;  // which insists on the primes
        result = minimize(function, args.options);
      }
      facts.update({{"terms", result.cover.size()},
                    {"literals", result.cover.literals()},
                    {"lower_bound", result.lower_bound},
                    {"proved", result.proved()},
                    {"essential", count_of(result.essential)}});
    }
  } catch (const InputError& error) {
    throw InputError(args.file ? fmt::format("{}: {}", *args.file, error.what()) : error.what());
  } catch (const DeviceError&) {
    throw;
  } catch (const Error& error) {
    print_note(error.what());
    return exit_no_answer;
  }
  facts["primes"] = count_of(result.primes);
  facts["ms"] = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();

  if (args.show == Show::essential && !result.essential) {
    print_note("there were too many primes to find the essential ones in the time limit");
    return exit_no_answer;
  }
  const Cubes& shown = args.show == Show::cover    ? result.cover
                       : args.show == Show::primes ? *result.primes
                                                   : *result.essential;
  print_terms(args, function, shown, common.json ? &facts : nullptr);
  if (!common.json && args.show == Show::cover) print_note(summary(result));
  return exit_done;
}

}  // namespace

void add_minimize_command(CommandLine& line) {
  const auto args = std::make_shared<MinimizeArgs>();
  CLI::App& app = line.add("minimize", "Find a sum of products with the fewest terms",
                           [=](const CommonArgs& common) { return run(common, *args); });
  CLI::Option* file =
      app.add_option("F", args->file, "The function as an Espresso PLA, with or without gzip")->type_name("FILE");
  CLI::Option* inputs =
      add_count(app, "--inputs", args->inputs, 0, "The number of inputs, for --minterms", 63)->excludes(file);
  CLI::Option* minterms =
      app.add_option("--minterms", args->minterms, "Where the function is 1; the first input is the highest bit")
          ->type_name("0,2,3")
          ->needs(inputs);
  app.add_option("--dont-care", args->dont_care, "Minterms at which it may be anything")
      ->type_name("1,5")
      ->needs(minterms);
  app.add_option("--names", args->names, "Names for the inputs")->type_name("a,b,c")->allow_extra_args(false);
  add_choice(app, "--show", args->show, std::array{Show::cover, Show::primes, Show::essential}, "Which terms to print");
  app.add_flag("--formula", args->formula, "Print formulas, not a PLA");
  app.add_option("-o,--output", args->output, "Write to a file")->type_name("FILE");
  app.add_option("--time-limit", args->options.time_limit, "When to settle for the best cover so far; may be inf")
      ->type_name("SECONDS")
      ->default_str(fmt::to_string(args->options.time_limit));
  add_choice(app, "--method", args->options.method,
             std::array{PrimeMethod::automatic, PrimeMethod::table, PrimeMethod::cubes}, "How to find the primes");
}

}  // namespace roost::cli
