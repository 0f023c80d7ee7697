#include "team.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "print.hpp"

namespace roost::cli {

namespace {

// MPI has no way to ask this without starting it.
Ranks launched_ranks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    const char* count = std::getenv(name);
    if (count != nullptr && std::string_view(count) != "1") return Ranks::load_mpi(nullptr);
  }
  return {};
}

}  // namespace

Team::Team(const CommonArgs& common)
    : ranks(launched_ranks()), opened(std::async(std::launch::async, [&team = ranks, common] {
        return team.size() > 1 && common.device == "auto" ? team.device() : open_device(common);
      })) {
  if (common.names_device) opened.get();  // a slip in its name is told at once
  if (ranks.rank() > 0) print_nothing();
}

std::string Team::place() const {
  return ranks.size() > 1 ? fmt::format("{} ranks on {}", ranks.size(), device().name()) : device().name();
}

}  // namespace roost::cli
