#include <bit>
#include <cmath>
#include <numeric>

#include "logic/brute_force.hpp"
#include "logic/cover.hpp"
#include "roost/pla.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Ints = std::vector<int>;
using Spelt = std::multiset<std::string>;
constexpr double no_limit = std::numeric_limits<double>::infinity();

class Minimize : public OnDevice {
 protected:
  MinimizeOptions by(PrimeMethod method) { return {.time_limit = no_limit, .method = method, .device = device()}; }

  /// Both methods must agree.
  Minimized minimum(const LogicFunction& function, std::size_t terms) {
    Minimized result = minimize(function, by(PrimeMethod::table));
    const Minimized other = minimize(function, by(PrimeMethod::cubes));
    for (const Minimized* each : {&std::as_const(result), &other}) {
      EXPECT_EQ(each->cover.size(), terms);
      EXPECT_TRUE(each->proved());
      EXPECT_TRUE(covers(each->cover, function));
    }
    EXPECT_EQ(spelt(*result.primes), spelt(*other.primes));
    return result;
  }
};
ROOST_ON_EACH_DEVICE(Minimize);

TEST_P(Minimize, FiveInputsHaveEightPrimesAndNeedSix) {
  const Minimized result = minimum(from_minterms(5, Ints{0, 2, 3, 8, 10, 14, 15, 22, 24, 27, 31}), 6);
  EXPECT_EQ(spelt(*result.primes),
            (Spelt{"0-0-0 1", "0001- 1", "-1000 1", "01-10 1", "0111- 1", "-1111 1", "10110 1", "11-11 1"}));
  EXPECT_EQ(spelt(*result.essential), (Spelt{"0-0-0 1", "0001- 1", "-1000 1", "10110 1", "11-11 1"}));
}

TEST_P(Minimize, Constants) {
  for (const int inputs : {0, 1, 3, 8}) {
    Ints all(1 << inputs);
    std::iota(all.begin(), all.end(), 0);
    const Spelt everywhere{std::string(inputs, '-') + " 1"};
    EXPECT_TRUE(minimum(from_minterms(inputs, {}), 0).primes->empty());
    EXPECT_EQ(spelt(minimum(from_minterms(inputs, all), 1).cover), everywhere);
    EXPECT_EQ(spelt(*minimum(from_minterms(inputs, {}, all), 0).primes), everywhere);
    minimum(from_minterms(inputs, all, all), 0);
  }
}

TEST_P(Minimize, ParityKeepsEveryMinterm) {
  Ints odd;
  for (unsigned k = 0; k < 1024; ++k) {
    if (std::popcount(k) % 2 == 1) odd.push_back(static_cast<int>(k));
  }
  EXPECT_EQ(minimum(from_minterms(10, odd), 512).essential->size(), 512U);
}

TEST_P(Minimize, ASymmetricFunctionNeedsATermForEachOfItsLightestMinterms) {
  Ints four_to_seven;
  for (unsigned k = 0; k < 1024; ++k) {
    if (std::popcount(k) >= 4 && std::popcount(k) <= 7) four_to_seven.push_back(static_cast<int>(k));
  }
  minimum(from_minterms(10, four_to_seven), 210);
}

TEST_P(Minimize, ACyclicCoverHasNoEssentialPrime) {
  const Minimized result = minimum(from_minterms(3, Ints{0, 1, 2, 5, 6, 7}), 3);
  EXPECT_EQ(result.primes->size(), 6U);
  EXPECT_TRUE(result.essential->empty());
}

TEST_P(Minimize, RandomFunctionsAgreeWithBruteForce) {
  std::mt19937 random(1);
  for (int round = 0; round < 240; ++round) {
    SCOPED_TRACE(round);
    const int inputs = 1 + round % 6;
    const LogicFunction function =
        random_function(random, inputs, 1 + round / 6 % (inputs < 5 ? 4 : 2), 1 + round % 13);
    const BruteForce truth(function);
    const Minimized result = minimize(function, by(round / 24 % 2 == 0 ? PrimeMethod::table : PrimeMethod::cubes));
    ASSERT_EQ(spelt(*result.primes), truth.primes);
    EXPECT_EQ(spelt(*result.essential), truth.essential);
    EXPECT_TRUE(covers(result.cover, function));
    EXPECT_TRUE(result.proved());
    EXPECT_TRUE(result.cover.empty() || !truth.can_cover_with(result.cover.size() - 1));
  }
}

TEST_P(Minimize, BothMethodsFindTheSamePrimesOfLargerFunctions) {
  std::mt19937 random(2);
  for (const LogicFunction& function : {half_full(13), random_function(random, 15, 1, 40),
                                        random_function(random, 11, 5, 60), random_function(random, 7, 70, 8)}) {
    const Cubes found = primes(function, by(PrimeMethod::table));
    EXPECT_EQ(spelt(found), spelt(primes(function, by(PrimeMethod::cubes))));
    EXPECT_TRUE(found == primes(function, {.method = PrimeMethod::table, .device = Device::cpu()}));
  }
}

