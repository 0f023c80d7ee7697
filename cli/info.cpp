#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "print.hpp"
#include "roost/io.hpp"
#include "status_line.hpp"

namespace roost::cli {

namespace {

// A matrix that cannot be solved can still be described, so the reason becomes one of the facts.
void add_plan(Json& facts, const io::MatrixData& data, const Device& device) {
  try {
    const Plan plan = Solver(io::to_matrix(data, device)).plan();
    facts["method"] = name(plan.method);
    facts["renumbered"] = plan.renumbered;
    facts["unknowns_per_node"] = plan.unknowns_per_node;
    facts["floating_pieces"] = plan.floating_pieces;
    facts["levels"] = Json::array();
    for (const LevelSize& level : plan.levels) {
      facts["levels"].push_back({{"rows", level.rows}, {"entries", level.entries}});
    }
  } catch (const DeviceError&) {
    throw;
  } catch (const Error& error) {
    facts["message"] = error.what();
  }
}

Json examine(const std::string& path, const Device& device) {
  StatusLine status("reading " + path);
  const io::MatrixData data = io::read_matrix(path);
  status.set("examining " + path);
  const io::Summary summary = io::summarize(data, device);
  Json facts{{"file", path},
             {"rows", data.rows},
             {"cols", data.cols},
             {"entries", summary.entries},
             {"field", name(data.field)},
             {"stored_as", name(data.symmetry)},
             {"symmetry", name(summary.symmetry)},
             {"sum_real", summary.sum_real},
             {"sum_abs", summary.sum_abs},
             {"device", device.name()}};
  if (data.rows == data.cols) {
    add_plan(facts, data, device);
  } else {
    facts["message"] = "only a square matrix can be solved";
  }
  return facts;
}

void print_facts(const Json& facts) {
  const auto print_fact = [](const std::string& key, const std::string& text) {
    print_line(fmt::format("{:<17} {}", key, text));
  };
  for (const auto& fact : facts.items()) {
    const Json& value = fact.value();
    if (!value.is_array()) {
      print_fact(fact.key(), value.is_string() ? value.get<std::string>() : value.dump());
      continue;
    }
    for (int number = 0; const Json& level : value) {
      print_fact(fmt::format("level {}", number++),
                 fmt::format("{} rows, {} entries", level["rows"].dump(), level["entries"].dump()));
    }
  }
}

}  // namespace

int info(const CommonArgs& common, const std::string& path) {
  const Json facts = examine(path, open_device(for_matrix(common, path)));
  if (common.json) {
    print_json(facts);
  } else {
    print_facts(facts);
  }
  return exit_done;
}

}  // namespace roost::cli
