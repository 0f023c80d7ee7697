// roost sample and roost graph.
#include <charconv>

#include "command_line.hpp"
#include "roost/index_files.hpp"
#include "roost/io.hpp"
#include "roost/sampler.hpp"
#include "status_line.hpp"

namespace roost::cli {

namespace {

struct RandomArgs {
  std::optional<std::uint64_t> seed;
  std::optional<std::string> column, output;
};

struct SampleArgs : RandomArgs {
  std::string weights;
  std::int64_t count = 1;
  bool distinct = false;
};

struct GraphArgs : RandomArgs {
  std::optional<std::int64_t> nodes, links;
  std::optional<std::string> start, fitness, degrees, laplacian;
  double exponent = 1, offset = 0;
  bool repeats = false;
};

/// Those that --device names, with commas between them.
std::vector<Device> open_devices(const CommonArgs& common) {
  std::vector<Device> list;
  for (const std::string& word : CLI::detail::split(common.device, ',')) list.push_back(open_device({.device = word}));
  return list;
}

io::IndexFile open_output(const RandomArgs& args, io::IndexFile::Shape shape) {
  if (args.output) return {*args.output, shape};
  return {stdout, shape};
}

io::Table read_weights(const std::string& path, const RandomArgs& args, std::string_view usual) {
  return with_status("reading " + path, [&] { return io::read_weights(path, args.column, usual); });
}

int sample(const CommonArgs& common, const SampleArgs& args) {
  const std::vector<Device> devices = open_devices(common);
  io::IndexFile out = open_output(args, {.rows = args.count, .json = common.json});
  Sampler sampler(read_weights(args.weights, args, "weight").numbers(), {.seed = args.seed}, devices);
  if (args.distinct) {
    out.write(sampler.draw_distinct(args.count));
  } else {
    std::vector<int> batch;
    for (std::int64_t left = args.count; left > 0; left -= std::ssize(batch)) {
      batch.resize(std::min<std::int64_t>(left, 1 << 22));
      sampler.draw(batch);
      out.write(batch);
    }
  }
  out.finish();
  return exit_done;
}

Graph generate(const GraphArgs& args, const std::vector<Device>& devices) {
  if (args.degrees)
    return chung_lu(read_weights(*args.degrees, args, "degree").numbers(), {.seed = args.seed}, devices);
  if (!args.nodes || !args.links) throw InputError("give --nodes and --links, or else --degrees");
  GrowthOptions options{.seed = args.seed, .exponent = args.exponent, .offset = args.offset, .simple = !args.repeats};
  const EdgeList start = args.start ? io::read_edges(*args.start) : EdgeList();
  if (args.start) options.start = {start.source, start.target};
  const io::Table fitness = args.fitness ? read_weights(*args.fitness, args, "fitness") : io::Table();
  options.fitness = fitness.numbers();
  return with_status("growing the graph",
                     [&] { return preferential_attachment(*args.nodes, *args.links, options, devices); });
}

void write_laplacian(const std::string& path, const Graph& graph) {
  const HostCsr L = graph.laplacian().to_csr();
  io::MatrixData lower{{path, L.rows, L.cols, io::Field::real, io::Symmetry::symmetric}};
  for (int i = 0; i < L.rows; ++i) {
    for (int p = L.row_start[i]; p < L.row_start[i + 1] && L.column[p] <= i; ++p) {
      lower.row.push_back(i);
      lower.column.push_back(L.column[p]);
      lower.real.push_back(L.value[p]);
    }
  }
  io::write_matrix(path, lower);
}

int graph(const CommonArgs& common, const GraphArgs& args) {
  if (args.output) io::check_writable(*args.output);
  if (args.laplacian) io::check_writable(*args.laplacian);
  const std::vector<Device> devices = open_devices(common);
  const Graph made = generate(args, devices);
  if (args.laplacian) {
    const StatusLine status("writing " + *args.laplacian);
    write_laplacian(*args.laplacian, made);
    if (!args.output) return exit_done;
  }
  io::IndexFile out = open_output(args, {.rows = made.size(), .pairs = true, .json = common.json});
  if (std::ranges::any_of(devices, &Device::is_gpu)) {
    const EdgeList edges = made.edges();
    out.write(edges.source, edges.target);
  } else {
    for (const GraphPart& part : made.parts()) out.write(part.source, part.target);
  }
  out.finish();
  return exit_done;
}

void add_random_options(CLI::App& app, RandomArgs& args, const std::string& results) {
  const auto take_seed = [&args](const std::string& word) {
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, args.seed.emplace());
    if (stop != end || error != std::errc()) {
      throw CLI::ValidationError("--seed", word + " is not a whole number from 0 to 2^64 - 1");
    }
  };
  app.add_option_function<std::string>("--seed", take_seed, "Gives the same result each time, on any device")
      ->type_name("S");
  app.add_option("--column", args.column, "The column to read from a table, by its name or counted from 1")
      ->type_name("NAME");
  app.add_option("-o,--output", args.output, "Write the " + results + " to a file: text, .csv or .npy")
      ->type_name("FILE");
  app.get_option("--device")->description("Where to work; a list with commas shares the work out");
}

void add_sample(CommandLine& line) {
  const auto args = std::make_shared<SampleArgs>();
  CLI::App& app =
      line.add_brief("sample", "Draw items in proportion to their weights; prints an index per line, from 0",
                     [=](const CommonArgs& common) { return sample(common, *args); });
  app.add_option("WEIGHTS", args->weights, "A list or table of weights: text, CSV or .npy")
      ->required()
      ->type_name("FILE");
  add_count<std::int64_t>(app, "-n,--draws", args->count, 0, "The number of draws", 1e15)->default_str("1");
  app.add_flag("--distinct", args->distinct, "Draw without replacement");
  add_random_options(app, *args, "indices");
}

void add_graph(CommandLine& line) {
  const auto args = std::make_shared<GraphArgs>();
  CLI::App& app = line.add_brief("graph", "Make a random graph; prints an edge per line, with nodes counted from 0",
                                 [=](const CommonArgs& common) { return graph(common, *args); });
  const std::array growth{
      add_count(app, "--nodes", args->nodes, 1, "Grow to this many nodes by preferential attachment"),
      add_count(app, "--links", args->links, 1, "The edges that each new node brings"),
      app.add_option("--start", args->start, "Grow from this edge list, not from a complete graph")->type_name("FILE"),
      app.add_option("--exponent", args->exponent, "A node attracts as fitness * (degree^exponent + offset)")
          ->default_str("1"),
      app.add_option("--offset", args->offset, "See --exponent")->default_str("0"),
      app.add_option("--fitness", args->fitness, "A number for each node; see --exponent")->type_name("FILE"),
      app.add_flag("--repeats", args->repeats, "Let a new node link to the same node twice")};
  CLI::Option* degrees =
      app.add_option("--degrees", args->degrees, "Do not grow, but join nodes of these expected degrees (Chung-Lu)")
          ->type_name("FILE");
  for (CLI::Option* option : growth) degrees->excludes(option);
  app.add_option("--laplacian", args->laplacian, "Write the Laplacian as Matrix Market, and print nothing")
      ->type_name("FILE");
  add_random_options(app, *args, "edges");
}

}  // namespace

void add_sampling_commands(CommandLine& line) {
  add_sample(line);
  add_graph(line);
}

}  // namespace roost::cli
