// The roost command: reads the arguments, and turns errors into messages and exit statuses.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>

#include "commands.hpp"

namespace roost::cli {

namespace {

constexpr std::array all_methods{Method::automatic, Method::cg, Method::bicgstab, Method::gmres, Method::direct};

// An option that takes the name of one of these enumerators.
template <class Enum, std::size_t Count>
void add_choice(CLI::App& app, const std::string& option, Enum& chosen, const std::array<Enum, Count>& choices,
                const std::string& help) {
  std::vector<std::string> names;
  names.reserve(Count);
  for (const Enum choice : choices) names.emplace_back(name(choice));
  const auto choose = [&chosen, choices, names](const std::string& word) {
    chosen = choices.at(std::ranges::find(names, word) - names.begin());
  };
  app.add_option_function<std::string>(option, choose, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->default_str(std::string(name(chosen)));
}

// CLI11 would read 010 as octal, and would not take 1e3.
template <class Target>
CLI::Option* add_count(CLI::App& app, const std::string& option, Target& count, int least, const std::string& help) {
  const auto take = [&count, option, least](double number) {
    constexpr int most = std::numeric_limits<int>::max() - 1;
    if (number != std::floor(number) || number < least || number > most) {
      throw CLI::ValidationError(option, fmt::format("{} is not a whole number from {} to {}", number, least, most));
    }
    count = static_cast<int>(number);
  };
  return app.add_option_function<double>(option, take, help)->type_name("N");
}

CLI::App& add_common_options(CLI::App& app, CommonArgs& args) {
  app.add_option("--device", args.device, "Where to work; auto is the first GPU, or else the CPU")
      ->type_name("auto|cpu|cuda[:N]");
  app.add_flag("--json", args.json, "Print a JSON object per line");
  return app;
}

void add_series_options(CLI::App& app, SeriesArgs& args) {
  const auto take_tolerance = [&args](double tolerance) {
    const bool in_range = tolerance > 0 && tolerance < 1;
    if (!in_range) throw CLI::ValidationError("--tol", fmt::format("{} is not between 0 and 1", tolerance));
    args.solver.tolerance = tolerance;
  };
  app.add_option_function<double>("--tol", take_tolerance, "The relative residual to reach")
      ->default_str(fmt::to_string(args.solver.tolerance));
  add_count(app, "--max-iterations", args.solver.max_iterations, 1, "The most iterations for one solve")
      ->default_str(fmt::to_string(args.solver.max_iterations));
  add_choice(app, "--method", args.solver.method, all_methods, "How to solve");
  app.add_flag("--transpose", args.transpose, "Solve with the transpose of the matrix");
  app.add_option("--plot", args.plot, "Draw the residual at each iteration as SVG")->type_name("FILE");
}

int run(int argc, char** argv) {
  CommonArgs common;
  SeriesArgs series;
  CLI::App app("Solves a sparse system, changes some of its values, and solves again.", "roost");
  app.set_version_flag("--version", "roost " ROOST_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Exit status: 0 done, 1 no answer, 2 bad input or usage. 'roost SUBCOMMAND --help' lists its options.");
  add_common_options(app, common);
  const auto add_command = [&](const std::string& word, const std::string& help) -> CLI::App& {
    return add_common_options(*app.add_subcommand(word, help)->footer(""), common);
  };
  const std::string matrix_help = "The matrix: Matrix Market, .npz or .npy, with or without gzip";

  SolveArgs solve_args;
  CLI::App& solve_app = add_command("solve", "Solve A x = b, and again after each file of changes");
  solve_app.add_option("A", solve_args.matrix, matrix_help)->required()->type_name("FILE");
  solve_app.add_option("b", solve_args.rhs, "Right-hand sides: Matrix Market, .npy or text; ones by default")
      ->type_name("FILE");
  solve_app.add_option("--update", solve_args.updates, "New values by coordinate; give it once for each file")
      ->allow_extra_args(false)
      ->type_name("FILE");
  solve_app.add_option("-o,--output", solve_args.output, "Write x, a column per solve: .mtx, .npy, .txt or .csv")
      ->type_name("FILE");
  add_series_options(solve_app, series);

  DemoArgs demo_args;
  CLI::App& demo_app = add_command("demo", "Solve a generated problem while 1% of its values change at each step");
  add_choice(demo_app, "workload", demo_args.kind, workloads::all_kinds, "The problem");
  add_count(demo_app, "--side", demo_args.side, 1,
            "Cells a side; by default 5 to 10 million rows on a GPU, else 1 million");
  add_count(demo_app, "--steps", demo_args.steps, 0, "Solves after the first")
      ->default_str(fmt::to_string(demo_args.steps));
  add_series_options(demo_app, series);

  std::string info_path;
  CLI::App& info_app = add_command("info", "Describe a matrix, and how it would be solved");
  info_app.add_option("A", info_path, matrix_help)->required()->type_name("FILE");

  const CLI::App& devices_app = add_command("devices", "List the devices that can be used, or say why not");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_done : exit_bad_input;
  }
  if (solve_app.parsed()) return solve(common, series, solve_args);
  if (demo_app.parsed()) return demo(common, series, demo_args);
  if (info_app.parsed()) return info(common, info_path);
  if (devices_app.parsed()) return list_devices(common);
  std::fputs(app.help().c_str(), stderr);
  return exit_bad_input;
}

}  // namespace

}  // namespace roost::cli

int main(int argc, char** argv) {
  try {
    return roost::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("roost: the host has too little memory for this input\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "roost: %s\n", error.what());
  }
  return roost::cli::exit_bad_input;
}
