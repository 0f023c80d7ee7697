// Puts what happened in a solve into its report.
#pragma once

#include "runtime/stopwatch.hpp"
#include "solve/iteration.hpp"

namespace roost::detail {

/// Adds to the message, unless it says that already.
void note(Report& report, const std::string& event);
void note_preparation(Report& report, Preparation preparation, const Stopwatch& watch);
/// Takes in one batch.
void summarise(const Run& run, Outcome outcome, bool chosen_freely, Report& report);

}  // namespace roost::detail
