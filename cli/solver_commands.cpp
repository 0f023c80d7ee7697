// The options of solve, demo and info.
#include "command_line.hpp"

namespace roost::cli {

namespace {

constexpr std::array all_methods{Method::automatic, Method::iterative, Method::cg,
                                 Method::bicgstab,  Method::gmres,     Method::direct};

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

}  // namespace

void add_solver_commands(CommandLine& line) {
  const std::string matrix_help = "The matrix: Matrix Market, .npz or .npy, with or without gzip";

  const auto series = std::make_shared<SeriesArgs>();

  const auto solve_args = std::make_shared<SolveArgs>();
  CLI::App& solve_app = line.add("solve", "Solve A x = b, and again after each file of changes",
                                 [=](const CommonArgs& common) { return solve(common, *series, *solve_args); });
  solve_app.add_option("A", solve_args->matrix, matrix_help)->required()->type_name("FILE");
  solve_app.add_option("b", solve_args->rhs, "Right-hand sides: Matrix Market, .npy or text; ones by default")
      ->type_name("FILE");
  solve_app.add_option("--update", solve_args->updates, "New values by coordinate; give it once for each file")
      ->allow_extra_args(false)
      ->type_name("FILE");
  solve_app.add_option("-o,--output", solve_args->output, "Write x, a column per solve: .mtx, .npy, .txt or .csv")
      ->type_name("FILE");
  CLI::Option* coordinates =
      solve_app
          .add_option("--coordinates", solve_args->coordinates, "For elasticity: a row of x, y and z for each node")
          ->type_name("FILE");
  solve_app.add_option("--near-null", solve_args->near_null, "Vectors that A nearly annihilates, as columns")
      ->type_name("FILE")
      ->excludes(coordinates);
  add_count(solve_app, "--unknowns-per-node", series->solver.unknowns_per_node, 1, "By default found from the pattern",
            max_unknowns_per_node)
      ->excludes(coordinates);
  solve_app.add_flag("--project-rhs", series->solver.project_rhs,
                     "Take b's mean out of it on each piece whose rows sum to zero");
  add_series_options(solve_app, *series);

  const auto demo_args = std::make_shared<DemoArgs>();
  CLI::App& demo_app = line.add("demo", "Solve a generated problem while 1% of its values change at each step",
                                [=](const CommonArgs& common) { return demo(common, *series, *demo_args); });
  add_choice(demo_app, "workload", demo_args->kind, workloads::all_kinds, "The problem");
  add_count(demo_app, "--side", demo_args->side, 1,
            "Cells a side; by default 5 to 10 million rows on a GPU, else 1 million");
  add_count(demo_app, "--steps", demo_args->steps, 0, "Solves after the first")
      ->default_str(fmt::to_string(demo_args->steps));
  add_series_options(demo_app, *series);

  const auto info_path = std::make_shared<std::string>();
  CLI::App& info_app = line.add("info", "Describe a matrix, and how it would be solved",
                                [=](const CommonArgs& common) { return info(common, *info_path); });
  info_app.add_option("A", *info_path, matrix_help)->required()->type_name("FILE");
}

}  // namespace roost::cli
