#include "stopping_rule.hpp"

#include <algorithm>
#include <cmath>

namespace roost::amgx {

StoppingRule::StoppingRule(const Config& config, bool single_precision) {
  const std::string scope = config.main_scope();
  const auto flag = [&](const char* name) { return config.number(scope, name, 0) != 0; };
  max_iterations = static_cast<int>(std::min(config.number(scope, "max_iters", 100), 1e9));
  is_monitored = flag("monitor_residual");
  keeps_history = is_monitored && flag("store_res_history");
  prints = flag("print_solve_stats");
  is_scalar_ = flag("use_scalar_norm");

  const std::string norm = config.word(scope, "norm", "L2");
  if (norm != "L1" && norm != "L2" && norm != "LMAX") {
    throw Refusal(AMGX_RC_BAD_CONFIGURATION, fmt::format("norm is '{}', but must be L1, L2 or LMAX", norm));
  }
  norm_ = norm == "L1" ? &Norms::l1 : norm == "L2" ? &Norms::l2 : &Norms::max;

  const double tolerance = config.number(scope, "tolerance", 1e-12);
  const double least_ratio = single_precision ? 1e-6 : 1e-12;
  std::string mode = config.word(scope, "convergence", "ABSOLUTE");
  if (mode.ends_with("_CORE")) mode.resize(mode.rfind('_'));
  if (mode == "ABSOLUTE") {
    absolute_ = tolerance;
  } else if (mode == "RELATIVE_INI" || mode == "RELATIVE_MAX") {
    // The first residual is at most the largest, so this meets either.
    relative_ = std::max(tolerance, least_ratio);
  } else if (mode == "COMBINED_REL_INI_ABS") {
    absolute_ = tolerance;
    relative_ = std::max(config.number(scope, "alt_rel_tolerance", 1e-12), least_ratio);
  } else {
    throw Refusal(
        AMGX_RC_BAD_CONFIGURATION,
        fmt::format("convergence is '{}', but must be ABSOLUTE, RELATIVE_INI, RELATIVE_MAX or COMBINED_REL_INI_ABS",
                    mode));
  }
  // AmgX would run all max_iters. Past this point they would change nothing.
  if (!is_monitored) absolute_ = 0, relative_ = least_ratio / 100;
}

double StoppingRule::fall_needed(const std::vector<Norms>& now, const std::vector<Norms>& start) const {
  const double largest = norm(std::ranges::max(start, {}, norm_));
  double fall = HUGE_VAL;
  for (std::size_t k = 0; k < now.size(); ++k) {
    // A component that starts at zero cannot fall, so it is held to the others' measure.
    const double target = std::max(absolute_, relative_ * (norm(start[k]) > 0 ? norm(start[k]) : largest));
    if (norm(now[k]) > 0) fall = std::min(fall, target / norm(now[k]));
  }
  return fall;
}

}  // namespace roost::amgx