TEST_P(Minimize, ASharedTermCountsOnceAndServesOnlyWhereItIsNeeded) {
  LogicFunction function(3, 3);
  function.on.add("11-", "110");
  function.on.add("1--", "011");
  function.input_names = {"a", "b", "c"};
  EXPECT_EQ(formula(function, minimum(function, 2).cover), "y0 = a & b\ny1 = a\ny2 = a\n");
  function.inverted = {true, false, false};
  EXPECT_EQ(formula(function, minimum(function, 3).cover), "y0 = ~(~b | ~a)\ny1 = a\ny2 = a\n");
}

TEST_P(Minimize, ATableThatDoesNotFitGivesWayToCubes) {
  const LogicFunction function = half_full(10);
  MinimizeOptions options{.device = new_device({.memory_limit = 100})};
  EXPECT_EQ(spelt(primes(function, options)), spelt(primes(function, by(PrimeMethod::table))));
  options.method = PrimeMethod::table;
  EXPECT_THROW(primes(function, options), MemoryError);
  EXPECT_EQ(options.device->memory().held, 0U);
}

TEST_P(Minimize, AtTheTimeLimitTheCoverIsRightButNotProved) {
  const LogicFunction function = half_full(14);
  for (const double limit : {1e-9, 0.2}) {
    const Minimized result = minimize(function, {.time_limit = limit, .device = device()});
    EXPECT_TRUE(covers(result.cover, function));
    EXPECT_LT(result.lower_bound, result.cover.size());
    EXPECT_FALSE(result.proved());
  }
}

TEST_P(Minimize, PublicFilesReachTheirKnownMinimum) {
  ROOST_NEED_SHARED_DATA();
  for (const auto& row : shared_index("pla")) {
    SCOPED_TRACE(row.at("file"));
    const LogicFunction function = io::read_pla(shared_data() / "pla" / row.at("file"));
    EXPECT_EQ(function.inputs(), std::stoi(row.at("inputs")));
    if (row.at("known_minimum").empty()) continue;
    const Minimized result =
        minimize(function, by(function.inputs() <= 14 ? PrimeMethod::table : PrimeMethod::automatic));
    EXPECT_EQ(result.cover.size(), std::stoul(row.at("known_minimum")));
    EXPECT_TRUE(result.proved());
    EXPECT_TRUE(function.inputs() > 15 || covers(result.cover, function));
  }
}

/// x0 x1 + x2 x3 + ..., whose complement needs 2^pairs terms.
LogicFunction pairs_of(int pairs) {
  LogicFunction function(2 * pairs);
  for (int k = 0; k < pairs; ++k) function.on.add(std::string(2 * pairs, '-').replace(2 * k, 2, "11"));
  return function;
}

/// The search has its own tests, and knows nothing of parts.
std::size_t smallest_cover_of(const std::vector<Ints>& rows, std::size_t columns) {
  using namespace detail::logic;
  Chart chart;
  for (const Ints& row : rows) {
    chart.rows.item.insert(chart.rows.item.end(), row.begin(), row.end());
    chart.rows.close();
  }
  chart.columns = chart.rows.transposed(static_cast<int>(columns));
  const std::function<void()> no_poll;
  Clock clock(no_poll);
  return smallest_cover(chart, {&clock}).columns.size();
}

/// The two functions side by side, each with inputs and outputs of its own.
LogicFunction beside(const LogicFunction& a, const LogicFunction& b) {
  LogicFunction both(a.inputs() + b.inputs(), a.outputs() + b.outputs());
  both.rest = a.rest;
  for (const LogicFunction* own : {&a, &b}) {
    both.inverted.insert(both.inverted.end(), own->inverted.begin(), own->inverted.end());
    for (const auto list : {&LogicFunction::on, &LogicFunction::off, &LogicFunction::dont_care}) {
      for (std::size_t k = 0; k < (own->*list).size(); ++k) {
        std::string inputs(both.inputs(), '-'), outputs(both.outputs(), '0');
        inputs.replace(own == &a ? 0 : a.inputs(), own->inputs(), (own->*list).input_text(k));
        outputs.replace(own == &a ? 0 : a.outputs(), own->outputs(), (own->*list).output_text(k));
        (both.*list).add(inputs, outputs);
      }
    }
  }
  return both;
}

TEST(IndependentOutputs, AgreeWithBruteForce) {
  std::mt19937 random(4);
  for (int round = 0; round < 25; ++round) {
    SCOPED_TRACE(round);
    const auto next = [&] { return random_function(random, 3, 1 + static_cast<int>(random() % 2), 1 + round % 5); };
    const LogicFunction first = next();
    const LogicFunction function = beside(beside(first, next()), next());
    const BruteForce truth(function);
    const Minimized result = minimize(function, {.time_limit = no_limit});
    ASSERT_EQ(spelt(*result.primes), truth.primes);
    EXPECT_EQ(spelt(*result.essential), truth.essential);
    EXPECT_TRUE(covers(result.cover, function));
    EXPECT_TRUE(result.proved());
    EXPECT_EQ(result.cover.size(), smallest_cover_of(truth.rows(), truth.primes.size()));
  }
}

