// Runs the programs that were built, as a user would.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace roost::test {

using Args = std::vector<std::string>;

inline std::string beside_tests(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

inline std::string cli_path() {
  const char* named = std::getenv("ROOST_CLI");
  return named != nullptr ? named : beside_tests("roost");
}

struct Outcome {
  int status = 0;  ///< minus the signal, if one ended it
  std::string out, err;

  [[nodiscard]] std::vector<nlohmann::json> objects() const {
    std::vector<nlohmann::json> parsed;
    for (const std::string& line : split(out, '\n')) parsed.push_back(nlohmann::json::parse(line));
    return parsed;
  }
};

class Process {
 public:
  Process(std::string program, Args args) {
    std::vector<char*> argv{program.data()};
    for (std::string& arg : args) argv.push_back(arg.data());
    argv.push_back(nullptr);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, scratch_.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, scratch_.write("err", "").c_str(), O_WRONLY, 0);
    const auto previous = std::signal(SIGINT, SIG_DFL);  // a test run in the background would pass on "ignore"
    const int error = posix_spawn(&id_, program.c_str(), &files, nullptr, argv.data(), environ);
    std::signal(SIGINT, previous);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) throw std::runtime_error("cannot run " + program + "; set ROOST_CLI");
  }

  /// Presses Ctrl-C as soon as there is some output, or a message.
  void interrupt_after_output() {
    while (read_file(scratch_.path("out")).empty() && read_file(scratch_.path("err")).empty()) usleep(1000);
    kill(id_, SIGINT);
  }

  Outcome wait() {
    int status = 0;
    waitpid(id_, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(scratch_.path("out")),
            read_file(scratch_.path("err"))};
  }

 private:
  Scratch scratch_;
  pid_t id_ = 0;
};

inline Outcome run_roost(const Args& args) { return Process(cli_path(), args).wait(); }

inline testing::AssertionResult is_bad_input(const Outcome& outcome, std::initializer_list<std::string_view> parts) {
  if (outcome.status != 2) return testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.err;
  return mentions(outcome.err, parts);
}

}  // namespace roost::test
