// The roost command: reads the arguments, and turns errors into messages and exit statuses.
#include <cstdio>

#include "command_line.hpp"

namespace roost::cli {

CommandLine::CommandLine() : app_("Solves a sparse system, changes some of its values, and solves again.", "roost") {
  app_.set_version_flag("--version", "roost " ROOST_VERSION);
  app_.require_subcommand(0, 1);
  app_.footer("Exit status: 0 done, 1 no answer, 2 bad input or usage. 'roost SUBCOMMAND --help' lists its options.");
  with_common_options(app_);
}

CLI::App& CommandLine::with_common_options(CLI::App& app) {
  app.add_option("--device", common_.device, "Where to work; auto is the first GPU, or else the CPU")
      ->type_name("auto|cpu|cuda[:N]");
  app.add_flag("--json", common_.json, "Print a JSON object per line");
  return app;
}

CLI::App& CommandLine::add(const std::string& word, const std::string& help, Action action) {
  CLI::App& command = with_common_options(*app_.add_subcommand(word, help)->footer(""));
  actions_.emplace_back(&command, std::move(action));
  return command;
}

CLI::App& CommandLine::add_brief(const std::string& word, const std::string& help, const Action& action) {
  CLI::App& command = add(word, help, [action](const CommonArgs& common) { return action(for_brief_work(common)); });
  command.get_option("--device")->default_str("cpu");
  return command;
}

int CommandLine::run(int argc, char** argv) {
  try {
    app_.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? exit_done : exit_bad_input;
  }
  for (const auto& [command, action] : actions_) {
    if (!command->parsed()) continue;
    common_.names_device = app_.count("--device") + command->count("--device") > 0;
    return action(common_);
  }
  std::fputs(app_.help().c_str(), stderr);
  return exit_bad_input;
}

}  // namespace roost::cli

int main(int argc, char** argv) {
  using namespace roost::cli;
  try {
    CommandLine line;
    add_solver_commands(line);
    add_sampling_commands(line);
    add_circle_command(line);
    add_compare_command(line);
    add_minimize_command(line);
    line.add("devices", "List the devices that can be used, or say why not", list_devices);
    return line.run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("roost: the host has too little memory for this input\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "roost: %s\n", error.what());
  }
  return exit_bad_input;
}