TEST(IndependentOutputs, AreProvedWithoutTheProductsOfTheirPrimes) {
  constexpr int gates = 40;
  LogicFunction function(2 * gates, gates);
  for (int k = 0; k < gates; ++k) {
    for (const char* pair : {"01", "10"}) {
      function.on.add(std::string(2 * gates, '-').replace(2 * k, 2, pair), std::string(gates, '0').replace(k, 1, "1"));
    }
  }
  const Minimized result = minimize(function, {.time_limit = no_limit});
  EXPECT_EQ(spelt(result.cover), spelt(function.on));
  EXPECT_EQ(spelt(*result.essential), spelt(function.on));
  EXPECT_TRUE(result.proved());
  EXPECT_FALSE(result.primes);
}

TEST(WideFunctions, TermsThatAreFarApartAreTheirOwnPrimes) {
  const LogicFunction function = scattered_terms(500, 3, 200, 200);
  EXPECT_EQ(spelt(primes(function)), spelt(function.on));
}

TEST(WideFunctions, GivenTermsAreProvedAheadOfCountlessPrimes) {
  const LogicFunction function = scattered_terms(200, 10, 80, 4);
  const Minimized result = minimize(function, {.time_limit = no_limit});
  EXPECT_EQ(spelt(result.cover), spelt(function.on));
  EXPECT_TRUE(result.proved());
  EXPECT_FALSE(result.primes);
}

TEST(WideFunctions, NeedNoTruthTable) {
  LogicFunction function = pairs_of(70);
  const Spelt expected = spelt(function.on);
  function.on.add("11" + std::string(138, '0'));
  const Minimized result = minimize(function, {.time_limit = no_limit});
  EXPECT_EQ(spelt(result.cover), expected);
  EXPECT_EQ(spelt(*result.essential), expected);
  EXPECT_TRUE(refuses([&] { return primes(function, {.method = PrimeMethod::table}); }, {"140 inputs", "automatic"}));

  const std::vector<std::int64_t> far{(std::int64_t{1} << 62) + 4, (std::int64_t{1} << 62) + 5};
  EXPECT_EQ(spelt(minimize(from_minterms(63, far)).cover), Spelt{"1" + std::string(59, '0') + "10- 1"});
}

TEST(WideFunctions, AreCoveredWithoutTheirPrimesIfThoseAreTooMany) {
  LogicFunction function = pairs_of(40);
  std::swap(function.on, function.off);
  function.rest = Truth::dont_care;
  for (const char* last : {"00", "01", "10"}) function.on.add(std::string(78, '0') + last);
  EXPECT_TRUE(refuses<MemoryError>([&] { return primes(function); }, {"too many primes"}));
  const Minimized result = minimize(function, {.time_limit = no_limit});
  EXPECT_FALSE(result.primes || result.essential);
  EXPECT_EQ(result.cover.size(), 2U);
  EXPECT_EQ(result.cover.literals(), 80);
  EXPECT_TRUE(result.proved());
}

TEST(WideFunctions, ACoverThatCannotBeWrittenInTimeIsAnError) {
  LogicFunction function = pairs_of(40);
  function.inverted = {true};
  EXPECT_TRUE(refuses<Error>([&] { return minimize(function, {.time_limit = 0.05}); }, {"no cover", "0.05 s"}));
}

TEST(MinimizeCall, AnExceptionFromPollEndsIt) {
  const MinimizeOptions options{.time_limit = no_limit, .poll = [] { throw std::range_error("enough"); }};
  EXPECT_THROW(minimize(half_full(14), options), std::range_error);
}

TEST(MinimizeCall, BadInputIsNamed) {
  EXPECT_TRUE(refuses([] { return from_minterms(3, Ints{1, 8}); }, {"minterms[1] is 8", "0 to 7"}));
  EXPECT_TRUE(refuses([] { return from_minterms(3, {}, Ints{-1}); }, {"dont_care[0] is -1"}));
  EXPECT_TRUE(refuses([] { return from_minterms(64, {}); }, {"63"}));
  EXPECT_TRUE(refuses([] { return LogicFunction(5000); }, {"5000 inputs", "4096"}));
  LogicFunction function(3);
  EXPECT_TRUE(refuses([&] { function.on.add("10"); }, {"'10'", "has 3"}));
  EXPECT_TRUE(refuses([&] { function.on.add("1z0"); }, {"'1z0'"}));
  EXPECT_TRUE(function.on.empty());
  EXPECT_TRUE(refuses([&] { return minimize(function, {.time_limit = std::nan("")}); }, {"time_limit"}));
  EXPECT_TRUE(refuses([&] { return formula(function, Cubes(2)); }, {"the cover has 2 inputs"}));
  function.on.add("1-0");
  function.off.add("-1-");
  EXPECT_TRUE(refuses([&] { return minimize(function); }, {"output 0", "110", "both"}));
  function.input_names = {"a"};
  EXPECT_TRUE(refuses([&] { return primes(function); }, {"input_names has 1"}));
}

}  // namespace
}  // namespace roost::test
