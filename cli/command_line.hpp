// The parser that subcommands add themselves to, and the kinds of option that they share.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "commands.hpp"

namespace roost::cli {

class CommandLine {
 public:
  /// Does a subcommand's work. Returns the exit status, or throws on bad input.
  using Action = std::function<int(const CommonArgs&)>;

  CommandLine();

  /// Adds a subcommand with the common options. The action must own what the subcommand's options write to.
  CLI::App& add(const std::string& word, const std::string& help, Action action);
  /// The same for one that runs on the CPU unless --device is given, as it would end before a GPU had started.
  CLI::App& add_brief(const std::string& word, const std::string& help, const Action& action);
  /// Parses the arguments and runs the subcommand that they name.
  int run(int argc, char** argv);

 private:
  CLI::App& with_common_options(CLI::App& app);

  CLI::App app_;
  CommonArgs common_;
  std::vector<std::pair<const CLI::App*, Action>> actions_;
};

void add_solver_commands(CommandLine& line);
void add_sampling_commands(CommandLine& line);
void add_circle_command(CommandLine& line);
void add_compare_command(CommandLine& line);
void add_minimize_command(CommandLine& line);

/// An option that takes the name of one of these enumerators.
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

/// An option that takes a whole number up to `most`. CLI11 would read 010 as octal, and would not take 1e3.
template <class Count = int, class Target>
CLI::Option* add_count(CLI::App& app, const std::string& option, Target& count, int least, const std::string& help,
                       double most = std::numeric_limits<int>::max() - 1) {
  const auto take = [&count, option, least, most](double number) {
    if (number != std::floor(number) || number < least || number > most) {
      throw CLI::ValidationError(option, fmt::format("{} is not a whole number from {} to {}", number, least, most));
    }
    count = static_cast<Count>(number);
  };
  return app.add_option_function<double>(option, take, help)->type_name("N");
}

}  // namespace roost::cli
