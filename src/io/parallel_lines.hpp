// Parses the lines of a file on all threads. Each thread in turn reads a block, parses it while the others read theirs,
// and hands it over in the file's order.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <string>
#include <string_view>

#include "io/input_file.hpp"
#include "io/words.hpp"

namespace roost::io {

namespace detail {

/// Calls `visit` on each line that is not blank or a comment. `lines` counts all lines, up to the one that throws.
template <class Visit>
void visit_lines(std::string_view block, std::int64_t& lines, const Visit& visit) {
  while (!block.empty()) {
    const std::string_view line = block.substr(0, block.find('\n'));
    block.remove_prefix(std::min(line.size() + 1, block.size()));
    ++lines;
    if (!Words(line).done()) visit(line);
  }
}

}  // namespace detail

/// Feeds the rest of `input` to a parser that has
///   Part                         the result of some lines, with clear()
///   parse(line, part) const      adds a line to a part, on any thread, or throws BadLine
///   append(part)                 takes the next part, or throws BadLine and stays as it was
/// The error that is reported is always the first in the file.
template <class Parser>
void parse_lines(InputFile& input, Parser& parser) {
  using Part = typename Parser::Part;
  std::int64_t lines_taken = input.line();
  // Goes through a faulty block again, a line at a time, to find the line to blame.
  const auto replay = [&](std::string_view block) {
    try {
      detail::visit_lines(block, lines_taken, [&](std::string_view line) {
        Part part;
        parser.parse(line, part);
        parser.append(part);
      });
    } catch (const BadLine& bad) {
      bad.report(input.name(), lines_taken);
    }
  };

  std::mutex reading;
  int blocks_read = 0;
  std::atomic<int> blocks_taken = 0;
  std::atomic<bool> stop = false;
  std::exception_ptr first_error;
#pragma omp parallel if (!input.all_buffered())
  {
    std::string block;
    Part part;
    while (!stop) {
      int turn = 0;
      std::int64_t lines = 0;
      std::exception_ptr error;
      try {
        {
          const std::scoped_lock lock(reading);
          turn = blocks_read++;
          if (!input.next_lines(block)) stop = true;
        }
        part.clear();
        detail::visit_lines(block, lines, [&](std::string_view line) { parser.parse(line, part); });
      } catch (...) {
        error = std::current_exception();
      }
      for (int taken = blocks_taken; taken != turn; taken = blocks_taken) blocks_taken.wait(taken);
      try {
        try {
          if (first_error || error) std::rethrow_exception(first_error ? first_error : error);
          parser.append(part);
          lines_taken += lines;
        } catch (const BadLine&) {
          replay(block);
        }
      } catch (...) {
        first_error = std::current_exception();
        stop = true;
      }
      ++blocks_taken;
      blocks_taken.notify_all();
    }
  }
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace roost::io
